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
        "|Well, this is not what anyone was hoping for",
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
        "Access denied|Are you human?|One moment|Verify yourself|访问验证|Forbidden",
        "Please verify that you are not a robot.|Automated requests from your network were blocked."
        "|Access to this page is denied.|Try again later.|Cookies have to be on.|Sorry about that.",
        "Verify|Go",
    ),
    _Kind(
        "ok",
        "Regulator fines shop over cookies|Bank's website down for six hours|Missing walker not found after search"
        "|Bridge shut for maintenance on Monday"
        "|Why links end in a page not found error|Pier shut|停水通知|New library opens"
        "|Council accepts budget|Robot joins the sorting office"
        "|How to change your password|电网线路维护停电通知|Oat cookies",
        "The regulator said that the shop had set advertising cookies without consent."
        "|Customers saw an error page and were told to try again later, the bank said."
        "|The road will be temporarily shut for maintenance, and the council is sorry for the trouble."
        "|The search went on all night, but the boat was not found.|Members agreed to the plan with their partners."
        "|You can find the form on our home page.|Please log in to the portal to book a place."
        "|The old line no longer exists."
        "|因线路维护，城东片区明日停电，给您带来不便，敬请谅解。|A technical problem held up the work.",
    ),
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
        kind = chance.choice(_KINDS + _KINDS[-1:] * 3)
        headings = kind.headings.split("|")
        heading = chance.choice(headings + headings[:1] * 2 * (kind.status != "ok"))
        own = heading.lower().replace(" ", "-") if kind.status == "ok" else "harbour-board-meets"
        url = "https://gazette.example/town/" + chance.choice((own, str(number), f"{number}.html"))
        yield {"url": url, "fold": number % len(FOLDS), "status": kind.status}, _page(chance, kind, heading)


def _page(chance: Random, kind: _Kind, heading: str) -> str:
    def maybe(share: float, html: str) -> str:
        return html if chance.random() < share else ""

    sentences, is_content = kind.sentences.split("|"), kind.status == "ok"
    if is_content:
        told = chance.sample(sentences, chance.randint(1, 2)) + chance.sample(
            _FILLER.split("|"), chance.randint(0, 6)
        )
    else:
        told = chance.sample(sentences[:3], chance.randint(1, 2)) + chance.sample(
            sentences[3:], chance.randint(0, 3)
        )
        if heading == kind.headings.partition("|")[0] and chance.random() < 0.6:
            told = chance.sample(sentences[3:], 2)  # the heading has said it all
        told.append(maybe(0.3, f"Reference {chance.randrange(10 ** chance.randint(2, 10))}."))
        told += [
            maybe(
                0.3, "That is all that can be said of it here for the time being, and thanks for calling by."
            )
        ]
    buttons = chance.sample(kind.buttons.split("|"), chance.randint(0, 2)) if kind.buttons else []
    form = maybe(0.8 * ("Log in" in kind.buttons), '<input name="user"><input type="password">')
    form += "".join(f"<button>{label}</button>" for label in buttons)
    date = maybe(0.65 if is_content else 0.02, f"<p>{chance.randint(1, 28)} March 2025</p>")
    markup = maybe(
        0.4 if is_content else 0.04, '<meta property="article:published_time" content="2025-03-01">'
    )
    menu = "".join(f'<li><a href="/{n}/">Section {n}</a></li>' for n in range(chance.choice((0, 5, 25))))
    banner = "<div><p>We use cookies for advertising.</p><button>Accept all</button></div>"
    login = '<form><input type="password"><button>Log in</button></form>'
    title = heading if is_content or chance.random() < 0.7 else "Gazette"
    return (
        f"<title>{title} | Gazette</title>{markup}<nav><ul>{menu}</ul></nav><main><div>"
        f"{maybe(0.92, f'<h1>{heading}</h1>')}"
        f"{date}{''.join(f'<p>{text}</p>' for text in told)}{form}</div></main>{maybe(0.08, login)}"
        f"{maybe(0.6, '<footer>© Gazette</footer>')}{maybe(0.25, banner)}"
    )
