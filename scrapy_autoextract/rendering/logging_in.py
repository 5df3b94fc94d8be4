"""Fills in a login form that only its scripts can send."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.async_api import Page

    from .job import Login

_PASSWORD = "input[type=password]:visible"
_USER = "input:is([type=text], [type=email], [type=tel], :not([type])):visible"
_ROBOT_CHECK = (
    ":is([class*=captcha i], [id*=captcha i], [name*=captcha i], iframe[src*=captcha], .cf-turnstile):visible"
)
_BUTTON = (
    "xpath=following::*[self::button[not(@type='reset')] or self::input[@type='submit' or @type='button']]"
)
_IS_BEFORE = "(fields, password) => fields.findLastIndex((one) => one.compareDocumentPosition(password) & 4)"
_CAN_SUBMIT = "(field) => Boolean(field.form?.querySelector('[type=submit], button:not([type])'))"
_ANY_TEXT = re.compile(r"\w")  # the button that shows the password has only a picture
_TIMEOUT_MS = 5000


async def fill_in(page: Page, login: Login) -> None:
    password = page.locator(_PASSWORD).first
    if not login.may_see(page.url):
        login.problem = (
            "the login is on another site, and the password goes only to the start URL's; use --cookies"
        )
    elif await page.locator(_ROBOT_CHECK).count():
        login.problem = "the login has a robot check; give the cookies of a logged-in browser with --cookies"
    elif not await password.count():
        login.problem = "the page shows no field for the password; use --cookies"
    if login.problem:
        return
    users = page.locator(_USER)
    if (place := await users.evaluate_all(_IS_BEFORE, await password.element_handle())) >= 0:
        await users.nth(place).fill(login.user, timeout=_TIMEOUT_MS)
    await password.fill(login.password, timeout=_TIMEOUT_MS)
    # From here on, a second attempt could lock the account.
    login.is_sent = True
    button = (
        password.locator(_BUTTON)
        .filter(has_text=_ANY_TEXT)
        .or_(password.locator("xpath=following::input[@type='button']"))
        .first
    )
    if await password.evaluate(_CAN_SUBMIT) or not await button.count():
        await password.press("Enter", timeout=_TIMEOUT_MS)
    else:
        await button.click(timeout=_TIMEOUT_MS)
