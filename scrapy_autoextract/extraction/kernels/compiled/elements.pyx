"""The compiled form of `plain.elements`. It reads libxml2's nodes, so `form` first checks the versions."""

from bisect import bisect_left

cimport cython
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_AsUTF8, PyUnicode_DecodeUTF8
from libc.string cimport memcpy, strchr, strcmp, strlen
from lxml.includes.etreepublic cimport _Element
from lxml.includes.tree cimport XML_CDATA_SECTION_NODE, XML_ELEMENT_NODE, XML_TEXT_NODE, xmlAttr, xmlNode
from numpy cimport NPY_BOOL, NPY_INT64, NPY_INTP, int64_t, ndarray

from .buffers cimport checked, contiguous, flags, ints, zeros

cnp.import_array()

cdef enum:
    RECENT_NAMES = 256


@cython.final
cdef class _Names:
    """Numbers the names of tags or attributes. The parser keeps one copy of each, so its address is a quick key."""

    cdef list names
    cdef dict numbers
    cdef const char *recent[RECENT_NAMES]
    cdef Py_ssize_t[RECENT_NAMES] recent_numbers

    def __cinit__(self):
        self.names, self.numbers = [], {}

    cdef Py_ssize_t number(self, const char *name) except -1:
        cdef size_t slot = <size_t> name % RECENT_NAMES
        if self.recent[slot] != name:
            text = _decoded(name)
            if text not in self.numbers:
                self.numbers[text] = len(self.names)
                self.names.append(text)
            self.recent[slot], self.recent_numbers[slot] = name, self.numbers[text]
        return self.recent_numbers[slot]


@cython.final
cdef class _Joined:
    """Joins texts as UTF-8, so that only the whole is decoded."""

    cdef char *data
    cdef Py_ssize_t length, room

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef int add(self, const char *text) except -1:
        cdef Py_ssize_t more = strlen(text)
        cdef void *larger
        if self.length + more >= self.room:
            larger = PyMem_Realloc(self.data, 2 * (self.length + more + 64))
            if not larger:
                raise MemoryError
            self.data, self.room = <char *> larger, 2 * (self.length + more + 64)
        memcpy(self.data + self.length, text, more)
        self.length += more
        return 0

    cdef int add_texts(self, xmlNode *node) except -1:
        while _is_text(node):
            if node.content:
                self.add(<const char *> node.content)
            node = node.next
        return 0

    cdef str take(self):
        cdef Py_ssize_t length = self.length
        self.length = 0
        return PyUnicode_DecodeUTF8(self.data, length, "replace") if length else ""


@cython.final
cdef class Elements:
    cdef readonly list parents, ends, tags
    cdef readonly ndarray parent, depth, end
    # Only the addresses of elements are kept. lxml frees an element when it has left the tree and no Python object
    # refers to it, and `lxml_elements` keeps an object for each before anything can be removed.
    cdef _Element root
    cdef list lxml_objects
    cdef ndarray addresses
    cdef Py_ssize_t size
    cdef _Names tag_names, attribute_names
    cdef ndarray tag_number, attribute_number, attribute_owner
    cdef dict by_tag

    def __cinit__(self, _Element root not None):
        if root._c_node is NULL or root.getparent() is not None:
            raise ValueError("expected the root of a tree")
        self.root, self.tag_names, self.attribute_names = root, _Names(), _Names()
        cdef Py_ssize_t attributes = self.count(), node
        self.addresses, self.tag_number = zeros(self.size, NPY_INTP), zeros(self.size, NPY_INT64)
        self.parent, self.depth, self.end = [zeros(self.size, NPY_INT64) for _ in range(3)]
        self.attribute_number, self.attribute_owner = zeros(attributes, NPY_INT64), zeros(attributes, NPY_INT64)
        self.walk(len(root) > 0 and root[-1].tag == "body")
        self.parents, self.ends, self.by_tag = self.parent.tolist(), self.end.tolist(), {}
        self.tags = [self.tag_names.names[ints(self.tag_number)[node]] for node in range(self.size)]

    cdef Py_ssize_t count(self) noexcept:
        """Set `size`, and return the number of attributes."""
        cdef xmlNode *element = self.root._c_node
        cdef xmlAttr *attribute
        cdef Py_ssize_t attributes = 0, depth = 0
        while element:
            self.size += 1
            attribute = element.properties
            while attribute:
                attributes, attribute = attributes + 1, attribute.next
            element = _following(element, &depth)
        return attributes

    cdef int walk(self, bint ends_with_body) except -1:
        cdef xmlNode *element = self.root._c_node
        cdef xmlAttr *attribute
        cdef int64_t *parent = ints(self.parent)
        cdef int64_t *end = ints(self.end)
        cdef Py_ssize_t node, above = 0, depth = 0, depth_before = 0, adopter = 0, attributes = 0
        cdef bint is_late = False
        for node in range(self.size):
            (<xmlNode **> cnp.PyArray_DATA(self.addresses))[node] = element
            ints(self.tag_number)[node] = self.tag_names.number(<const char *> element.name)
            if node and not depth:
                above, is_late = adopter, True
            elif node:
                above = node - 1
                for _ in range(depth_before + 1 - depth):
                    above = parent[above]
                if depth == 1 and ends_with_body and not is_late:
                    adopter = node
            parent[node], end[node] = above, node + 1
            ints(self.depth)[node] = ints(self.depth)[above] + (node > 0)
            attribute = element.properties
            while attribute:
                ints(self.attribute_number)[attributes] = self.attribute_names.number(<const char *> attribute.name)
                ints(self.attribute_owner)[attributes] = node
                attributes, attribute = attributes + 1, attribute.next
            depth_before = depth
            element = _following(element, &depth)
        for node in range(self.size - 1, 0, -1):
            end[parent[node]] = max(end[parent[node]], end[node])
        return 0

    cdef inline xmlNode *at(self, Py_ssize_t node) except NULL:
        return (<xmlNode **> cnp.PyArray_DATA(self.addresses))[checked(node, self.size)]

    def lxml_elements(self):
        if self.lxml_objects is None:
            roots = [self.root, *self.root.itersiblings()]
            self.lxml_objects = [element for root in roots for element in root.iter()]
        return self.lxml_objects

    cdef list with_tag(self, tag):
        cdef list nodes = self.by_tag.get(tag)
        cdef Py_ssize_t node, number
        if nodes is None:
            number = self.tag_names.numbers.get(tag, -1)
            nodes = [node for node in range(self.size if number >= 0 else 0) if ints(self.tag_number)[node] == number]
            self.by_tag[tag] = nodes
        return nodes

    def find(self, *tags, Py_ssize_t within=0):
        cdef list found = [], nodes
        stop = self.ends[checked(within, self.size)]
        for tag in tags:
            nodes = self.with_tag(tag)
            if nodes:
                found += nodes[bisect_left(nodes, within) : bisect_left(nodes, stop)] if within else nodes
        if len(tags) > 1:
            found.sort()
        return found

    def tagged(self, *tags):
        cdef ndarray is_wanted = zeros(len(self.tag_names.names), NPY_BOOL), marked = zeros(self.size, NPY_BOOL)
        cdef cnp.uint8_t *wanted = flags(is_wanted)
        cdef cnp.uint8_t *marks = flags(marked)
        cdef int64_t *tag_number = ints(self.tag_number)
        cdef Py_ssize_t node, number, size = 0
        for tag in tags:
            number = self.tag_names.numbers.get(tag, -1)
            if number >= 0:
                wanted[number], size = True, self.size
        for node in range(size):
            marks[node] = wanted[tag_number[node]]
        return marked

    def attr(self, Py_ssize_t node, str name not None):
        return _attribute(self.at(node), PyUnicode_AsUTF8(name))

    def attrs(self, Py_ssize_t node):
        cdef xmlAttr *attribute = self.at(node).properties
        cdef dict found = {}
        while attribute:
            name = self.attribute_names.names[self.attribute_names.number(<const char *> attribute.name)]
            found[name], attribute = _text_from(attribute.children), attribute.next
        return found

    def attr_of_each(self, nodes, str name not None):
        cdef const char *key = PyUnicode_AsUTF8(name)
        return [_attribute(self.at(node), key) for node in nodes]

    def with_attr(self, str name not None):
        cdef const char *key = PyUnicode_AsUTF8(name)
        cdef Py_ssize_t number = self.attribute_names.numbers.get(name, -1), at, node
        cdef dict found = {}
        for at in range(self.attribute_number.shape[0] if number >= 0 else 0):
            if ints(self.attribute_number)[at] == number:
                node = ints(self.attribute_owner)[at]
                found[node] = _attribute(self.at(node), key)
        return found

    def names(self, nodes, attributes):
        cdef list found = []
        cdef xmlNode *element
        cdef xmlAttr *attribute
        cdef Py_ssize_t node, number
        cdef bytes is_naming = bytes([key in attributes for key in self.attribute_names.names])
        cdef _Joined name = _Joined()
        for node in nodes:
            element = self.at(node)
            if strchr(<const char *> element.name, c"-"):
                name.add(<const char *> element.name)
            attribute = element.properties
            while attribute:
                number = self.attribute_names.number(<const char *> attribute.name)
                if number < len(is_naming) and is_naming[number]:
                    name.add(b" ")
                    name.add_texts(attribute.children)
                attribute = attribute.next
            found.append(name.take())
        return found

    def raw_text(self, Py_ssize_t node):
        return _text_from(self.at(node).children)

    def slots(self, has_text, has_tails):
        cdef ndarray texts = contiguous(has_text, NPY_BOOL, self.size)
        cdef ndarray tails = contiguous(has_tails, NPY_BOOL, self.size)
        cdef list slots = [""] * (2 * self.size)
        cdef Py_ssize_t node, depth
        for node in range(self.size):
            depth = ints(self.depth)[node]
            if flags(texts)[node]:
                slots[2 * node - depth] = _text_from(self.at(node).children)
            if flags(tails)[checked(ints(self.parent)[node], self.size)]:
                slots[2 * ints(self.end)[node] - depth - 1] = _text_from(self.at(node).next)
        return slots


cdef inline xmlNode *_first_element(xmlNode *node) noexcept:
    while node and node.type != XML_ELEMENT_NODE:
        node = node.next
    return node


cdef inline xmlNode *_following(xmlNode *element, Py_ssize_t *depth) noexcept:
    """Return the next element in document order, and set *depth* to its depth."""
    cdef xmlNode *found = _first_element(element.children)
    if found:
        depth[0] += 1
        return found
    while True:
        found = _first_element(element.next)
        if found or not depth[0]:
            return found
        element = element.parent
        depth[0] -= 1


cdef inline str _decoded(const char *text):
    return PyUnicode_DecodeUTF8(text, strlen(text), "replace")


cdef str _text_from(xmlNode *node):
    """Return the run of text nodes that starts at *node*."""
    if not _is_text(node):
        return ""
    if not _is_text(node.next):
        return _decoded(<const char *> node.content) if node.content else ""
    cdef _Joined text = _Joined()
    text.add_texts(node)
    return text.take()


cdef inline bint _is_text(xmlNode *node) noexcept:
    return node != NULL and (node.type == XML_TEXT_NODE or node.type == XML_CDATA_SECTION_NODE)


cdef str _attribute(xmlNode *element, const char *name):
    cdef xmlAttr *attribute = element.properties
    while attribute:
        if <char> attribute.name[0] == name[0] and not strcmp(<const char *> attribute.name, name):
            return _text_from(attribute.children)
        attribute = attribute.next
    return ""
