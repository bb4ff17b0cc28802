"""The lift in three dimensions: its box and axes, the camera, and a piece of the plane."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from perceptron_tui.support import Bools, Floats

BASE = np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]], float)
_SHEET_BORDER = 0.2  # beyond the outermost foot, in half-widths of the box
_FURTHEST_PLANE = 2.0  # from the middle of the box; its corners are at √3


@dataclass(frozen=True, eq=False)
class Box:
    """The features, scaled to lie within [-1, 1]³. Everything else here is in these units."""

    points: Floats
    centre: Floats
    half: Floats

    @classmethod
    def around(cls, features: Floats) -> "Box":
        if features.shape[1] == 2:
            features = np.column_stack([features, np.zeros(len(features))])
        low, high = features.min(axis=0), features.max(axis=0)
        centre, half = (low + high) / 2, np.where(high - low > 1e-150, 0.6 * (high - low), 1.0)
        return cls((features - centre) / half, centre, half)

    @property
    def floor(self) -> float:
        """Where the third feature is 0, or as near to that as the box goes."""
        return float(np.clip(-self.centre[2] / self.half[2], -1, 1))

    def flattened(self, places: Floats, rise: float) -> Floats:
        """On the floor when `rise` is 0, and where they belong when it is 1."""
        return places * [1, 1, rise] + [0, 0, self.floor * (1 - rise)]


@dataclass(frozen=True)
class Camera:
    turn: float  # in degrees
    tilt: float

    @cached_property
    def _directions(self) -> Floats:
        turn, tilt = np.radians([self.turn, self.tilt])
        across = [np.cos(turn), np.sin(turn), 0]
        up = [-np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)]
        return np.array([across, up, np.cross(across, up)])

    @property
    def towards_viewer(self) -> Floats:
        return self._directions[2]

    def project(self, places: Floats) -> Floats:
        return places @ self._directions[:2].T


def camera_on_the_gap(box: Box, labels: Floats, usual: Camera, degrees: float) -> Camera:
    """It looks at the plane of least squares from about so many degrees off its edge.

    The run's own plane would swing the picture at every update.
    """
    ones = np.ones(len(labels))
    normal = np.linalg.lstsq(np.column_stack([box.points, ones]), labels, None)[0][:3]
    if np.abs(normal).max() < 1e-9:
        return usual
    normal /= np.linalg.norm(normal)

    def fault(camera: Camera) -> float:
        face_on = abs(normal @ camera.towards_viewer)
        unusual = abs(camera.turn - usual.turn) / 2000 + abs(camera.tilt - usual.tilt) / 200
        return float(abs(face_on - np.sin(np.radians(degrees))) + unusual)

    # No turn is near a multiple of 90°, from which one axis would be seen end on.
    turns = [*range(20, 71, 5), *range(-70, -19, 5)]
    return min((Camera(*angles) for angles in product(turns, (10, 15, 20, 25))), key=fault)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A rectangle of the plane where the score is 0, large enough to hold every point's foot."""

    normal: Floats  # of length 1, towards positive scores
    middle: Floats
    sides: Floats  # two rows, each from the middle to an edge

    @classmethod
    def of(cls, box: Box, w: Floats, bias: float) -> "Sheet | None":
        """None if there is no plane, or it passes far from the box."""
        with np.errstate(all="ignore"):
            scale = np.abs(w).max()  # so that no square overflows
            normal = w / scale * box.half
            length = np.hypot.reduce(normal)
            normal, offset = normal / length, (w / scale @ box.centre + bias / scale) / length
        if not abs(offset) <= _FURTHEST_PLANE:
            return None
        # One side runs along an axis as nearly as it can, so that a level sheet matches the base.
        first = np.cross(normal, [0, 0, 1] if abs(normal[2]) < 0.7 else [0, 1, 0])
        first /= np.linalg.norm(first)
        directions = np.array([first, np.cross(normal, first)])
        along = directions @ box.points.T
        low, high = along.min(axis=1), along.max(axis=1)
        middle = (low + high) / 2 @ directions - offset * normal
        return cls(normal, middle, directions * ((high - low) / 2 + _SHEET_BORDER)[:, None])

    @property
    def corners(self) -> Floats:
        return self.middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ self.sides

    def heights(self, places: Floats) -> Floats:
        """In proportion to the scores."""
        return places @ self.normal - self.middle @ self.normal

    def feet(self, places: Floats) -> Floats:
        return places - self.heights(places)[:, None] * self.normal

    def covers(self, camera: Camera, on_screen: Floats) -> Bools:
        """Whether each place on the screen is within the sheet's outline."""
        sides = camera.project(self.sides)
        if abs(np.linalg.det(sides)) < 1e-9:  # edge on
            return np.zeros(len(on_screen), bool)
        shares = np.abs((on_screen - camera.project(self.middle)) @ np.linalg.inv(sides))
        return (shares[:, 0] <= 1) & (shares[:, 1] <= 1)

    def hides(self, camera: Camera, places: Floats) -> Bools:
        is_beyond = self.heights(places) * (self.normal @ camera.towards_viewer) < -1e-9
        return is_beyond & self.covers(camera, camera.project(places))


@dataclass(frozen=True, eq=False)
class Edge:
    axis: int
    start: Floats  # the end with the lower value
    end: Floats

    def at(self, share: float) -> Floats:
        return self.start + share * (self.end - self.start)


def axis_edges(box: Box, camera: Camera, rise: float) -> list[Edge]:
    """The two edges of the base that are lowest on the screen, and the upright one on the left."""
    x, y, _ = BASE[Camera(camera.turn, camera.tilt or 1).project(BASE)[:, 1].argmin()]
    left = BASE[camera.project(BASE)[:, 0].argmin()]
    ends = [[[-1, y, -1], [1, y, -1]], [[x, -1, -1], [x, 1, -1]], [left, left * [1, 1, -1]]]
    return [Edge(axis, *box.flattened(np.array(two), rise)) for axis, two in enumerate(ends)]
