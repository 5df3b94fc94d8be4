"""The compiled form of `plain.forests`."""

cimport numpy as cnp
from numpy cimport NPY_FLOAT32, NPY_INT16, NPY_INT32, NPY_INT64, NPY_UINT16, int16_t, int32_t, ndarray, uint16_t

from .buffers cimport checked, contiguous, contiguous_table, floats, ints, zero_table, zeros

cnp.import_array()

cdef enum:
    LEAVES = 16
    # Up to this many columns are scored at a time. The loops over them have no fixed length, because a compiler
    # would then unroll them and not turn them into vector instructions.
    LANES = 64

cdef union _Number:
    float value
    int32_t bits


def score(model, tables, only):
    cdef list parts = [contiguous_table(table, NPY_FLOAT32) for table in tables]
    cdef Py_ssize_t width = parts[0].shape[1], features = sum([len(part) for part in parts])
    if any([part.shape[1] != width for part in parts]):
        raise ValueError("the tables differ in their number of columns")
    cdef ndarray wanted = contiguous(cnp.PyArray_Arange(0, width, 1, NPY_INT64) if only is None else only, NPY_INT64)
    cdef Py_ssize_t count = wanted.shape[0], start, lanes, lane
    cdef ndarray scores = zeros(count, NPY_FLOAT32)
    cdef Py_ssize_t most = min(<Py_ssize_t> LANES, count)
    cdef ndarray batch = zero_table(features, most, NPY_FLOAT32)
    cdef _Run run = _Run(model, features, most)
    cdef double[LANES] totals
    for start in range(0, count, LANES):
        lanes = min(<Py_ssize_t> LANES, count - start)
        _gather(parts, ints(wanted) + start, lanes, floats(batch))
        run.test_all(floats(batch), lanes)
        run.add_leaves(lanes, totals)
        for lane in range(lanes):
            floats(scores)[start + lane] = <float> totals[lane]
    return scores


cdef int _gather(list parts, cnp.int64_t *columns, Py_ssize_t lanes, float *batch) except -1:
    cdef ndarray table
    cdef Py_ssize_t row, lane
    cdef float *values
    for table in parts:
        for lane in range(lanes):
            checked(columns[lane], table.shape[1])
        for row in range(table.shape[0]):
            values = floats(table) + row * table.shape[1]
            for lane in range(lanes):
                batch[lane] = values[columns[lane]]
            batch += lanes
    return 0


cdef class _Run:
    """A model's arrays, checked against each other, and the outcome of its tests on one batch."""

    cdef ndarray feature, threshold, test, ruled_out, value, goes_right
    cdef Py_ssize_t tests, splits, trees

    def __cinit__(self, model, Py_ssize_t features, Py_ssize_t lanes):
        self.feature = contiguous(model.feature, NPY_INT16)
        self.tests = self.feature.shape[0]
        self.threshold = contiguous(model.threshold, NPY_FLOAT32, self.tests)
        self.test = contiguous_table(model.test, NPY_INT32)
        self.ruled_out = contiguous_table(model.ruled_out, NPY_UINT16)
        self.value = contiguous_table(model.value, NPY_FLOAT32)
        self.splits, self.trees = self.test.shape[0], self.test.shape[1]
        if (
            self.ruled_out.shape[0] != self.splits
            or self.ruled_out.shape[1] != self.trees
            or self.value.shape[0] != self.trees
            or self.value.shape[1] != LEAVES
        ):
            raise ValueError("the model's arrays differ in shape")
        cdef Py_ssize_t at
        cdef bint is_outside = False
        for at in range(self.tests):
            is_outside |= <size_t> (<int16_t *> cnp.PyArray_DATA(self.feature))[at] >= <size_t> features
        for at in range(self.splits * self.trees):
            is_outside |= <size_t> (<int32_t *> cnp.PyArray_DATA(self.test))[at] >= <size_t> self.tests
        if is_outside:
            raise IndexError("the model reads a feature or a test that is not there")
        self.goes_right = zero_table(self.tests, lanes, NPY_UINT16)

    cdef void test_all(self, float *batch, Py_ssize_t lanes) noexcept:
        cdef int16_t *feature = <int16_t *> cnp.PyArray_DATA(self.feature)
        cdef uint16_t *outcome = <uint16_t *> cnp.PyArray_DATA(self.goes_right)
        cdef float *values
        cdef float threshold
        cdef Py_ssize_t test, lane
        for test in range(self.tests):
            values, threshold = batch + feature[test] * lanes, floats(self.threshold)[test]
            for lane in range(lanes):
                outcome[lane] = <uint16_t> -(<int> (values[lane] > threshold))
            outcome += lanes

    cdef void add_leaves(self, Py_ssize_t lanes, double *totals) noexcept:
        cdef int32_t *test = <int32_t *> cnp.PyArray_DATA(self.test)
        cdef uint16_t *ruled_out = <uint16_t *> cnp.PyArray_DATA(self.ruled_out)
        cdef uint16_t *goes_right = <uint16_t *> cnp.PyArray_DATA(self.goes_right)
        cdef uint16_t *right_a
        cdef uint16_t *right_b
        cdef uint16_t *right_c
        cdef uint16_t[LANES] gone
        cdef uint16_t left_a, left_b, left_c
        cdef _Number[LANES] first_free
        cdef int32_t[LANES] leaf
        cdef double[LANES] sums
        cdef float *values = floats(self.value)
        cdef Py_ssize_t tree, split, lane, a, b, c, last, trees = self.trees, splits = self.splits
        for lane in range(lanes):
            sums[lane] = 0
        for tree in range(trees):
            for lane in range(lanes):
                gone[lane] = 0
            for split in range(0, splits, 3):
                # Three splits share a pass. Past the last one, it is taken again, which changes nothing.
                a, last = split * trees + tree, (splits - 1) * trees + tree
                b, c = min(a + trees, last), min(a + 2 * trees, last)
                right_a, right_b = goes_right + test[a] * lanes, goes_right + test[b] * lanes
                right_c = goes_right + test[c] * lanes
                left_a, left_b, left_c = ruled_out[a], ruled_out[b], ruled_out[c]
                for lane in range(lanes):
                    gone[lane] |= (right_a[lane] & left_a) | (right_b[lane] & left_b) | (right_c[lane] & left_c)
            # The number of the lowest bit that is not set is the exponent of that bit as a float.
            for lane in range(lanes):
                first_free[lane].value = <float> (<int32_t> (gone[lane] + 1) & ~(<int32_t> gone[lane]))
            for lane in range(lanes):
                leaf[lane] = ((first_free[lane].bits >> 23) - 127) & (LEAVES - 1)
            for lane in range(lanes):
                sums[lane] += values[leaf[lane]]
            values += LEAVES
        for lane in range(lanes):
            totals[lane] = sums[lane]
