"""Each page has a Markdown file of its own."""

from scrapy_autoextract.outputs.markdown_folder import MarkdownFolder


def test_addresses_that_share_a_name_keep_their_own_files(tmp_path):
    paths = ["/guide/a", "/guide/a.html", "/guide/a.php", "/guide/A"]
    for edition, order in ("first", paths), ("second", paths[::-1]):
        output = MarkdownFolder(tmp_path, (), mirrors=True)
        for path in order:
            output.write({"url": "https://a.example" + path, "content_markdown": f"{edition} {path}"}, None)

    bodies = [file.read_text().split()[-2:] for file in tmp_path.rglob("*.md")]

    assert sorted(bodies) == sorted(["second", path] for path in paths)
