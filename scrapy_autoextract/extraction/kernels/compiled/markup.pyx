"""The compiled form of `plain.markup`. It follows the tags as `document.excess_attributes` does."""

from libc.string cimport memchr, strlen

cdef const char *RAW_TAGS[4]
RAW_TAGS[:] = [b"script", b"style", b"textarea", b"title"]


def may_have_crowded_tag(bytes data not None, Py_ssize_t limit):
    cdef const char *text = data
    cdef Py_ssize_t size = len(data), place = _find(text, 0, size, c"<"), name, attributes
    # A bytes object ends with a NUL, which is safe to read and matches nothing below.
    while place < size:
        name = place + 1
        if _starts_with(text + name, b"!--"):
            place = _find_text(text, name + 3, size, c"-", b"->")
        elif c"a" <= text[name] | 32 <= c"z":
            place = name
            while place < size and not _ends_name(text[place]):
                place += 1
            attributes = _pass_attributes(text, &place, size)
            if attributes < 0 or attributes > limit:
                return True
            place = _pass_raw_text(text, name, place, size)
        else:
            place = name
        place = _find(text, place, size, c"<")
    return False


cdef Py_ssize_t _pass_attributes(const char *text, Py_ssize_t *position, Py_ssize_t size) noexcept:
    """Move *position* to the end of the tag, and return its number of attributes, or -1 if a quote is not closed."""
    cdef Py_ssize_t place = position[0], count = 0
    while True:
        while _is_space(text[place]) or text[place] == c"/":
            place += 1
        if place >= size or text[place] == c">":
            position[0] = place
            return count
        count, place = count + 1, place + 1
        while place < size and not _ends_name(text[place]) and text[place] != c"=":
            place += 1
        while _is_space(text[place]):
            place += 1
        if text[place] != c"=":
            continue
        place += 1
        while _is_space(text[place]):
            place += 1
        if text[place] == c'"' or text[place] == c"'":
            place = _find(text, place + 1, size, text[place]) + 1
            if place > size:
                return -1
        else:
            while place < size and not _is_space(text[place]) and text[place] != c">":
                place += 1


cdef Py_ssize_t _pass_raw_text(const char *text, Py_ssize_t name, Py_ssize_t place, Py_ssize_t size) noexcept:
    """Return where the text of a ``<script>`` or the like ends, or *place* if the tag at *name* is another."""
    cdef const char *tag
    for tag in RAW_TAGS[:4]:
        if _starts_with(text + name, tag) and _ends_name(text[name + strlen(tag)]):
            place = _find_text(text, place, size, c"<", b"/")
            while place < size and not _starts_with(text + place + 2, tag):
                place = _find_text(text, place + 1, size, c"<", b"/")
            break
    return place


cdef inline Py_ssize_t _find(const char *text, Py_ssize_t place, Py_ssize_t size, char wanted) noexcept:
    cdef const char *found = <const char *> memchr(text + place, wanted, size - place) if place < size else NULL
    return found - text if found else size


cdef Py_ssize_t _find_text(const char *text, Py_ssize_t place, Py_ssize_t size, char first, const char *rest) noexcept:
    place = _find(text, place, size, first)
    while place < size and not _starts_with(text + place + 1, rest):
        place = _find(text, place + 1, size, first)
    return place


cdef inline bint _starts_with(const char *text, const char *lower_case) noexcept:
    while lower_case[0]:
        if (text[0] | 32 if c"A" <= text[0] <= c"Z" else text[0]) != lower_case[0]:
            return False
        text, lower_case = text + 1, lower_case + 1
    return True


cdef inline bint _is_space(char character) noexcept:
    return character == c" " or 9 <= character <= 13


cdef inline bint _ends_name(char character) noexcept:
    return _is_space(character) or character == c"/" or character == c">"
