"""The catalogue of built-in data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from perceptron_tui.core import numbered_columns
from perceptron_tui.data.builtin import exam, generators
from perceptron_tui.data.builtin.generators import Recipe, Sample
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.tables.choice import Choice
from perceptron_tui.support import InputError
from perceptron_tui.support.limits import check_shape
from perceptron_tui.support.streams import Stream, random_state

MAX_DIM = 1000

_PACKAGE = Path(__file__).parents[2]
_FOLDER = _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE / "../datasets"


@dataclass(frozen=True)
class Generated:
    about: str
    shape: Callable[[Recipe], Sample]
    options: tuple[str, ...] = ("n", "flip")
    n: int = 100
    gap: float = 0.0
    random: bool = True
    classes: tuple[str, ...] = ()  # if there are more than two: its labels are places in this
    has_fresh_points: bool = True  # more can be drawn, and the same rule labels them


@dataclass(frozen=True)
class Shipped:
    about: str
    file: str
    choice: Choice = Choice()  # noqa: RUF009 (it is frozen)
    image: tuple[int, int] | None = None
    text: str | None = None  # the column of texts, if it has one

    @property
    def path(self) -> str:
        return str(_FOLDER / self.file)


_ALL_OPTIONS = ("n", "dim", "gap", "flip")

BUILTIN: dict[str, Generated | Shipped] = {
    "blobs": Generated(
        "Two clusters, with a gap that you set.", generators.blobs, _ALL_OPTIONS, n=40, gap=0.2
    ),
    "line": Generated("Uniform points, split by a random line.", generators.line, _ALL_OPTIONS),
    "xor": Shipped("No line separates it. The label is the sign of x1·x2.", "xor.csv"),
    "and": Shipped("The AND gate.", "and.csv"),
    "or": Shipped("The OR gate.", "or.csv"),
    "nand": Shipped("The NAND gate.", "nand.csv"),
    "xor-clusters": Generated("XOR with a cloud at each corner.", generators.xor_clusters),
    "circles": Generated("One ring inside another.", generators.circles),
    "moons": Generated("Two interlocking arcs.", generators.moons),
    "spiral": Generated("Two arms, wound together.", generators.spiral),
    "worst-case": Generated(
        "Takes every update that its bound allows.", generators.worst_case, n=8, random=False
    ),
    "paper": Generated("A few whole numbers, to work by hand.", generators.paper, n=6),
    "telltale": Shipped("Six points that tell the conventions apart.", "telltale.csv"),
    "two-blobs": Shipped("Two clusters that a line separates.", "two-blobs.csv"),
    "overlapping-blobs": Shipped("Two clusters that overlap.", "overlapping-blobs.csv"),
    "seven-blobs": Shipped(
        "Seven dimensions: cluster 0 against the rest.", "seven-blobs.csv", Choice(positive="0")
    ),
    "iris": Shipped(
        "Setosa against versicolor, by two lengths.",
        "iris.csv",
        Choice(columns="sepal_length,petal_length", positive="versicolor", negative="setosa"),
    ),
    "penguins": Shipped(
        "Gentoo against the rest; slow until standardised.",
        "penguins.csv",
        Choice(columns="bill_depth_mm,flipper_length_mm", positive="Gentoo"),
    ),
    "digits": Shipped(
        "Handwritten digits, 8×8: ten classes at once.",
        "digits.csv",
        Choice(multiclass=True),
        (8, 8),
    ),
    "checkup": Shipped("Ten points on which faulty code cannot pass.", "checkup.csv"),
    "three-blobs": Generated(
        "Three clusters: an easy start with many classes.",
        generators.three_blobs,
        ("n", "gap", "flip"),
        n=45,
        gap=0.2,
        classes=("a", "b", "c"),
    ),
    "reviews": Shipped(
        "Short invented reviews: each word is an input.", "reviews.csv", text="review"
    ),
    "exam": Generated(
        "As checkup, but new for each seed.", exam.exam, (), n=exam.ROWS, has_fresh_points=False
    ),
}


def generator(name: str) -> Generated | None:
    entry = BUILTIN.get(name)
    return entry if isinstance(entry, Generated) else None


def generate(
    name: str,
    seed: int = 0,
    n: int | None = None,
    dim: int | None = None,
    gap: float | None = None,
    flip: float | None = None,
    stream: Stream = Stream.POINTS,
) -> Dataset:
    """Draw a sample. Another `stream` gives other points from the same distribution."""
    entry = generator(name)
    assert entry is not None
    n, dim = n or entry.n, dim or 2
    if dim > MAX_DIM:
        raise InputError(f"--dim is over the limit of {MAX_DIM:,}. Use fewer dimensions.")
    check_shape(f"{name} with --n {n}", n, dim)
    recipe = Recipe(seed, n, dim, entry.gap if gap is None else gap, random_state(seed, stream))
    points, labels = entry.shape(recipe)
    notes = []
    if flip:
        flipped = recipe.random.permutation(n)[: round(flip * n)]
        if k := len(entry.classes):
            labels[flipped] = (labels[flipped] + recipe.random.randint(1, k, len(flipped))) % k
        else:
            labels[flipped] *= -1
        notes.append(f"Flipped {len(flipped):,} of the {n:,} labels.")
    if (labels == labels[0]).all():
        way = "Another --seed draws again." if n > 1 else "Two classes need a larger --n."
        notes.append(f"This sample happens to hold one class only. {way}")
    dataset = Dataset(
        name,
        np.ascontiguousarray(points) + 0.0,
        labels,
        numbered_columns(points.shape[1]),
        notes=tuple(notes),
        target=recipe.target if entry.shape is generators.line else None,
    )
    if entry.classes:
        return replace(
            dataset, labels=labels.astype(np.intp), classes=entry.classes, multiclass=True
        )
    return dataset
