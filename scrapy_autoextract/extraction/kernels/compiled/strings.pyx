"""The compiled form of `plain.strings`, where the functions are described."""

cimport cython
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport (
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISSPACE,
    PyUnicode_4BYTE_KIND,
    PyUnicode_FromKindAndData,
)
from libc.string cimport memcmp
from numpy cimport NPY_BOOL, NPY_INT32, NPY_INT64, NPY_UINT8, NPY_UINT32, int32_t, ndarray, uint8_t, uint32_t

from .buffers cimport checked, contiguous, flags, ints, zero_table, zeros

cnp.import_array()

cdef enum:
    _GAP, _LOWER, _UPPER, _WIDE

cdef enum:
    LAST_CODE = 0xFFFF
    TRIGRAM_SLOTS = 4096


def count_kinds(list texts not None, kinds, Py_ssize_t number):
    cdef ndarray kind_of = contiguous(kinds, NPY_UINT8, LAST_CODE + 1)
    cdef Py_ssize_t size = len(texts), index, kind
    cdef ndarray table = zero_table(checked(number, 256), size, NPY_INT32)
    cdef uint8_t *table_of_kinds = flags(kind_of)
    cdef int32_t[256] counts
    cdef Py_UCS4 character
    cdef str text
    for index in range(size):
        text = texts[index]
        if _is_blank(text):
            continue
        for kind in range(number + 1):
            counts[kind] = 0
        for character in text:
            counts[table_of_kinds[min(<uint32_t> character, <uint32_t> LAST_CODE)]] += 1
        for kind in range(number):
            (<int32_t *> cnp.PyArray_DATA(table))[kind * size + index] = counts[kind + 1]
    return table


cdef inline bint _is_blank(str text) except -1:
    cdef Py_UCS4 character
    for character in text:
        if not Py_UNICODE_ISSPACE(character):
            return False
    return True


@cython.final
cdef class _Line:
    """Collects text, with one space for each run of white space and none at the ends."""

    cdef Py_UCS4 *characters
    cdef Py_ssize_t length, room
    cdef bint after_space

    def __dealloc__(self):
        PyMem_Free(self.characters)

    cdef int reserve(self, Py_ssize_t more) except -1:
        cdef void *larger
        if self.length + more > self.room:
            larger = PyMem_Realloc(self.characters, 2 * (self.length + more + 64) * sizeof(Py_UCS4))
            if not larger:
                raise MemoryError
            self.characters, self.room = <Py_UCS4 *> larger, 2 * (self.length + more + 64)
        return 0

    cdef int add(self, str text) except -1:
        self.reserve(len(text) + 1)
        cdef Py_UCS4 character
        cdef Py_UCS4 *characters = self.characters
        cdef Py_ssize_t length = self.length
        cdef bint after_space = self.after_space
        for character in text:
            if Py_UNICODE_ISSPACE(character):
                after_space = True
                continue
            if after_space and length:
                characters[length] = 32
                length += 1
            characters[length], after_space = character, False
            length += 1
        self.length, self.after_space = length, after_space
        return 0

    cdef str take(self):
        cdef Py_ssize_t length = self.length
        self.length = 0
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, self.characters, length) if length else ""


def one_line(list texts not None, is_apart, Py_ssize_t start, Py_ssize_t stop):
    cdef ndarray breaks = contiguous(is_apart, NPY_BOOL, len(texts))
    cdef _Line line = _Line()
    cdef Py_ssize_t index
    for index in range(max(start, 0), min(stop, len(texts))):
        line.after_space |= flags(breaks)[index]
        line.add(texts[index])
    return line.take()


def joined_runs(list texts not None, start, stop):
    cdef ndarray starts = contiguous(start, NPY_INT64), stops = contiguous(stop, NPY_INT64, starts.shape[0])
    cdef _Line line = _Line()
    cdef list found = []
    cdef Py_ssize_t run, index
    cdef str text = "", joined
    for run in range(starts.shape[0]):
        for index in range(ints(starts)[run], min(ints(stops)[run], len(texts))):
            if texts[index]:
                text = texts[index]
                line.add(text)
        joined = line.take()
        found.append(text if joined == text else joined)
    return found


def keyed_runs(list texts not None, keys, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t limit):
    cdef ndarray key = contiguous(keys, NPY_INT64, len(texts))
    cdef list runs = []
    cdef _Line line = _Line()
    cdef Py_ssize_t first = -1, end = 0, index
    for index in range(max(start, 0), min(stop, key.shape[0])):
        if _is_blank(texts[index]):
            continue
        if first >= 0 and ints(key)[first] != ints(key)[index]:
            runs.append((_run_text(line, texts, first, end, limit), first, end))
            first = -1
        first, end = index if first < 0 else first, index + 1
    if first >= 0:
        runs.append((_run_text(line, texts, first, end, limit), first, end))
    return runs


cdef str _run_text(_Line line, list texts, Py_ssize_t first, Py_ssize_t end, Py_ssize_t room):
    cdef Py_ssize_t index
    cdef str text
    for index in range(first, end):
        text = texts[index]
        if len(text) > room:
            text = text[:room]
        line.add(text)
        room -= len(text)
    return line.take()


def only_letters(str text not None):
    cdef _Line line = _Line()
    cdef Py_UCS4 character
    line.reserve(len(text))
    for character in text:
        if _is_letter(character):
            line.characters[line.length] = character
            line.length += 1
    return line.take()


cdef inline bint _is_letter(uint32_t code) noexcept:
    if code < 128:
        return 97 <= (code | 32) <= 122 or 48 <= code <= 57
    return Py_UNICODE_ISALNUM(<Py_UCS4> code)


def hash_words(list texts not None, kinds):
    cdef ndarray kind_of = contiguous(kinds, NPY_UINT8, LAST_CODE + 1)
    cdef Py_ssize_t room = 0, words = 0, index
    cdef str text
    for text in texts:
        room += len(text)
    cdef ndarray hashes = zeros(room, NPY_UINT32), counts = zeros(len(texts), NPY_INT64)
    cdef uint32_t *word_hash = <uint32_t *> cnp.PyArray_DATA(hashes)
    cdef uint8_t *table = flags(kind_of)
    cdef uint32_t code, code_before = 0
    cdef uint8_t kind, before
    cdef Py_UCS4 character
    cdef bint begins, follows
    for index in range(len(texts)):
        before = _GAP
        for character in <str> texts[index]:
            code = <uint32_t> character
            kind = table[min(code, <uint32_t> LAST_CODE)]
            code |= (kind == _UPPER) << 5
            begins = before == _GAP or before == _WIDE or kind == _WIDE or (kind == _UPPER and before == _LOWER)
            if before != _GAP:
                follows = kind == _WIDE if before == _WIDE else kind != _GAP and not begins
                word_hash[words - 1] += _mixed(code_before + ((code * follows) << 16))
            if kind != _GAP and begins:
                ints(counts)[index] += 1
                words += 1
            before, code_before = kind, code
        if before != _GAP:
            word_hash[words - 1] += _mixed(code_before)
    return hashes[:words].copy(), counts


cdef inline uint32_t _mixed(uint32_t pair) noexcept:
    pair *= 0x9E3779B1U
    pair = (pair ^ (pair >> 15)) * 0x85EBCA6BU
    return pair ^ (pair >> 13)


@cython.final
cdef class Index:
    """Chains the places at which each three bytes occur, so that a search visits few of them."""

    cdef bytes joined
    cdef Py_ssize_t size
    # Places count from 1, and 0 ends a chain.
    cdef int32_t[TRIGRAM_SLOTS] last_place
    cdef ndarray place_before, owner

    def __cinit__(self, list texts not None):
        self.joined, self.size = "\0".join(texts).encode("utf-8", "surrogatepass"), len(texts)
        cdef Py_ssize_t length = checked(len(self.joined), 0x7FFFFFFF), place, slot
        self.place_before, self.owner = zeros(length, NPY_INT32), zeros(length, NPY_INT32)
        cdef const uint8_t *data = self.joined
        cdef int32_t *place_before = <int32_t *> cnp.PyArray_DATA(self.place_before)
        cdef int32_t *owner = <int32_t *> cnp.PyArray_DATA(self.owner)
        cdef int32_t text = 0
        for place in range(length):
            owner[place] = text
            text += not data[place]
        for place in range(length - 2):
            slot = _trigram_slot(data + place)
            place_before[place], self.last_place[slot] = self.last_place[slot], place + 1

    def containing(self, parts):
        cdef ndarray matches = zeros(self.size, NPY_BOOL)
        cdef const uint8_t *data = self.joined
        cdef const uint8_t *sought
        cdef int32_t *place_before = <int32_t *> cnp.PyArray_DATA(self.place_before)
        cdef int32_t *owner = <int32_t *> cnp.PyArray_DATA(self.owner)
        cdef Py_ssize_t length, place, size = len(self.joined)
        cdef str part
        for part in parts:
            encoded = part.encode("utf-8")
            sought, length = encoded, len(encoded)
            place = (self.last_place[_trigram_slot(sought)] if length > 2 else size) - 1
            while place >= 0:
                if place + length <= size and data[place] == sought[0] and not memcmp(data + place, sought, length):
                    flags(matches)[checked(owner[place], self.size)] = True
                place = (place_before[place] if length > 2 else place) - 1
        return matches


cdef inline Py_ssize_t _trigram_slot(const uint8_t *data) noexcept:
    return ((<uint32_t> data[0] << 8) ^ (<uint32_t> data[1] * 29) ^ (<uint32_t> data[2] * 523)) % TRIGRAM_SLOTS


def found_in(str whole not None, list texts not None, Py_ssize_t start, stop, Py_ssize_t least):
    cdef ndarray found = zeros(len(texts), NPY_BOOL)
    cdef Py_ssize_t index
    cdef str text
    for index in range(found.shape[0]):
        text = texts[index]
        flags(found)[index] = len(text) >= least and text[start:stop] in whole
    return found
