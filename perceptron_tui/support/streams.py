"""Separate random streams of one seed, which are the same in every release of numpy."""

from enum import IntEnum

import numpy as np

from perceptron_tui.support import Floats


class Stream(IntEnum):
    """These numbers decide what each seed gives, so they can never change."""

    POINTS = 0
    START = 2
    ORDER = 3
    SPLIT = 4
    FRESH_POINTS = 5
    TRIALS = 6
    TARGET = 17  # so that the default seed draws a line across the middle of the square


def bit_stream(seed: int, stream: Stream) -> np.random.PCG64:
    return np.random.PCG64([int(stream), seed])


def random_state(seed: int, stream: Stream) -> np.random.RandomState:
    # Unlike those of Generator, RandomState's distributions are frozen.
    return np.random.RandomState(bit_stream(seed, stream))


def uniforms(seed: int, stream: Stream, start: int, stop: int) -> Floats:
    """Numbers start..stop of a stream, each in [0, 1), without drawing those before them."""
    bits = bit_stream(seed, stream)
    bits.advance(start)
    return (bits.random_raw(stop - start) >> np.uint64(11)) * 2.0**-53
