import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.cli import main
from tests.sites import FAST, article, news


def job(n):
    return article(n, after=f"<dl><dt>Hours</dt><dd>37</dd><dt>Salary</dt><dd>£4{n},000</dd></dl>")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n in 1, 2:
        (tmp_path / f"{n}.html").write_text(job(n), encoding="utf-8")
    return ["learn", "1.html", "2.html", "--base-url", "https://jobs.example/"]


def test_learned_field_is_checked_on_siblings_and_appears_in_the_crawl(serve, run):
    site = serve(news(5) | {f"/story/{n}.html": job(n) for n in range(1, 6)})

    taught = run.command("learn", site.url + "/story/1.html", "--field", "salary=£41,000", *FAST)
    items = run.crawl(site.url + "/news/", "--hints", "hints.toml").items

    assert "salary: found on 4 of 4 sibling pages" in taught.log
    assert sorted(item["extra"]["salary"] for item in items) == [f"£4{n},000" for n in range(1, 6)]


def test_learning_adds_to_the_file_once_and_keeps_what_is_there(saved, tmp_path, capsys):
    before = "# mine\nversion = 1\n[[hint]]\ntitle = 'h1'\n"
    (path := tmp_path / "hints.toml").write_text(before)

    statuses = [main([*saved, "--field", "薪资=£41,000"]) for _ in range(2)]

    added = '[[hint]]\nsite = "jobs.example"\nextra."薪资" = "article dt:contains(\'Salary\') + dd"\n'
    assert (statuses, path.read_text(encoding="utf-8")) == ([0, 0], f"{before}\n{added}")
    assert "£42,000" in capsys.readouterr().err


def test_label_from_the_page_stays_a_string_in_the_file(saved, tmp_path, capsys):
    (tmp_path / "1.html").write_text(article(1, after="""<dl><dt>a'")]\\ x="</dt><dd>77 kg</dd></dl>"""))
    main([*saved, "--field", "weight=77 kg"])

    main(["detail", "1.html", *saved[-2:], "--hints", "hints.toml"])

    assert '"extra": {"weight": "77 kg"}' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("field", "status", "message"),
    [("salary=£99", 1, "no element gives '£99'"), ("salary", 2, "expected NAME="), ("a b=37", 2, "one word")],
)
def test_example_that_cannot_be_learned_writes_nothing(saved, tmp_path, capsys, field, status, message):
    assert main([*saved, "--field", "hours=37", "--field", field]) == status
    assert message in capsys.readouterr().err
    assert not (tmp_path / "hints.toml").exists()


def test_repeated_name_teaches_a_list(saved, tmp_path, capsys):
    (tmp_path / "1.html").write_text(
        article(1, after="<dl><dt>Skills</dt><dd>Radio</dd><dd>Knots</dd><dd>Charts</dd></dl>")
    )
    main([*saved, "--field", "skills=Radio", "--field", "skills=Knots"])

    detail = extract_detail((tmp_path / "1.html").read_text(), saved[-1], hints="hints.toml")

    assert detail["extra"] == {"skills": ["Radio", "Knots", "Charts"]}
    assert "skills: found on 0 of 1 sibling pages" in capsys.readouterr().err


def test_field_of_each_entry_is_learned_from_a_list_page(saved, tmp_path, capsys):
    rows = (
        f'<li><a href="/job/{n}">Harbour pilot wanted for dock {n}</a> <b class="x">£4{n},000</b>'
        for n in range(6)
    )
    (tmp_path / "1.html").write_text(f"<h1>Jobs</h1><ul>{''.join(rows)}</ul>", encoding="utf-8")
    main([*saved, "--field", "entry.pay=£41,000"])

    main(["list", "1.html", *saved[-2:], "--hints", "hints.toml"])

    assert '"pay": "£45,000"' in capsys.readouterr().out
