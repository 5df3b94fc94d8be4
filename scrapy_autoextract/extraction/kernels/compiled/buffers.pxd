# Checked access to the memory of numpy arrays.

cimport numpy as cnp


cdef inline cnp.ndarray contiguous(object values, int dtype, Py_ssize_t length=-1):
    """Return *values* as a flat array of *dtype*, which is a copy only if it has to be."""
    cdef cnp.ndarray array = cnp.PyArray_FROMANY(
        values, dtype, 1, 1, cnp.NPY_ARRAY_IN_ARRAY | cnp.NPY_ARRAY_FORCECAST
    )
    if length >= 0 and array.shape[0] != length:
        raise ValueError(f"expected {length} values, not {array.shape[0]}")
    return array


cdef inline cnp.ndarray contiguous_table(object values, int dtype):
    return cnp.PyArray_FROMANY(values, dtype, 2, 2, cnp.NPY_ARRAY_IN_ARRAY | cnp.NPY_ARRAY_FORCECAST)


cdef inline cnp.ndarray zeros(cnp.npy_intp length, int dtype):
    return cnp.PyArray_ZEROS(1, &length, dtype, 0)


cdef inline cnp.ndarray zero_table(cnp.npy_intp rows, cnp.npy_intp columns, int dtype):
    cdef cnp.npy_intp[2] shape = [rows, columns]
    return cnp.PyArray_ZEROS(2, shape, dtype, 0)


cdef inline Py_ssize_t checked(cnp.int64_t index, Py_ssize_t length) except -1:
    if index < 0 or index >= length:
        raise IndexError(f"index {index} is out of range")
    return index


cdef inline cnp.int64_t *ints(cnp.ndarray array) noexcept:
    return <cnp.int64_t *> cnp.PyArray_DATA(array)


cdef inline cnp.uint8_t *flags(cnp.ndarray array) noexcept:
    return <cnp.uint8_t *> cnp.PyArray_DATA(array)


cdef inline float *floats(cnp.ndarray array) noexcept:
    return <float *> cnp.PyArray_DATA(array)


cdef inline double *doubles(cnp.ndarray array) noexcept:
    return <double *> cnp.PyArray_DATA(array)
