"""Writes shop pages in many languages and layouts, and pages with prices that sell no one product."""

from __future__ import annotations

from decimal import Decimal
from random import Random
from typing import TYPE_CHECKING

from babel.numbers import format_currency, get_currency_precision

from .corpus import FOLDS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .corpus import Label

# Locale, currency, and the words for: the basket button, a price, a saving, delivery, a unit, the old price.
_LOCALES = [
    row.split("|")
    for row in """en_US|USD|Add to cart|Price:|You save|Free shipping over|/ oz|Was
en_GB|GBP|Get it|Our price|Saving|Delivery from|per kg|RRP
en_ZA|ZAR|Buy|Now|Less|Courier fee|each in a box of six|Before
de_DE|EUR|In den Warenkorb|Preis:|Sie sparen|zzgl. Versand|/ 100 g|UVP
fr_FR|EUR|Je commande|Prix :|Économisez|Livraison offerte dès|le kilo|Au lieu de
es_MX|MXN|Lo quiero|Precio:|Ahorras|Envío gratis desde|al mes|Antes
pt_BR|BRL|Comprar|Por:|Economize|Frete|sem juros|De:
pl_PL|PLN|Kup teraz|Cena:|Oszczędzasz|Dostawa od|za sztukę|Najniższa cena
sv_SE|SEK|Handla|Pris|Spara|Fri frakt över|/st|Ord. pris
tr_TR|TRY|Sepete ekle|Fiyat|Kazancınız|Kargo|taksitle|Eski fiyat
ru_RU|RUB|Заказать|Цена:|Выгода|Доставка от|за кг|Было
ar_KW|KWD|اشتر الآن|السعر|وفر|التوصيل|للقطعة|بدلا من
ja_JP|JPY|カートに入れる|価格：|割引|送料|/個|通常価格
zh_CN|CNY|加入购物车|售价：|立减|运费|/件|原价
ko_KR|KRW|주문|판매가|할인|배송비|/개|정가
vi_VN|VND|Đặt mua|Giá:|Tiết kiệm|Phí giao hàng|/tháng|Giá gốc""".splitlines()
]
_SOLD_OUT = (
    "Sold out",
    "Out of stock",
    "Currently unavailable.",
    "Ausverkauft",
    "Agotado",
    "Нет в наличии",
    "品切れ",
)
_IN_STOCK = ("In stock", "Auf Lager", "В наличии", "在庫あり")
_SKU_LABELS = ("SKU:", "Item no.", "Art.-Nr.:", "Réf.", "Артикул:", "商品编号：", "Product code")
_PATHS = ("page", "other-page", "48213.html", "product/page")
_KINDS = ("product",) * 5 + ("listing", "listing", "article", "plans")


def generated_shops(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        page = _Shop(Random(number))
        kind = page.chance.choice(_KINDS)
        url = "https://shop.example/" + page.chance.choice(_PATHS[: 4 if kind == "product" else 3])
        url += f"-{page.code}" * (kind == "product" and page.chance.random() < 0.3)
        html = page.framed(getattr(page, kind)())
        label = {"id": str(number), "url": url, "fold": number % len(FOLDS), "type": kind}
        label |= {"price": [str(page.price)], "sku": [page.code]}
        yield label | {"availability": "OutOfStock" if page.is_sold_out else "InStock"}, html


class _Shop:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.locale, self.currency, self.buy, self.label, self.saving, self.delivery, self.unit, self.was = (
            chance.choice(_LOCALES)
        )
        self.step = Decimal(10) ** -get_currency_precision(self.currency)
        self.price = chance.randrange(400, 90_000) * self.step
        self.name = self._words(chance.randint(2, 7))
        self.code, self.is_sold_out = self._code(), chance.random() < 0.25
        self.price_class = chance.choice(("price", "price", "product-price", "amount", "x1", "", "text-lg"))

    def framed(self, main: str) -> str:
        menu = "".join(
            f'<li><a href="/c/{n}">{self._words(1)}</a></li>' for n in range(self.chance.randint(0, 14))
        )
        banner = self._maybe(0.3, f"<div>{self.delivery} {self._money(0.2, 3)}</div>")
        basket = self._maybe(
            0.2, f'<a href="/cart"><span class="{self.price_class}">{self._money(0.1, 3)}</span></a>'
        )
        search = self._maybe(0.5, f"<form><input name=q><button>{self._words(1)}</button></form>")
        if self.chance.random() < 0.15:
            return f'<html lang="{self.locale}"><title>{self.name}</title>{main}'
        return (
            f'<html lang="{self.locale}"><title>{self.name} | {self._words(1)}</title>'
            f"<header>{banner}{basket}{search}<ul>{menu}</ul></header><main>{main}</main>"
            f"{self._maybe(0.7, f'<footer>{self._prose(1)}</footer>')}"
        )

    def product(self) -> str:
        maybe, tag = self._maybe, self.chance.choice(("p", "div", "div", "span", "h2", "strong"))
        own = f'<{tag} class="{self.price_class}">{maybe(0.2, self.label)} {self._money(1, 1)}</{tag}> '
        former = self.chance.choice(
            ("<del>{}</del> ", '<span class="old-price">{}</span> ', f"<p>{self.was} {{}}</p>")
        )
        parts = [own, maybe(0.35, former.format(self._money(1.1, 1.8)))]
        parts.append(
            maybe(0.25, f'<span class="{self.price_class}">{self._money(0.1, 6)} {self.unit}</span> ')
        )
        self.chance.shuffle(parts)
        parts.append(maybe(0.2, f"<p>{self.saving} {self._money(0.1, 0.5)}</p>"))
        parts.append(maybe(0.3, f"<p>{self.delivery} {self._money(0.05, 2)}</p>"))
        if self.chance.random() < 0.2:
            parts = [self.chance.choice((self._reckoning, self._percent_off))()]
        for extra in self._range, self._points, self._extras, self._terms:
            parts.insert(self.chance.choice((0, len(parts), len(parts))), maybe(0.12, extra()))
        if self.chance.random() < 0.15:  # like rows, each with a link and a number, as cards are
            rows = (
                f'<div class="row">{part} <a href="#">{self._words(1)} 2</a></div>' for part in parts if part
            )
            parts = list(rows)
        order = self._sold_out() if self.is_sold_out else self._on_sale()
        picture = maybe(0.7, '<img src="/a.jpg">')
        if self.is_sold_out and self.chance.random() < 0.15:  # only a badge on the picture says so
            picture += f"<div>{self.chance.choice(_SOLD_OUT)}</div>" + maybe(0.5, f"<p>{self._words(2)}</p>")
            order = maybe(0.5, f"<button>{self._words(2)}</button>")
        return (
            f"{maybe(0.3, f'<script>track({{price: {self.price}}})</script>')}"
            f"<div>{picture}<h1>{self.name}</h1>{maybe(0.3, self._prose(1))}{maybe(0.25, self._cards(3))}"
            f"<div>{''.join(parts)}</div>{maybe(0.2, f'<p>{self._words(3)}</p>' * 2)}{order}{self._codes()}</div>"
            f"{self._prose(self.chance.randint(-1, 4))}{maybe(0.5, self._cards(self.chance.randint(1, 6)))}"
        )

    def _order_form(self, label: str, state: str = "") -> str:
        pick, maybe = self.chance.choice, self._maybe
        button = pick(("<button{1}>{0}</button>", '<input type="submit" value="{0}"{1}>')).format(
            label, state
        )
        fields = maybe(0.5, '<input type="number" name="n">') + maybe(
            0.2, "<select><option>S<option>M</select>"
        )
        return pick(('<form method="post">{}</form>', "<div>{}</div>")).format(fields + button)

    def _on_sale(self) -> str:
        """One size may be sold out, a script may yet enable the button, or orders may go by telephone."""
        pick, maybe = self.chance.choice, self._maybe
        picture = '<button class="add-to-cart"><img src="/cart.png"></button>'
        order = pick([self._order_form(self.buy)] * 12 + [f"<a>{self.buy}</a>", picture, picture, ""])
        if order and self.chance.random() < 0.1:
            return f"<ul><li>S<li>M - {pick(_SOLD_OUT)}<li>L</ul>{order}"
        if self.chance.random() < 0.1:
            order = f"<select><option>S<option>M</select><button disabled>{self.buy}</button>"
        order += maybe(0.12, "<button disabled>-</button>")
        flag = maybe(
            0.2,
            f'<script>sizes = [{{"available": {pick(("true", "false"))}}}, {{"available": true}}]</script>',
        )
        return maybe(0.3, f"<p>{pick(_IN_STOCK)}</p>") + order + flag

    def _sold_out(self) -> str:
        """The notice may be in a language that no word list has."""
        pick, maybe, words = self.chance.choice, self._maybe, self.chance.choice(_SOLD_OUT)
        notice = pick((f"<p>{words}</p>", f"<p>{words}</p>", f'<p class="out-of-stock">{self._words(2)}</p>'))
        alert = f'<form method="post"><input type="email"><button>{self._words(2)}</button></form>'
        others = f"<h2>{self._words(2)}</h2><div><a href='/p/1'>{self._words(2)}</a><button>{self.buy}</button></div>"
        html = pick(
            (
                notice + maybe(0.4, alert),
                notice + self._order_form(self.buy, " disabled"),
                notice + f"<p>{self._words(3)}</p>" + others,
                f'<button class="add-to-cart"{maybe(0.6, " disabled")}>{words}</button>',
                f"<p>{self._words(2)}</p>{alert}",
                f"<p>{self._words(2)}</p><button disabled>{self._words(2)}</button>",
            )
        )
        return html + maybe(0.45, '<script>sizes = [{"available": false}]</script>')

    def _code(self) -> str:
        letters = "".join(self.chance.choices("ABCDEFGHKLMNPRSTX", k=self.chance.randint(1, 3)))
        number = self.chance.randrange(100, 10 ** self.chance.randint(4, 8))
        return self.chance.choice(
            (f"{number + 10000}", f"{letters}{number}", f"{letters}-{number}", f"{number}-12")
        )

    def _codes(self) -> str:
        """Write the SKU in some of its places, among a model number, a database's id and other products' codes."""
        pick, maybe, code = self.chance.choice, self._maybe, self.code
        label = pick((*_SKU_LABELS, f"{self._words(1)}:", f"{self._words(2)}:"))
        row = pick(
            ("<p>{} {}</p>", "<dl><dt>{}</dt><dd>{}</dd></dl>", '<p>{} <span class="sku">{}</span></p>')
        )
        parts = [
            maybe(0.6, row.format(label, code)),
            maybe(0.2, f'<input type="hidden" name="sku" value="{code}">'),
            maybe(0.3, f'<input type="hidden" name="product_id" value="{pick((code, self._code()))}">'),
            maybe(0.3, f'<script>track({{"sku": "{code}"}}, {{"sku": "{self._code()}"}})</script>'),
            maybe(0.3, f"<p>{self._words(1)}: {self._code()}</p>"),
        ]
        self.chance.shuffle(parts)
        return "".join(parts)

    def _reckoning(self) -> str:
        """Write a reference price, the price and the saving, under labels of the shop's own."""
        saving = (self.price * Decimal(self.chance.uniform(0.05, 0.6))).quantize(self.step)
        amounts = [self.price + saving, self.price, saving]
        amounts[:2] = amounts[:2] if self.chance.random() < 0.7 else amounts[1::-1]
        whole, row = self.chance.choice(
            (("dl", "<dt>{}</dt><dd>{}</dd>"), ("div", "<p>{} {}</p>"), ("table", "<tr><td>{}<td>{}"))
        )
        labels = self._words(2), self._words(2), self.saving
        shown = (format_currency(amount, self.currency, locale=self.locale) for amount in amounts)
        return f'<{whole} class="{self.price_class}">{"".join(map(row.format, labels, shown))}</{whole}>'

    def _percent_off(self) -> str:
        """Write the price and a reference price in the same style, so that only the discount tells them apart."""
        off = self.chance.randint(5, 60)
        amounts = [self.price, (100 * self.price / (100 - off)).quantize(self.step)]
        parts = [
            f'<span class="{self.price_class}">{format_currency(amount, self.currency, locale=self.locale)}</span>'
            for amount in amounts
        ]
        parts.append(f"<span>{self.chance.choice(('-{}%', '{} %', '({}%)')).format(off)}</span>")
        self.chance.shuffle(parts)
        return "".join(map(self.chance.choice(("{} ", "<div>{}</div>")).format, parts))

    def listing(self) -> str:
        return (
            f"<h1>{self.name}</h1>{self._maybe(0.4, self._prose(1))}{self._cards(self.chance.randint(3, 20))}"
        )

    def article(self) -> str:
        opening, ending = self._words(self.chance.randint(2, 9)), self._words(self.chance.randint(0, 5))
        line = f"<p>{opening} {self._money(1, 1)} {ending}.</p>"
        line = self.chance.choice((line, line, f"<ul><li>{self.label} {self._money(1, 1)}</li></ul>"))
        reply = self._maybe(
            0.3, f'<form method="post"><input type="email"><button>{self._words(1)}</button></form>'
        )
        before, after = (self._prose(self.chance.randint(0, 6)) for _ in range(2))
        return f"<h1>{self.name}</h1>{before}{line}{after}{reply}{self._maybe(0.2, self._cards(3))}"

    def plans(self) -> str:
        rows = (
            f"<tr><td>{self._words(3)}<td>{self._money(0.2, 5)}" for _ in range(self.chance.randint(2, 9))
        )
        return f"<h1>{self.name}</h1>{self._prose(self.chance.randint(0, 3))}<table>{''.join(rows)}</table>"

    def _range(self) -> str:
        return f"<p>{self._words(1)} {self._money(0.5, 1.2)} - {self._money(1.3, 3)}</p>"

    def _points(self) -> str:
        one = format_currency(1, self.currency, "¤#", self.locale, currency_digits=False)
        return f"<p>{self._words(2)} {self.chance.randint(2, 90)} (1 = {one}) {self._words(1)}</p>"

    def _extras(self) -> str:
        rows = (
            f'<li>{self._words(2)} <span class="extra-price">{self._money(0.05, 0.6)}</span></li>'
            for _ in range(self.chance.randint(2, 6))
        )
        return f"<ul>{''.join(rows)}</ul>"

    def _terms(self) -> str:
        least = format_currency(
            self.chance.choice((20, 50, 100, 500)), self.currency, "¤#", self.locale, currency_digits=False
        )
        return f"<p>{self._words(self.chance.randint(1, 6))} {least} {self._words(self.chance.randint(1, 6))}</p>"

    def _cards(self, count: int) -> str:
        button = self._maybe(0.5, f"<button>{self.buy}</button>")
        cards = (
            f'<li><a href="/p/{n}"><img src="/{n}.jpg">{self._words(3)}</a>'
            f'<p class="{self.price_class}">{self._money(0.3, 3)}</p>{button}</li>'
            for n in range(count)
        )
        return f"<ul>{''.join(cards)}</ul>"

    def _money(self, least: float, most: float) -> str:
        amount = (self.price * Decimal(self.chance.uniform(least, most))).quantize(self.step)
        return format_currency(amount, self.currency, locale=self.locale)

    def _maybe(self, share: float, html: str) -> str:
        return html if self.chance.random() < share else ""

    def _words(self, count: int) -> str:
        """The models read no words but those above, so the rest are made up."""
        return " ".join(
            "".join(self.chance.choices("aeioulmnrst", k=self.chance.randint(3, 8))) for _ in range(count)
        )

    def _prose(self, count: int) -> str:
        return "".join(f"<p>{self._words(self.chance.randint(8, 60))}.</p>" for _ in range(count))
