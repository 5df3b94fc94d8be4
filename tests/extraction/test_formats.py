import pytest
from lxml.html import fromstring
from markdown_it import MarkdownIt

from scrapy_autoextract.extraction.details.finder import find_detail
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse

FORMATS = frozenset({"content", "content_html", "content_markdown"})


def written(body):
    tree = parse(f"<div>{body}</div>", "https://notes.example/a/")
    detail = find_detail(tree, Context(), FORMATS, region=tree.find("div")[:1]).detail
    return detail["content"], detail["content_html"], detail["content_markdown"]


def test_inline_markup_and_pictures_keep_their_place():
    text, html, markdown = written(
        '<h2>Tools<a href="#tools">¶</a></h2><p class="x">A <b>sharp </b><a href="saw.html">saw</a>.</p>'
        '<img data-src="/saw.jpg" alt="A saw"><p>One<br>two<br><br>three</p>'
    )

    assert text == "Tools\nA sharp saw.\nOne\ntwo\nthree"
    assert html.split("\n") == [
        "<h2>Tools</h2>",
        '<p>A <strong>sharp </strong><a href="https://notes.example/a/saw.html">saw</a>.</p>',
        '<p><img src="https://notes.example/saw.jpg" alt="A saw"></p>',
        "<p>One<br>two</p>",
        "<p>three</p>",
    ]
    assert markdown == (
        "## Tools\n\nA **sharp** [saw](https://notes.example/a/saw.html).\n\n"
        "![A saw](https://notes.example/saw.jpg)\n\nOne\\\ntwo\n\nthree"
    )


@pytest.mark.parametrize("lines", ["if a:\n    b()\n\nc()", "if a:<br>    b()<br><br>c()"])
def test_code_keeps_its_indentation(lines):
    text, html, markdown = written(f'<pre><code class="language-python">{lines}</code></pre>')

    assert text == "if a:\n    b()\n\nc()"
    assert html == f'<pre><code class="language-python">{text}</code></pre>'
    assert markdown == f"```python\n{text}\n```"


def test_lists_and_quotes():
    _, _, markdown = written(
        '<ol start="3"><li>Cut<ul><li>oak</li></ul></li><li>Glue</li></ol><blockquote><p>Twice</p><p>Once</p></blockquote>'
    )

    assert markdown == "3. Cut\n   - oak\n4. Glue\n\n> Twice\n>\n> Once"


def test_table_of_data_keeps_its_rows():
    text, _, markdown = written(
        "<table><tr><th>Wood</th><th>Note</th><th>Kg</th></tr><tr><td>Oak|red</td><td></td><td>7</td></tr></table>"
    )

    assert text == "Wood\tNote\tKg\nOak|red\t\t7"
    assert markdown == "| Wood | Note | Kg |\n| --- | --- | --- |\n| Oak\\|red |  | 7 |"


def test_table_for_layout_is_opened():
    assert written("<table><tr><td><p>One</p><p>Two</p></td></tr></table>")[2] == "One\n\nTwo"


def test_html_has_no_script_handler_or_script_address():
    _, html, _ = written(
        '<p onclick="go()">Hi <a href=" java\tscript:go()">there</a><script>go()</script> &lt;script&gt;</p>'
        '<img src="/a.png" onerror="go()" alt="&quot; onload=&quot;go()"><iframe src="javascript:go()"></iframe>'
    )
    elements = list(fromstring(html).iterdescendants())

    assert [(element.tag, sorted(element.attrib)) for element in elements] == [
        ("p", []),
        ("p", []),
        ("img", ["alt", "src"]),
    ]
    assert elements[0].text == "Hi there <script>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>&lt;b&gt; *a* [b](c) `d`</p>", "\\<b> \\*a\\* \\[b\\](c) \\`d\\`"),
        ("<p># one</p><p>2. two</p><p>- three</p>", "\\# one\n\n2\\. two\n\n\\- three"),
        ("<p>&amp;lt; snake_case</p>", "\\&lt; snake_case"),
        ("<pre>```\n&lt;b&gt;</pre>", "````\n```\n<b>\n````"),
        ("<p><code>`&lt;b&gt;</code></p>", "\\`\\<b>"),
        ("<p><code>a</code><code>&lt;b&gt;</code></p>", "`a<b>`"),
        ('<p>Look!<a href="/a b)">here</a></p>', "Look\\![here](https://notes.example/a%20b%29)"),
    ],
)
def test_page_text_stays_text_in_markdown(body, expected):
    assert written(body)[2] == expected


def rendered(body):
    html = MarkdownIt().enable(["table", "strikethrough"]).render(written(body)[2])
    return html.replace("\n", "")


@pytest.mark.parametrize(
    "body",
    [
        "<p>10<sup>4</sup> of H<sub>2</sub>O</p>",
        '<p>In 1861<sup><a href="https://notes.example/a/notes">1</a></sup></p>',
        "<p><strong>注意：</strong>请带伞，见<em>「须知」</em>一节。</p>",
        "<p><strong>one</strong><em>two</em> <strong>three.</strong> four</p>",
        "<ul><li>oak</li></ul><ul><li>ash</li></ul><ul><li>elm</li></ul>",
        "<ol><li>Cut</li></ol><ol><li>Glue</li></ol>",
        '<ul><li><p>Later</p><ol start="3"><li>Sand</li></ol></li></ul>',
        "<ul><li>Wood<ul><li>oak<ol><li>red</li></ol></li></ul></li></ul>",
    ],
)
def test_markdown_renders_back_to_the_page(body):
    assert rendered(f"<p>First.</p>{body}") == f"<p>First.</p>{body}"


def test_spanning_cells_leave_the_others_under_their_headings():
    table = fromstring(
        rendered(
            '<table><tr><th>Pier<th>Day<th>Last<tr><td rowspan="2">North<td>Fri<td rowspan="2">23:10'
            '<tr><td>Sat<tr><td colspan="2">Others<td>18:00</table>'
        )
    )

    assert [[cell.text for cell in row] for row in table.iter("tr")][1:] == [
        ["North", "Fri", "23:10"],
        ["North", "Sat", "23:10"],
        ["Others", None, "18:00"],
    ]


def test_raised_number_does_not_run_into_another():
    assert written("<p>10<sup>-4</sup> on the 1<sup>st</sup></p>")[0] == "10⁻⁴ on the 1st"


@pytest.mark.parametrize(
    "formula",
    [
        r"$x_{1}^\pi$",
        r"\(x_{1}^\pi\)",
        r'<script type="math/tex">x_{1}^\pi</script>',
        r'<span data-tex="x_{1}^\pi"><span>x1π</span></span>',
        r'<span class="katex"><span><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_{1}^\pi'
        "</annotation></semantics></math></span><span>x1π</span></span>",
    ],
)
def test_formula_is_written_once_as_tex(formula):
    assert written(f"<p>So {formula} holds.</p>")[2] == r"So $x_{1}^\pi$ holds."


def test_text_between_dollars_is_no_markup():
    assert rendered("<p>$$&lt;b&gt; [a](b)$$</p>") == "<p>$$&lt; b&gt; [a] (b)$$</p>"


def test_each_tab_follows_its_label():
    tabs = '<ul><li role="tab">pip</li><li role="tab">conda</li></ul>'
    panels = '<div role="tabpanel"><p>One</p></div><div role="tabpanel" hidden><p>Two</p></div>'

    assert written(tabs + panels)[2] == "**pip**\n\nOne\n\n**conda**\n\nTwo"


def test_admonition_is_a_quote():
    note = (
        '<p>Cut.</p><div class="admonition"><p class="admonition-title">Warning</p><p>It is sharp.</p></div>'
    )

    assert written(note)[2] == "Cut.\n\n> **Warning**\n>\n> It is sharp."


def test_text_that_a_style_strikes_out_is_marked_as_deleted():
    _, _, markdown = written(
        '<p>Open until <span style="text-decoration: line-through">nine</span> seven.</p>'
    )

    assert markdown == "Open until ~~nine~~ seven."
