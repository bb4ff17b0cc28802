# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
# cython: cdivision=True
"""The inner loops, which Cython compiles at install time.

Each visits `rows` until `places` is full of the visits that changed w, and gives how many did.
"""

from libc.math cimport fabs

import numpy as np

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(value) __builtin_prefetch(&(value))
    #else
    #define prefetch(value)
    #endif
    """
    # Asks for a number to be fetched from memory, ready for a later step.
    void prefetch(double value)

cdef enum:
    lanes = 12  # this many classes are scored side by side, in registers
    multiclass = 0
    against_the_rest = 1
    delta = 2

LANES, MULTICLASS, AGAINST_THE_REST, DELTA = lanes, multiclass, against_the_rest, delta


def train(
    double[::1] w, const double[:, ::1] x, const double[::1] y, const double[::1] thresholds,
    const Py_ssize_t[::1] rows, double rate, double rounding, Py_ssize_t[::1] places,
):
    """The perceptron of two classes."""
    cdef Py_ssize_t dim = x.shape[1], made = 0, step, row, ahead, j
    cdef bint has_bias = w.shape[0] > dim
    cdef double b = w[dim] if has_bias else 0.0
    cdef double room, score, size, s0, s1, s2, s3, s4, s5, s6, s7
    for step in range(rows.shape[0]):
        row = rows[step]
        room = 0.0
        ahead = rows[min(step + 6, rows.shape[0] - 1)]
        for j in range(0, dim, 8):
            prefetch(x[ahead, j])
        if dim >= 16:
            # Eight sums at once are much quicker than one, and round differently.
            s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
            for j in range(0, dim - 7, 8):
                s0 += w[j] * x[row, j]
                s1 += w[j + 1] * x[row, j + 1]
                s2 += w[j + 2] * x[row, j + 2]
                s3 += w[j + 3] * x[row, j + 3]
                s4 += w[j + 4] * x[row, j + 4]
                s5 += w[j + 5] * x[row, j + 5]
                s6 += w[j + 6] * x[row, j + 6]
                s7 += w[j + 7] * x[row, j + 7]
            score = ((s0 + s2) + (s4 + s6)) + ((s1 + s3) + (s5 + s7))
            for j in range(dim - dim % 8, dim):
                score += w[j] * x[row, j]
            room = y[row] * (score + b) - thresholds[row]
        if -rounding <= room <= rounding:
            score = 0.0
            for j in range(dim):
                score += w[j] * x[row, j]
            room = -1.0 if y[row] * (score + b) <= thresholds[row] else 1.0
        if room < 0:
            size = rate * y[row]
            for j in range(dim):
                w[j] += size * x[row, j]
            if has_bias:
                b += size
                w[dim] = b
            places[made] = step
            made += 1
            if made == places.shape[0]:
                break
    return made


def train_sparse(
    double[::1] w, bint has_bias, const double[::1] data, const int[::1] indices,
    const int[::1] indptr, const double[::1] y, const double[::1] thresholds,
    const Py_ssize_t[::1] rows, double rate, double rounding, Py_ssize_t[::1] places,
):
    """The perceptron of two classes, on the three arrays of a scipy csr_array."""
    cdef Py_ssize_t last = w.shape[0] - 1, made = 0, step, row, j, stop
    cdef double score, size, b, s0, s1, s2, s3
    for step in range(rows.shape[0]):
        row, b = rows[step], w[last] if has_bias else 0.0
        j, stop = indptr[row], indptr[row + 1]
        s0 = s1 = s2 = s3 = 0.0
        while j + 4 <= stop:
            s0 += w[indices[j]] * data[j]
            s1 += w[indices[j + 1]] * data[j + 1]
            s2 += w[indices[j + 2]] * data[j + 2]
            s3 += w[indices[j + 3]] * data[j + 3]
            j += 4
        for j in range(j, stop):
            s0 += w[indices[j]] * data[j]
        score = (s0 + s1) + (s2 + s3) + b
        # Four sums at once round differently, so a close call goes to the plain sum.
        if fabs(y[row] * score - thresholds[row]) <= rounding:
            score = 0.0
            for j in range(indptr[row], stop):
                score += w[indices[j]] * data[j]
            score += b
        if y[row] * score <= thresholds[row]:
            size = rate * y[row]
            for j in range(indptr[row], indptr[row + 1]):
                w[indices[j]] += size * data[j]
            if has_bias:
                w[last] += size
            places[made] = step
            made += 1
            if made == places.shape[0]:
                break
    return made


def train_classes(
    int kind, double[:, ::1] w, Py_ssize_t classes, bint has_bias, const double[:, ::1] x,
    const double[::1] data, const int[::1] indices, const int[::1] indptr,
    const Py_ssize_t[::1] labels, const Py_ssize_t[::1] rows, double rate,
    double plus_threshold, double minus_threshold, double largest, Py_ssize_t[::1] places,
):
    """w has a column for each class, so that their plain sums run side by side.

    Only a row's non-zeros are used, since adding 0 changes no sum. If x is None, the next three
    arrays hold sparse points. It stops once a weight of the delta rule passes `largest`.
    """
    cdef Py_ssize_t dim = w.shape[0] - has_bias, made = 0, step, row, own, rival, used, first, i, j, k
    cdef Py_ssize_t[::1] columns = np.empty(dim + 1, np.intp)
    cdef double[::1] values = np.empty(dim + 1), scores = np.empty(w.shape[1])
    cdef double sums[lanes]
    cdef double value, c, y
    cdef const double *weights
    cdef bint is_sparse = x is None, has_changed, has_diverged = False
    for step in range(rows.shape[0]):
        row, used = rows[step], 0
        if is_sparse:
            for j in range(indptr[row], indptr[row + 1]):
                columns[used], values[used] = indices[j], data[j]
                used += data[j] != 0
        else:
            for j in range(dim):
                columns[used], values[used] = j, x[row, j]
                used += x[row, j] != 0
        columns[used], values[used] = dim, 1.0
        used += has_bias
        if used == 0:
            continue

        for first in range(0, classes, lanes):
            for k in range(lanes):
                sums[k] = 0.0
            for i in range(used):
                weights, value = &w[columns[i], first], values[i]
                for k in range(lanes):
                    sums[k] += weights[k] * value
            for k in range(lanes):
                scores[first + k] = sums[k]

        own, has_changed = labels[row], False
        if kind == multiclass:
            rival = 1 if own == 0 else 0
            for k in range(classes):
                if k != own and scores[k] > scores[rival]:
                    rival = k
            if scores[own] - scores[rival] <= (plus_threshold if own > rival else minus_threshold):
                has_changed = True
                for i in range(used):
                    w[columns[i], own] += rate * values[i]
                    w[columns[i], rival] -= rate * values[i]
        else:
            for k in range(classes):
                y = 1.0 if k == own else -1.0
                if kind == delta:
                    c = y - scores[k]
                elif y * scores[k] <= (plus_threshold if k == own else minus_threshold):
                    c = y
                else:
                    continue
                has_changed |= c != 0
                for i in range(used):
                    w[columns[i], k] += rate * c * values[i]
                    has_diverged |= kind == delta and fabs(w[columns[i], k]) > largest
        if has_changed:
            places[made] = step
            made += 1
            if has_diverged or made == places.shape[0]:
                break
    return made


cdef bint is_due(
    const double[::1] w, const double[:, ::1] z, const double[::1] thresholds, Py_ssize_t row
) noexcept:
    cdef double total = 0.0
    cdef Py_ssize_t j
    for j in range(z.shape[1]):
        total += w[j] * z[row, j]
    return total <= thresholds[row]


def pick_due(
    const double[::1] w, const double[:, ::1] z, const double[::1] thresholds, double draw,
    const float[::1] rough_w, const float[:, ::1] rough_z, float low, float high,
    float[::1] sums, Py_ssize_t[::1] counts,
):
    """Of the rows that are due, the one that is `draw` of the way along; -1 if there is none.

    It counts them a block at a time by their rough scores: see rough.py.
    """
    cdef Py_ssize_t n = z.shape[0], block = sums.shape[0], due = 0, first, size, chosen, i, j, k
    cdef int below, above
    cdef float weight
    for k in range(counts.shape[0]):
        counts[k], first = due, k * block
        size, weight = min(block, n - first), rough_w[0]
        for i in range(size):
            sums[i] = weight * rough_z[0, first + i]
        for j in range(1, z.shape[1]):
            weight = rough_w[j]
            for i in range(size):
                sums[i] += weight * rough_z[j, first + i]
        below = above = 0
        for i in range(size):
            below += sums[i] < low
            above += sums[i] > high
        due += below
        if below + above < size:
            for i in range(size):
                if not (sums[i] < low or sums[i] > high):
                    due += is_due(w, z, thresholds, first + i)
    if due == 0:
        return -1
    chosen, k = <Py_ssize_t>(draw * due), counts.shape[0] - 1
    while counts[k] > chosen:
        k -= 1
    due = counts[k]
    for i in range(k * block, n):
        due += is_due(w, z, thresholds, i)
        if due > chosen:
            break
    return i
