"""The compiled form of `plain.arrays`, where the functions are described."""

import os

cimport numpy as cnp
from libc.math cimport INFINITY
from numpy cimport NPY_BOOL, NPY_FLOAT32, NPY_FLOAT64, NPY_INT32, NPY_INT64, NPY_UINT32
from numpy cimport int32_t, int64_t, ndarray, uint32_t, uint64_t

from .buffers cimport checked, contiguous, contiguous_table, doubles, flags, floats, ints, zero_table, zeros

cnp.import_array()

# Random, so that no page can be made whose keys all fall in one slot. Results do not depend on it.
cdef uint64_t _MULTIPLIER = int.from_bytes(os.urandom(8), "big") | 1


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


def span_totals(running, start, stop):
    cdef ndarray table = contiguous_table(running, NPY_INT32), starts = contiguous(start, NPY_INT64)
    cdef Py_ssize_t rows = table.shape[0], bounds = table.shape[1], count = starts.shape[0], row, at
    cdef ndarray stops = contiguous(stop, NPY_INT64, count), found = zero_table(rows, count, NPY_INT64)
    cdef int32_t *totals = <int32_t *> cnp.PyArray_DATA(table)
    cdef int64_t *first = ints(starts)
    cdef int64_t *last = ints(stops)
    cdef int64_t *target = ints(found)
    for at in range(count):
        checked(first[at], bounds)
        checked(last[at], bounds)
    for row in range(rows):
        for at in range(count):
            target[at] = <int64_t> totals[last[at]] - totals[first[at]]
        totals, target = totals + bounds, target + count
    return found


def lowest_between(minima, start, stop):
    cdef ndarray table = contiguous_table(minima, NPY_INT64), starts = contiguous(start, NPY_INT64)
    cdef Py_ssize_t count = starts.shape[0], width = table.shape[1], at, first, last, power
    cdef ndarray stops = contiguous(stop, NPY_INT64, count), found = zeros(count, NPY_INT64)
    cdef int64_t *row
    for at in range(count):
        last = checked(ints(stops)[at], width + 1)
        first, power = checked(ints(starts)[at], last), 0
        while (last - first) >> (power + 1):
            power += 1
        row = ints(table) + width * checked(power, table.shape[0])
        ints(found)[at] = min(row[first], row[last - (<Py_ssize_t> 1 << power)])
    return found


def group_numbers(keys):
    cdef ndarray own = contiguous(keys, NPY_INT64)
    cdef Py_ssize_t count = own.shape[0], groups = 0, at
    cdef int bits = 4
    while count >> (bits - 1):
        bits += 1
    # A hash table of the places at which each key first occurs. They count from 1, and 0 marks a free slot.
    cdef ndarray table = zeros(<Py_ssize_t> 1 << bits, NPY_INT64), numbers = zeros(count, NPY_INT64)
    cdef ndarray counts = zeros(count, NPY_INT64), sizes = zeros(count, NPY_INT64)
    cdef int64_t *key = ints(own)
    cdef int64_t *first = ints(table)
    cdef int64_t *number = ints(numbers)
    cdef uint64_t slot
    for at in range(count):
        slot = (<uint64_t> key[at] * _MULTIPLIER) >> (64 - bits)
        while first[slot] and key[first[slot] - 1] != key[at]:
            slot = (slot + 1) & ((<uint64_t> 1 << bits) - 1)
        if first[slot]:
            number[at] = number[first[slot] - 1]
        else:
            first[slot], number[at], groups = at + 1, groups, groups + 1
        ints(counts)[number[at]] += 1
    for at in range(count):
        ints(sizes)[at] = ints(counts)[number[at]]
    return numbers, sizes


def group_totals(group, values):
    cdef ndarray groups = contiguous(group, NPY_INT64)
    cdef Py_ssize_t count = groups.shape[0], size = _group_count(groups), at
    cdef bint is_table = values.ndim == 2
    cdef ndarray own = contiguous_table(values, NPY_FLOAT64) if is_table else contiguous(values, NPY_FLOAT64)
    if own.shape[is_table] != count:
        raise ValueError("expected a value for each member")
    cdef ndarray found = cnp.PyArray_ZEROS(own.ndim, own.shape, NPY_FLOAT64, 0), sums = zeros(size, NPY_FLOAT64)
    cdef int64_t *number = ints(groups)
    cdef double *totals = doubles(sums)
    cdef double *source = doubles(own)
    cdef double *target = doubles(found)
    for _ in range(own.shape[0] if is_table else 1):
        for at in range(size):
            totals[at] = 0
        for at in range(count):
            totals[number[at]] += source[at]
        for at in range(count):
            target[at] = totals[number[at]]
        source, target = source + count, target + count
    return found


def group_highest(group, values):
    cdef ndarray groups = contiguous(group, NPY_INT64)
    cdef Py_ssize_t count = groups.shape[0], size = _group_count(groups), at
    cdef ndarray own = contiguous(values, NPY_FLOAT64, count), found = zeros(count, NPY_FLOAT64)
    cdef ndarray by_group = zeros(size, NPY_FLOAT64)
    cdef int64_t *number = ints(groups)
    cdef double *highest = doubles(by_group)
    for at in range(size):
        highest[at] = -INFINITY
    for at in range(count):
        highest[number[at]] = max(highest[number[at]], doubles(own)[at])
    for at in range(count):
        doubles(found)[at] = highest[number[at]]
    return found


cdef Py_ssize_t _group_count(ndarray groups) except -1:
    cdef Py_ssize_t size = 0, at
    for at in range(groups.shape[0]):
        size = max(size, checked(ints(groups)[at], 0x7FFFFFFF) + 1)
    return size


def look_up(keys, values, wanted, counts):
    cdef ndarray known = contiguous(keys, NPY_UINT32), asked = contiguous(wanted, NPY_UINT32)
    cdef ndarray table = contiguous_table(values, NPY_FLOAT32), lengths = contiguous(counts, NPY_INT64)
    cdef Py_ssize_t rows = table.shape[0], columns = table.shape[1], runs = lengths.shape[0]
    if not columns or known.shape[0] != columns:
        raise ValueError("expected a column for each key")
    cdef ndarray found = zero_table(3 * rows, runs, NPY_FLOAT32), sums = zeros(rows, NPY_FLOAT64)
    cdef uint32_t *key = <uint32_t *> cnp.PyArray_DATA(asked)
    cdef float *highest = floats(found) + rows * runs
    cdef float *lowest = highest + rows * runs
    cdef float value
    cdef Py_ssize_t at = 0, run, row, place, cell
    for run in range(runs):
        for _ in range(ints(lengths)[run]):
            place = _place(<uint32_t *> cnp.PyArray_DATA(known), columns, key[checked(at, asked.shape[0])])
            at += 1
            for row in range(rows if place >= 0 else 0):
                cell, value = row * runs + run, floats(table)[row * columns + place]
                doubles(sums)[row] += value
                highest[cell], lowest[cell] = max(highest[cell], value), min(lowest[cell], value)
        for row in range(rows):
            floats(found)[row * runs + run], doubles(sums)[row] = <float> doubles(sums)[row], 0
    return found.reshape(3, rows, runs)


cdef inline Py_ssize_t _place(uint32_t *keys, Py_ssize_t count, uint32_t key) noexcept:
    """Hashes are spread evenly, so an interpolation search finds one in fewer steps than a binary search."""
    cdef int64_t place = 0
    for _ in range(3):
        place += (<int64_t> key - keys[place]) * count // 0x100000000LL
        place = min(max(place, 0), count - 1)
    while place > 0 and keys[place] > key:
        place -= 1
    while place < count - 1 and keys[place] < key:
        place += 1
    return place if keys[place] == key else -1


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
