import pytest

from scrapy_autoextract.options.settings import SettingError
from scrapy_autoextract.options.start_file import read_starts

A, B = "https://a.example/news/", "https://b.example/list?page=1"


def read_urls(path):
    return [start.url for start in read_starts(path)]


@pytest.mark.parametrize(
    "saved",
    [
        f"{A}\n{B}".encode(),
        f"\ufeff# sites\r\n\r\n {A}  # the first\r\n{B}\r\n{A}\r\n".encode(),
        f"URL\r{A}\r{B}\r".encode("utf-16"),
        b"a.example/news/\nb.example/list?page=1\n",
        f'My sites\n\nName,Url,Owner\n"Paper, The",{A},me@a.example\n,,\nB,"{B}",\n'.encode(),
        f"sep=;\nname;website\nA, Inc.;{A}\nB;b.example/list?page=1\n".encode(),
        f"{A}\tA\n{B}\tB\n".encode(),
        f"{A},A\n{B},B\n".encode(),
        f"名称,网址\n江城日报,{A}\n人民政府公告,{B}\n".encode("gbk"),
        f"{A} {B}".encode(),
    ],
)
def test_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "sites").write_bytes(saved)

    assert read_urls(tmp_path / "sites") == [A, B]


def test_comma_inside_a_url_is_kept(tmp_path):
    (tmp_path / "sites").write_text("https://a.example/home/0,7340,L-8,00.html\n")

    assert read_urls(tmp_path / "sites") == ["https://a.example/home/0,7340,L-8,00.html"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (f"{A}\nnot a url\n", "line 2"),
        (f"htp://a.example/\n{A}", "line 1"),
        (f"http//a.example/other/\n{A}", "line 1"),
        (f"name,url\nA,https:/a.example/\nB,{B}", "line 2"),
        (f"{A} http://b..example/", "line 1"),
        ("url\n", "holds no URL"),
        ("PK\0\0", "save it as text"),
    ],
)
def test_bad_file_names_its_fault(tmp_path, saved, message):
    (tmp_path / "sites").write_text(saved)

    with pytest.raises(SettingError, match=message):
        read_urls(tmp_path / "sites")


def test_row_taken_for_a_heading_is_named(tmp_path, caplog):
    (tmp_path / "sites").write_text(f"gazette\nurl\n{A}\n")

    assert read_urls(tmp_path / "sites") == [A]
    assert [message.partition(", ")[2] for message in caplog.messages] == [
        "line 1 holds no URL and is taken for a heading: 'gazette'"
    ]
