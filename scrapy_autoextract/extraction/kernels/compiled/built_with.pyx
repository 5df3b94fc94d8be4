"""The versions of the headers that `elements` was compiled with. Importing this reads none of lxml's structures."""

cdef extern from "lxml-version.h":
    const char *LXML_VERSION_STRING

cdef extern from "libxml/xmlversion.h":
    int LIBXML_VERSION

LXML = tuple([int(part) for part in LXML_VERSION_STRING.decode().split(".")[:2]])
LIBXML = (LIBXML_VERSION // 10000, LIBXML_VERSION // 100 % 100)
