"""The compiled form of `plain.arrays`, where the functions are described."""

cimport numpy as cnp
from numpy cimport NPY_BOOL, NPY_FLOAT32, NPY_FLOAT64, NPY_INT64, NPY_UINT32, int64_t, ndarray, uint32_t

from .buffers cimport checked, contiguous, contiguous_table, doubles, flags, floats, ints, zero_table, zeros

cnp.import_array()


def mask(Py_ssize_t size, indices):
    cdef ndarray marked = zeros(size, NPY_BOOL), listed
    cdef Py_ssize_t at
    if isinstance(indices, ndarray):
        listed = contiguous(indices, NPY_INT64)
        for at in range(listed.shape[0]):
            flags(marked)[checked(ints(listed)[at], size)] = True
    else:
        for index in indices:
            flags(marked)[checked(index, size)] = True
    return marked


def inside(end, marked):
    cdef ndarray ends = contiguous(end, NPY_INT64)
    cdef Py_ssize_t size = ends.shape[0], node
    cdef ndarray marks = contiguous(marked, NPY_BOOL, size), found = zeros(size, NPY_BOOL)
    cdef int64_t reach = 0
    for node in range(size):
        if flags(marks)[node]:
            reach = max(reach, ints(ends)[node])
        flags(found)[node] = reach > node
    return found


def nearest(parent, marked):
    cdef ndarray parents = contiguous(parent, NPY_INT64)
    cdef Py_ssize_t size = parents.shape[0], node
    cdef ndarray marks = contiguous(marked, NPY_BOOL, size), found = zeros(size, NPY_INT64)
    cdef int64_t *closest = ints(found)
    for node in range(1, size):
        closest[node] = node if flags(marks)[node] else closest[checked(ints(parents)[node], node)]
    return found


def lowest_above(parent, values, nodes):
    cdef ndarray parents = contiguous(parent, NPY_INT64), wanted = contiguous(nodes, NPY_INT64)
    cdef ndarray table = contiguous_table(values, NPY_FLOAT32)
    cdef Py_ssize_t size = parents.shape[0], rows = table.shape[0], count = wanted.shape[0], row, node, at
    if table.shape[1] != size or not size:
        raise ValueError("expected a value for each node")
    cdef ndarray by_node = zero_table(size, rows, NPY_FLOAT32), found = zero_table(rows, count, NPY_FLOAT32)
    cdef float *lowest = floats(by_node)
    cdef float *own = floats(table)
    cdef float *above
    for row in range(rows):
        lowest[row] = own[row * size]
    for node in range(1, size):
        above = lowest + rows * checked(ints(parents)[node], node)
        for row in range(rows):
            lowest[node * rows + row] = min(above[row], own[row * size + node])
    for at in range(count):
        node = checked(ints(wanted)[at], size)
        for row in range(rows):
            floats(found)[row * count + at] = lowest[node * rows + row]
    return found


def subtree_totals(end, values):
    cdef ndarray ends = contiguous(end, NPY_INT64)
    cdef Py_ssize_t size = ends.shape[0], node
    cdef ndarray own = contiguous(values, NPY_INT64, size)
    cdef ndarray sums = zeros(size + 1, NPY_INT64), found = zeros(size, NPY_INT64)
    cdef int64_t *running = ints(sums)
    for node in range(size):
        running[node + 1] = running[node] + ints(own)[node]
    for node in range(size):
        ints(found)[node] = running[checked(ints(ends)[node], size + 1)] - running[node]
    return found


cpdef ndarray running_total(values):
    cdef ndarray own = contiguous(values, NPY_FLOAT64), found = zeros(own.shape[0] + 1, NPY_FLOAT64)
    cdef double total = 0
    cdef Py_ssize_t at
    for at in range(own.shape[0]):
        total += doubles(own)[at]
        doubles(found)[at + 1] = total
    return found


def range_totals(values, start, stop):
    cdef ndarray sums = running_total(values), starts = contiguous(start, NPY_INT64)
    cdef Py_ssize_t count = starts.shape[0], bounds = sums.shape[0], at
    cdef ndarray stops = contiguous(stop, NPY_INT64, count), found = zeros(count, NPY_FLOAT64)
    cdef double *running = doubles(sums)
    for at in range(count):
        doubles(found)[at] = running[checked(ints(stops)[at], bounds)] - running[checked(ints(starts)[at], bounds)]
    return found


def window_totals(values, Py_ssize_t width):
    cdef ndarray sums = running_total(values)
    cdef Py_ssize_t count = sums.shape[0] - 1, at
    cdef ndarray before = zeros(count, NPY_FLOAT64), after = zeros(count, NPY_FLOAT64)
    cdef double *running = doubles(sums)
    width = min(max(width, 0), count)
    for at in range(count):
        doubles(before)[at] = running[at] - running[max(at - width, 0)]
        doubles(after)[at] = running[min(at + 1 + width, count)] - running[at + 1]
    return before, after


def shifted(values, int by):
    cdef ndarray own = contiguous(values, NPY_FLOAT32)
    cdef Py_ssize_t count = own.shape[0], at
    cdef ndarray moved = zeros(count, NPY_FLOAT32)
    for at in range(count):
        floats(moved)[at] = floats(own)[at + by] if 0 <= at + by < count else -1
    return moved


def group_totals(group, values):
    cdef ndarray groups = contiguous(group, NPY_INT64)
    cdef Py_ssize_t count = groups.shape[0], size = 0, at
    cdef ndarray own = contiguous(values, NPY_FLOAT64, count), found = zeros(count, NPY_FLOAT64)
    for at in range(count):
        size = max(size, ints(groups)[at] + 1)
    cdef ndarray totals = zeros(size, NPY_FLOAT64)
    for at in range(count):
        doubles(totals)[checked(ints(groups)[at], size)] += doubles(own)[at]
    for at in range(count):
        doubles(found)[at] = doubles(totals)[ints(groups)[at]]
    return found


def look_up(keys, wanted):
    cdef ndarray known = contiguous(keys, NPY_UINT32), asked = contiguous(wanted, NPY_UINT32)
    cdef ndarray found = zeros(asked.shape[0], NPY_INT64)
    cdef uint32_t *table = <uint32_t *> cnp.PyArray_DATA(known)
    cdef uint32_t key
    cdef Py_ssize_t at, low, span, half
    checked(0, known.shape[0])
    for at in range(asked.shape[0]):
        key, low, span = (<uint32_t *> cnp.PyArray_DATA(asked))[at], 0, known.shape[0]
        while span > 1:
            half = span >> 1
            low += half * (table[low + half - 1] < key)
            span -= half
        ints(found)[at] = low if table[low] == key else -1
    return found


def numbered(keys):
    cdef list listed = list(keys)
    cdef dict numbers = {}
    cdef ndarray found = zeros(len(listed), NPY_INT64)
    cdef Py_ssize_t at
    for at in range(len(listed)):
        ints(found)[at] = numbers.setdefault(listed[at], len(numbers))
    return found


def stack(rows, Py_ssize_t width):
    cdef tuple listed = tuple(rows)
    cdef ndarray table = zero_table(len(listed), width, NPY_FLOAT32)
    cdef float *target = floats(table)
    cdef float number
    cdef Py_ssize_t at
    for row in listed:
        if isinstance(row, (ndarray, list)):
            _copy_row(row, target, width)
        else:
            number = row
            for at in range(width):
                target[at] = number
        target += width
    return table


cdef int _copy_row(object row, float *target, Py_ssize_t width) except -1:
    cdef int dtype = cnp.PyArray_TYPE(row) if isinstance(row, ndarray) else NPY_FLOAT32
    if dtype not in (NPY_FLOAT64, NPY_INT64, NPY_BOOL):
        dtype = NPY_FLOAT32
    cdef ndarray values = contiguous(row, dtype, width)
    cdef Py_ssize_t at
    if dtype == NPY_FLOAT64:
        for at in range(width):
            target[at] = <float> doubles(values)[at]
    elif dtype == NPY_INT64:
        for at in range(width):
            target[at] = <float> ints(values)[at]
    elif dtype == NPY_BOOL:
        for at in range(width):
            target[at] = flags(values)[at]
    else:
        for at in range(width):
            target[at] = floats(values)[at]
    return 0


def table_by_name(records, names):
    cdef tuple columns = tuple(records), rows = tuple(names)
    cdef ndarray table = zero_table(len(rows), len(columns), NPY_FLOAT32)
    cdef Py_ssize_t row, column
    cdef dict record
    for column in range(len(columns)):
        record = columns[column]
        for row in range(len(rows)):
            floats(table)[row * len(columns) + column] = record.get(rows[row], 0)
    return table
