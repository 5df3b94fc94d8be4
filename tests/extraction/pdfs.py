"""Writes small PDF files."""

FIRST = "The pier is shut until Monday, while its deck is mended. Ferries leave from the north quay instead, at the usual times, and tickets stay valid."
SECOND = "The council thanks passengers for their patience. A second closure may follow in the autumn, when the railings are painted and the lamps are changed."
FONTS = """/F <</Type/Font/Subtype/Type1/BaseFont/Courier>> /C <</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H
/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>
/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/Ascent 880/Descent -120>>>>]>>"""


def text(x, y, lines, size=10):
    """Return the drawing of *lines*, the first of them *y* points below the top of the page."""
    return "".join(
        f"BT /{'F' if line.isascii() else 'C'} {size} Tf {x} {842 - y - 1.2 * size * number} Td "
        f"<{line.encode('ascii' if line.isascii() else 'utf-16-be').hex()}> Tj ET\n"
        for number, line in enumerate(lines)
    )


def pdf(*pages, trailer="", page="", catalog="", more=()):
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for drawing in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{page}/Resources<</Font<<{FONTS}>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
    objects += more
    data, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{data}{index}trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF".encode()
