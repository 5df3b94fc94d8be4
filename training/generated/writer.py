"""Random words, names and addresses in the manner of one made-up site."""

from __future__ import annotations

from random import Random

_LATIN = "ba ce di fo gu han jel kir lom mun na pe qui ro sta ter ul ven wi or an in est".split()  # noqa: SIM905
_SYLLABLES = {
    "en": _LATIN,
    "ru": "ба ве го ду же зи ка ло ми но пра ст ру те фи че ов ен".split(),  # noqa: SIM905
    "zh": list("市政工程项目建设发展会议通知关于开展年度管理服务企业教育文化技术安全生产学习记录"),
    "ja": list("のをにはがとでしたするお知らせ開催情報市民会議技術記録イベントサービス"),
    "ko": list("시정공사안내모집결과발표교육문화기술지원사업"),
}
_CALLS = {
    "en": "Read more|Read More »|View|Details|Learn more",
    "ru": "Подробнее|Читать далее",
    "zh": "查看详情|阅读全文|更多",
    "ja": "詳しく見る|続きを読む",
    "ko": "자세히 보기",
}
_MONTHS = "January March April June August October December".split()  # noqa: SIM905
_DATES = (
    "{y}-{m:02}-{d:02}",
    "{y}/{m:02}/{d:02}",
    "{y}年{m}月{d}日",
    "{M} {d}, {y}",
    "{d} {M} {y}",
    "{d:02}.{m:02}.{y}",
)
_SHORT_DATES = ("{m:02}-{d:02}", "{M:.3} {d}", "[{m:02}-{d:02}]", "{d} days ago")
_ENTRY_PATHS = """
/{y}/{m:02}/{d:02}/{slug}/ /posts/{slug}/ /blog/{slug} /{slug}/ /{slug}.html /archives/{n}.html /?p={n}
/node/{n} /{y}/{m:02}/{slug}.html ./{y}{m:02}/t{y}{m:02}{d:02}_{n}.html /info/1012/{n}.htm /news/{n}
view.php?id={n}&amp;b=3 ../../{slug}/index.html /art/{y}/{m}/{d}/art_41_{n}.html /thread-{n}-1-1.html
/p/{slug}/ /post/{n}/ /files/{y}/{n}.pdf
""".split()  # noqa: SIM905


class Writer(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.language = self.pick("en en en zh zh zh ja ru ko")
        self.is_named = self.chance(0.7)
        """Whether class names say what an element is for."""
        self.titles: dict[str, str] = {}
        """Of the entries written so far, by their address."""
        self._date = self.choice(_SHORT_DATES if self.chance(0.2) else _DATES)
        self._path = self.choice(_ENTRY_PATHS)
        self._section = self.choice(
            ["/{}/", "/{}.html", "/col/{}/index.html", "/category/{}/", "/list.php?c={}"]
        )
        self._title_words = self.choice([(1, 5), (2, 8), (4, 10), (5, 14)])
        self._code = self.pick("{n} {y}-{n:04} RC/{n} T-{y}-{n} 〔{y}〕{n}号 No.{n}/{y} ZFCG{y}{m:02}{n}")
        longest = self.choice([2, 3, 6])
        self._issuers = [self.words(1 + longest // 3, longest) for _ in range(self.choice([2, 4, 30]))]
        self._party = self.pick(
            "/company/{n} /co/{n}.html https://firms.example/c{n}.html /{slug}/ /find?by={slug}"
        )
        self._party_words = self.choice([(2, 2), (2, 4), (4, 8)])
        self.part_names = self.pick("name brand product-name a"), self.pick("description type variant b")
        self.kinds = [self.words(1, 1) for _ in range(3)]
        self._parties: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: str) -> str:
        return self.choice(options.split())

    def maybe(self, probability: float, markup: str) -> str:
        return markup if self.chance(probability) else ""

    def words(self, least: int, most: int) -> str:
        syllables, space = _SYLLABLES[self.language], "" if self.language in ("zh", "ja") else " "
        return space.join("".join(self.choices(syllables, k=2)) for _ in range(self.randint(least, most)))

    def title(self) -> str:
        return self.words(*self._title_words) + self.maybe(0.12, f" {self.randint(2, 2025)}")

    def prose(self, sentences: int) -> str:
        comma, stop = ("，", "。") if self.language in ("zh", "ja") else (", ", ". ")
        return "".join(self.words(3, 10) + comma + self.words(3, 10) + stop for _ in range(sentences))

    def code(self) -> str:
        return self._code.format(n=self.randint(1, 9999), **self._day())

    def issuer(self) -> str:
        return self.choice(self._issuers)

    def party(self) -> str:
        """Return a link to a company or a person. Some come back in several entries."""
        if self._parties and self.chance(0.15):
            return self.choice(self._parties)
        url = self._party.format(n=self.randint(1000, 9999999), slug=self.slug(2))
        self._parties.append(f'<a href="{url}">{self.words(*self._party_words)}</a>')
        return self._parties[-1]

    def call(self) -> str:
        """Return a button's words, which may be of a language that no word list has."""
        return self.choice(_CALLS[self.language].split("|")) if self.chance(0.7) else self.words(1, 2)

    def slug(self, most: int = 1) -> str:
        return "-".join("".join(self.choices(_LATIN, k=3)) for _ in range(self.randint(1, most)))

    def date(self) -> str:
        return self._date.format(M=self.choice(_MONTHS), **self._day())

    def entry_url(self) -> str:
        return self._path.format(slug=self.slug(5), n=self.randint(100, 99999), **self._day())

    def foreign_url(self) -> str:
        return f"https://{self.slug()}.example/{self.slug(4)}"

    def section_url(self) -> str:
        return self._section.format(self.slug())

    def name(self, options: str) -> str:
        """Return a class attribute: one of *options*, or one that says nothing."""
        if self.is_named and self.chance(0.85):
            return f' class="{self.pick(options)}"'
        return self.maybe(0.7, f' class="{self.slug()}"')

    def _day(self) -> dict[str, int]:
        return {"y": self.randint(2009, 2025), "m": self.randint(1, 12), "d": self.randint(1, 28)}
