from scrapy_autoextract.extraction.lists.json_api.page_template import PageTemplate


def test_array_with_one_member_is_learned_as_an_array():
    page = '<main><h1>Lock repairs</h1><div class="body"><p>The gate leaks.</p></div></main>'
    template = PageTemplate(page, [], {"title": "Lock repairs", "paragraphs": ["The gate leaks."]})

    built = template.fill({"title": "New ferry", "paragraphs": ["It starts in May.", "It carries bicycles."]})

    assert built == (
        '<main><h1>New ferry</h1><div class="body"><p>It starts in May.</p><p>It carries bicycles.</p></div></main>'
    )
