"""Writes walls and error pages, and short real pages that speak of the same things.

The models read ideas and not words, so a few languages are enough here.
"""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from .corpus import FOLDS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .corpus import Label


class _Kind(NamedTuple):
    status: str
    headings: str
    """The first says what the page is."""
    sentences: str
    """The first three say what the page is; the rest may go with them."""
    buttons: str = ""


_KINDS = (
    _Kind(
        "not_found",
        "Page not found|404|Oops|Nothing here"
        "|Sorry, we can't find that|Seite nicht gefunden|页面不存在|Error|Lost?|提示"
        "|Well, this is not what anyone was hoping for|404 Not Found|Nothing found|Error 404|Post not found",
        "The page you asked for does not exist.|We could not find that page.|This article is no longer at this address."
        "|It may have been moved or renamed.|Check the address, or use the search.|Go back to the home page."
        "|Sorry about that.|Bitte prüfen Sie die Adresse.|请返回首页。|Our latest stories are below.",
        "Search|Home page",
    ),
    _Kind(
        "blocked",
        "Something went wrong|Error|Service unavailable"
        "|Down for maintenance|We'll be back soon|Wartungsarbeiten|系统维护中|Oops"
        "|We are making the Gazette a little better",
        "A technical problem stopped this page from loading."
        "|The site is down for maintenance, and will be back shortly."
        "|An error occurred, please try again.|Please try again in a few minutes.|We are sorry for the trouble."
        "|If it goes on, write to us.|Our team has been told."
        "|Bitte versuchen Sie es später erneut.|Thank you for waiting.",
        "Reload|Home page",
    ),
    _Kind(
        "blocked",
        "Your privacy|Before you go on|Welcome|We use cookies"
        "|It is up to you|Ihre Wahl|How would you like to read?|Gazette"
        "|Two ways to enjoy the Harbour Gazette online|Thanks for visiting the Harbour Gazette",
        "We and our partners use cookies to measure visits and to show you advertising."
        "|Read on with advertising and tracking, or take a subscription with no ads."
        "|With your consent, we store data on your device and share it with partners."
        "|You can withdraw your consent at any time."
        "|See our privacy notice for more.|Some are needed for the site to work."
        "|Journalism costs money, and this is how we pay for it.|Already a subscriber? Log in.|It costs 2.99 a month.",
        "Accept all|Agree and go on|Reject|Settings|Subscribe|Alle akzeptieren|OK",
    ),
    _Kind(
        "blocked",
        "Log in|Sign in|Members only|Anmelden|登录|Welcome back|Restricted",
        "Please log in to see this page.|You must be signed in to go on.|Enter your name and password."
        "|Forgot your password?|No account yet? Make one.|It takes a minute.",
        "Log in|Go",
    ),
    _Kind(
        "blocked",
        "Access denied|Are you human?|One moment|Verify yourself|访问验证|Forbidden|Security check|Too many requests"
        "|gazette.example|Hold on|Request rejected",
        "Please verify that you are not a robot.|Automated requests from your network were blocked."
        "|We have seen unusual activity from your address.|Try again later.|Cookies have to be on.|Sorry about that."
        "|You do not have permission to access this.|This is done by itself, and is soon over."
        "|It keeps the site fast for everyone.|Complete the challenge to go on.",
        "Verify|Go",
    ),
    _Kind(
        "blocked",
        "Maintenance|Site under maintenance|Scheduled maintenance|Maintenance en cours|Sitio en mantenimiento"
        "|Технические работы|Underhåll pågår|Bakım çalışması|Technical problem|Ein Fehler ist aufgetreten",
        "Come back later.|The site is temporarily shut for maintenance.|Revenez plus tard, merci."
        "|Sorry, please try again soon.|Sorry for the wait."
        "|We are working on it.|It will not take long.|Gracias por la espera.|Попробуйте позже.",
        "Reload|OK",
    ),
    _Kind(
        "blocked",
        "A quick check|Checking your visit|Kurze Prüfung|Comprobación|Проверка|Controle|Before we let you in"
        "|We need to know that this is really you",
        "Show us that you are a human.|Demuestra que no eres un robot.|Bevestig dat u geen robot bent."
        "|A lot of traffic has come from your address in a short time, which is why this page is shown to you."
        "|Offices, schools and libraries often share one address, so it may be nothing that you did yourself."
        "|When you have ticked the box, you will be sent on to what you came for, and not be asked again today."
        "|Scripts and cookies have to be on.|Our help desk can tell you more.",
        "Continue|Verify|OK",
    ),
    _Kind(
        "ok",
        "Regulator fines shop over cookies|Bank's website down for six hours|Missing walker not found after search"
        "|Bridge shut for maintenance on Monday"
        "|Why links end in a page not found error|Pier shut|停水通知|New library opens"
        "|Council accepts budget|Robot joins the sorting office"
        "|How to change your password|电网线路维护停电通知|Oat cookies|Notice|Good morning"
        "|Tax portal gets a new look|Fehler legt Stellwerk lahm|Pupils build a robot|Pool shut for maintenance",
        "The regulator said that the shop had set advertising cookies without consent."
        "|Customers saw an error page and were told to try again later, the bank said."
        "|The road will be temporarily shut for maintenance, and the council is sorry for the trouble."
        "|The search went on all night, but the boat was not found.|Members agreed to the plan with their partners."
        "|You can find the form on our home page.|Please log in to the portal to book a place."
        "|The old line no longer exists.|The bank saw unusual activity in some accounts."
        "|因线路维护，城东片区明日停电，给您带来不便，敬请谅解。|A technical problem held up the work."
        "|Tenants log in with a password to report a leak.|An error left staff unable to log in for a day."
        "|The robot does the work of three human packers.|The judge denied the request.",
    ),
)
# Headings that need no text below them.
_TELLING_HEADINGS = (
    *("Page not found", "404", "404 Not Found", "Error 404", "Nothing found", "Seite nicht gefunden"),
    *("页面不存在", "Log in", "Sign in", "登录", "Access denied", "One moment", "Forbidden"),
    *("Security check", "Too many requests", "Request rejected", "访问验证"),
    *("Down for maintenance", "Service unavailable", "系统维护中"),
)
# Articles whose headline is that of a notice. Their date and length tell them apart.
_LIKE_NOTICES = ("Captcha", "Access denied", "Forbidden", "404", "Page not found", "Too many requests")
_SHELLS = (
    "<noscript>You need to enable JavaScript to run this app.</noscript>",
    "<noscript>Sorry, this page does not work without JavaScript. Please turn it on and reload.</noscript>",
    "<p>Loading, please wait. If the page does not load, try again later.</p>",
    "<p>正在加载页面，请稍后</p>",
)
_FILLER = (
    "The work began in spring and has cost 240,000 so far."
    "|Residents were asked for their views at a meeting in the town hall."
    "|A spokeswoman said that more would be known by Friday.|About 300 people live in the streets nearby."
    "|The board will look at the matter again in the autumn.|The ferry runs twice an hour from the north quay."
)


def generated_notices(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        chance = Random(number)
        kind = chance.choice(_KINDS + _KINDS[-1:] * 4)
        headings = kind.headings.split("|")
        heading = chance.choice(headings + headings[:1] * 2 * (kind.status != "ok"))
        if kind.status == "ok" and chance.random() < 0.15:
            heading = chance.choice(_LIKE_NOTICES)
        own = heading.lower().replace(" ", "-") if kind.status == "ok" else "harbour-board-meets"
        url = "https://gazette.example/town/" + chance.choice((own, str(number), f"{number}.html"))
        yield {"url": url, "fold": number % len(FOLDS), "status": kind.status}, _page(chance, kind, heading)


def _page(chance: Random, kind: _Kind, heading: str) -> str:
    def maybe(share: float, html: str) -> str:
        return html if chance.random() < share else ""

    sentences, is_content = kind.sentences.split("|"), kind.status == "ok"
    is_like_notice = is_content and heading in _LIKE_NOTICES
    is_quoting = is_content and chance.random() < 0.2  # a dated report may repeat what a notice said
    if is_content and chance.random() < 0.05:
        return (
            f'<title>Gazette</title>{chance.choice(_SHELLS)}<div id="app"></div><script src="/a.js"></script>'
        )
    if is_content:
        told = chance.sample(sentences, chance.randint(1, 2)) + chance.sample(
            _FILLER.split("|"), chance.randint(is_like_notice, chance.choice((2, 6)))
        )
        if is_quoting:
            told = (
                chance.sample(chance.choice(_KINDS[:-1]).sentences.split("|"), 2)
                + told[: chance.randint(0, 2)]
            )
        told.append(maybe(0.5 * is_like_notice, "Many sites now ask you to prove you are human."))
    else:
        told = chance.sample(sentences[:3], chance.randint(1, 2)) + chance.sample(
            sentences[3:], chance.randint(0, 3)
        )
        if heading == kind.headings.partition("|")[0] and chance.random() < 0.6:
            told = chance.sample(sentences[3:], 2)  # the heading has said it all
        if heading in _TELLING_HEADINGS and chance.random() < 0.3:
            told = chance.sample(sentences[3:], chance.randint(0, 1))
        told.append(maybe(0.3, f"Reference {chance.randrange(10 ** chance.randint(2, 10))}."))
        told += [
            maybe(
                0.3, "That is all that can be said of it here for the time being, and thanks for calling by."
            )
        ]
    buttons = chance.sample(kind.buttons.split("|"), chance.randint(0, 2)) if kind.buttons else []
    form = maybe(0.8 * ("Log in" in kind.buttons), '<input name="user"><input type="password">')
    form += "".join(f"<button>{label}</button>" for label in buttons)
    date = maybe(
        1 if is_like_notice or is_quoting else 0.65 if is_content else 0.01,
        f"<p>{chance.randint(1, 28)} March 2025</p>",
    )
    markup = maybe(
        0.4 if is_content else 0.02, '<meta property="article:published_time" content="2025-03-01">'
    )
    menu = "".join(f'<li><a href="/{n}/">Section {n}</a></li>' for n in range(chance.choice((0, 5, 25))))
    banner = "<div><p>We use cookies for advertising.</p><button>Accept all</button></div>"
    markup += maybe(0.03 if is_content else 0.35, '<meta name="robots" content="noindex">')
    login = '<form><input type="password"><button>Log in</button></form>'
    title = heading if is_content or chance.random() < 0.7 else "Gazette"
    if chance.random() < (0.05 if is_content else 0.2):  # as a server or a firewall writes it, with no frame
        lines = "".join(f"<p>{text}</p>" for text in told)
        return f"<title>{title}</title>{maybe(0.6, f'<h1>{heading}</h1>')}{date}{lines}{form}"
    return (
        f"<title>{title} | Gazette</title>{markup}<nav><ul>{menu}</ul></nav><main><div>"
        f"{maybe(0.92, f'<h1>{heading}</h1>')}"
        f"{date}{''.join(f'<p>{text}</p>' for text in told)}{form}</div></main>{maybe(0.08, login)}"
        f"{maybe(0.6, '<footer>© Gazette</footer>')}{maybe(0.25, banner)}"
    )


_CALLS_TO_PAY = (
    "Subscribe to continue reading.|This article is for subscribers only.|Already a subscriber? Log in."
    "|The rest of this story is part of a subscription.|Log in and read on.|Become a member to unlock this story."
    "|Lesen Sie den ganzen Artikel mit einem Abo.|Nur für Abonnenten.|Abonnez-vous pour lire la suite."
    "|Suscríbete para seguir leyendo.|订阅后继续阅读|この記事は会員限定です。|Register to keep reading."
)
_OTHER_CALLS = (
    "Subscribe to our newsletter.|Log in to leave a comment.|Subscribe|Log in|Subscribe by RSS or email."
    "|Only subscribers can comment.|Support us with a subscription.|Newsletter abonnieren|登录后发表评论"
    "|Get the full story in your inbox: subscribe to the newsletter.|Already have an account? Log in to reply."
)
# An article may itself be about logins or subscriptions.
_OWN_LAST_LINES = (
    "Tenants log in with a password to report a leak, and the office will only answer by letter."
    "|The paper has 4,000 subscribers, which is a tenth more than it had a year ago."
    "|An error left staff unable to log in for a day.|Das Abo für die Fähre kostet ab Mai 30 Euro im Monat."
    "|The club has a new subscription for families.|请各位同学登录教务系统查询成绩。"
)
_ASIDES = (
    "Continue reading|Share this|Only 2.99 a month|Cancel at any time|More from the harbour|Subscribe|Log in"
)


def generated_teasers(count: int) -> Iterator[tuple[Label, str]]:
    """Yield short articles. Some stop at a paywall, and the others end in some other offer."""
    for number in range(count):
        chance = Random(number)
        is_cut = chance.random() < 0.4
        label = {"url": f"https://gazette.example/town/{number}", "fold": number % len(FOLDS)}
        yield label | {"status": "paywalled" if is_cut else "ok"}, _teaser(chance, is_cut=is_cut)


def _teaser(chance: Random, *, is_cut: bool) -> str:
    is_silent = is_cut and chance.random() < 0.25  # a script draws the wall, so only the markup tells of it
    count = chance.randint(1, 3 if is_silent else 12)
    paragraphs = [" ".join(chance.sample(_FILLER.split("|"), 3)) for _ in range(count)]
    if chance.random() < (0.3 if is_cut else 0.02):
        paragraphs[-1] = paragraphs[-1][:-12] + "…"
    calls = chance.sample((_CALLS_TO_PAY if is_cut else _OTHER_CALLS).split("|"), chance.randint(1, 2))
    if not is_cut and chance.random() < 0.35:
        paragraphs = [*paragraphs[: chance.randint(0, 3)], chance.choice(_OWN_LAST_LINES.split("|"))]
        calls = []
    if is_cut and not is_silent and chance.random() < 0.35:  # the call is set like a paragraph
        paragraphs, calls = [*paragraphs[: chance.randint(1, 4)], calls[0]], []
    after = calls * (not is_silent) + chance.sample(_ASIDES.split("|"), chance.randint(0, 3))
    chance.shuffle(after)
    # Publishers also mark an article that they have served whole.
    share = 0.3 if is_cut or len(paragraphs) > 4 else 0
    is_declared, is_named = chance.random() < share, chance.random() < share
    is_named |= is_silent and not is_declared
    markup = (
        '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'
    )
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    box = "".join(f"<div>{line}</div>" for line in after or ["Gazette Plus"])
    return (
        f"<title>More ferries | Gazette</title>{markup * is_declared}<main><h1>More ferries</h1>"
        f'<article>{text}</article><div class="{"paywall" if is_named else "box"}">{box}</div></main>'
        "<footer>© Gazette</footer>"
    )
