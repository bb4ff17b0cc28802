"""Where the visited picture and the pictures of the weights go, as large as they will fit."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from perceptron_tui.render.cells.pixels import cells_for

Size = tuple[int, int]

_MOST_ZOOM = 8
_LEAST_WIDTH = 8  # of a tile, so that its heading can be read


@dataclass(frozen=True)
class Tiling:
    zoom: Fraction
    tile_width: int
    places: tuple[Size, ...]  # the top left corner of each tile, below its heading
    has_headings: bool  # on the line above each picture
    has_scores: bool  # on the line below it
    visited_zoom: Fraction
    visited_place: Size
    visited_is_above: bool
    weights_offset: int = 0  # from a tile's left edge; above 0 if its class's mean comes first


def zooms(image: Size) -> list[Fraction]:
    """Largest first. A picture is never reduced to less than about eight pixels across."""
    smallest = math.ceil(max(image) / _LEAST_WIDTH)
    enlarged = [Fraction(times) for times in range(_MOST_ZOOM, 0, -1)]
    return enlarged + [Fraction(1, times) for times in range(2, smallest + 1)]


@lru_cache(maxsize=16)
def tiling(room: Size, image: Size, count: int, with_visited: bool) -> Tiling | None:
    """It has fewer than `count` places if they cannot all fit, and is None if not even one can."""
    lines = (True, True), (True, False), (count > 1, False)  # for headings, and for scores
    for shown, zoom, has_lines in product(range(count, 0, -1), zooms(image), lines):
        if found := _fitted(room, image, shown, zoom, *has_lines, with_visited):
            return found
    return None


@lru_cache(maxsize=16)
def tiling_with_means(room: Size, image: Size, count: int) -> Tiling | None:
    """Each tile holds two pictures. None if that would cost a class, or detail in the weights."""
    plain = tiling(room, image, count, True)
    if plain is None:
        return None
    for zoom in (z for z in zooms(image) if z >= min(plain.zoom, Fraction(1))):
        offset = cells_for(image, zoom)[0] + 1
        for has_scores in (True, False):
            if found := _fitted(room, image, count, zoom, True, has_scores, True, offset):
                return found
            # The visited picture needs least room as one more tile.
            if found := _fitted(room, image, count + 1, zoom, True, has_scores, False, offset):
                *places, last = found.places
                return replace(found, places=tuple(places), visited_zoom=zoom, visited_place=last)
    return None


@lru_cache(maxsize=16)
def pages_with_means(room: Size, image: Size, count: int) -> tuple[range, ...]:
    """The classes in as few even groups as will fit beside their means. Empty if none will."""
    for pages in range(1, count):
        size = math.ceil(count / pages)
        if tiling_with_means(room, image, size):
            return tuple(range(first, min(first + size, count)) for first in range(0, count, size))
    return ()


def _fitted(
    room: Size,
    image: Size,
    count: int,
    zoom: Fraction,
    has_headings: bool,
    has_scores: bool,
    with_visited: bool,
    offset: int = 0,
) -> Tiling | None:
    """The best way to lay out so many tiles at this zoom, if they fit."""
    width, height = cells_for(image, zoom)
    width, height = max(offset + width, _LEAST_WIDTH), height + has_headings + has_scores
    # One w and the visited picture are the same size, so that their pixels can be matched.
    visited_zooms = [z for z in zooms(image) if z == zoom or (count > 1 and zoom < z <= zoom + 1)]
    for is_above, visited_zoom in product(
        (False, True) if with_visited else (False,), visited_zooms
    ):
        visited = cells_for(image, visited_zoom)
        left = max(visited[0], _LEAST_WIDTH) + 3 if with_visited and not is_above else 0
        top = visited[1] if is_above else 0
        most_columns = min((room[0] - left + 1) // (width + 1), count)
        last_x = room[0] - visited[0] - 2 - _LEAST_WIDTH  # above, its label is beside it
        if most_columns < 1 or (is_above and last_x < 0):
            continue
        rows = math.ceil(count / most_columns)
        columns = math.ceil(count / rows)
        spare = room[0] - left - columns * width, room[1] - top - rows * height
        if spare[1] < 0 or (with_visited and visited[1] + has_headings > room[1]):
            continue
        gap_x = min(max(spare[0] // (columns + 1), 1), 4)
        gap_y = min(spare[1] // max(rows - 1 + is_above, 1), 1)
        x = (spare[0] - gap_x * (columns - 1)) // 2
        y = (spare[1] - gap_y * (rows - 1 + is_above)) // 2
        first_y = y + (top + gap_y if is_above else 0) + has_headings
        places = tuple(
            (x + left + column * (width + gap_x), first_y + row * (height + gap_y))
            for row, column in (divmod(i, columns) for i in range(count))
        )
        middle = max((room[1] - visited[1] + has_headings - has_scores) // 2, has_headings)
        place = x - x // 3, first_y if count == 1 else middle
        if is_above:
            place = min(x, last_x), y
        return Tiling(
            zoom, width, places, has_headings, has_scores, visited_zoom, place, is_above, offset
        )
    return None
