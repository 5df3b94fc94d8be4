import pytest

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.teaching.learning import learn
from tests.sites import article

LAYOUTS = {
    "class": '<div>{before}<span class="salary">{pay}</span></div>',
    "label in the text": "<ul>{before}<li>Salary: {pay} a year</li></ul>",
    "bold label": "<div>{before}<p><b>Salary:</b> {pay}</p></div>",
    "definition list": "<dl>{before}<dt>Salary</dt><dd>{pay}</dd></dl>",
    "table": "<table>{before}<tr><th>Salary</th><td><b>{pay}</b></td></tr></table>",
    "lines": "<p>{before}<br>薪资：{pay}<br>地点：港湾镇</p>",
    "generated class": '<div>{before}<div><i>Salary</i><span class="css-{n}x9k2">{pay}</span></div></div>',
}
BEFORE = {
    "label in the text": "<li>Hours: 37</li>",
    "definition list": "<dt>Hours</dt><dd>37</dd>",
    "table": "<tr><th>Hours</th><td><b>37</b></td></tr>",
    "lines": "工时：37",
}


def page(markup, n=1):
    return parse(article(n, after=markup), f"https://jobs.example/job/{n}")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rule_follows_the_value_when_it_moves(layout):
    def job(n, before=""):
        return page(LAYOUTS[layout].format(n=n, pay=f"£4{n},000", before=before), n)

    lesson = learn(job(1), "£41,000", [job(2), job(3, BEFORE.get(layout, "<p><span>Hours: 37</span></p>"))])

    assert lesson.on_siblings == ["£42,000", "£43,000"]
    assert not lesson.is_positional


def test_sibling_without_the_field_gives_nothing_rather_than_its_neighbour():
    facts = "<dl><dt>Hours</dt><dd>37</dd><dt>{}</dt><dd>{}</dd></dl>"
    siblings = [page(facts.format("Salary", "£42,000")), page(facts.format("Leave", "25 days"))]

    assert learn(page(facts.format("Salary", "£41,000")), "£41,000", siblings).on_siblings == [
        "£42,000",
        None,
    ]


def test_box_that_every_page_repeats_loses_to_the_place_that_varies():
    markup = '<div class="featured">£41,000</div><div class="pay">{}</div>'

    lesson = learn(page(markup.format("£41,000")), "£41,000", [page(markup.format("£52,000"))])

    assert lesson.rule.css == "div.pay"


def test_example_may_differ_in_spaces_and_case_and_span_elements():
    lesson = learn(page('<p class="case"><b>CV</b>&nbsp;2024-<i>117</i></p>'), "cv 2024-117", [])

    assert lesson.rule.css == "p.case"


def test_value_with_no_name_or_label_goes_by_position_and_says_so():
    assert learn(page("<div><u>37</u><u>£41,000</u></div>"), "£41,000", []).is_positional


@pytest.mark.parametrize("example", ["£99,000", " "])
def test_text_that_the_page_lacks_teaches_nothing(example):
    assert learn(page("<p>£41,000</p><script>'£99,000'</script>"), example, []) is None
