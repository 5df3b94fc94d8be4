"""Finds a browser."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

from .job import NoBrowser

if TYPE_CHECKING:
    from scrapy.settings import Settings

_ON_PATH = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_ADVICE = (
    "Pages that need a browser are marked needs_rendering. To get one, run `playwright install chromium`, "
    "put Chrome, Chromium or Edge on the PATH, or set AUTOEXTRACT_BROWSER."
)
_DISABLED_FEATURES = (
    # A full Chromium starts processes for these with every context, which doubles the cost of a render.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,SpareRendererForSitePerProcess,"
    # With these, a tab would get a new frame or process for every page.
    "RenderDocument,ProactivelySwapBrowsingInstance,"
    # The flag replaces Playwright's own, so it repeats what that switches off.
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,ThirdPartyStoragePartitioning,"
    "msEdgeUpdateLaunchServicesPreferredVersion,msForceBrowserSignIn"
)
_CHROMIUM_ARGUMENTS = (
    f"--disable-features={_DISABLED_FEATURES}",
    # Neither QUIC nor WebRTC's UDP goes through a proxy.
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Each context has its own proxy. This one leads nowhere, and blocks the browser's own background requests.
_NO_OTHER_TRAFFIC = ("--proxy-server=nowhere.invalid", "--host-resolver-rules=MAP nowhere.invalid ~NOTFOUND")


class FindingProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Launches the browser that was named, else Playwright's own, else one on the PATH."""

    async def launch_browser(self) -> Any:
        options = self.config.launch_options
        named = (
            self.config.cdp_url or self.config.connect_url or {"executable_path", "channel"} & set(options)
        )
        try:
            return await super().launch_browser()
        except Error as error:
            found = next(filter(None, map(shutil.which, _ON_PATH)), None)
            if named or not found or self.config.browser_type_name != "chromium":
                raise NoBrowser(f"No browser could be started ({first_line(error)}). {_ADVICE}") from None
        options["executable_path"] = found
        return await self.launch_browser()


def playwright_settings(user_settings: Settings, browser: str | None) -> Settings:
    """Return the settings for our own scrapy-playwright handler: the user's, where they do no harm."""
    settings = user_settings.copy()
    settings.frozen = False
    options = {"handle_sigint": False, **settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")}
    if settings.get("PLAYWRIGHT_BROWSER_TYPE", "chromium") == "chromium":
        closed = () if has_own_proxy(settings) else _NO_OTHER_TRAFFIC
        options["args"] = [*_CHROMIUM_ARGUMENTS, *closed, *options.get("args", ())]
    changes: dict[str, Any] = {"PLAYWRIGHT_CONTEXTS": None, "PLAYWRIGHT_RESTART_DISCONNECTED_BROWSER": True}
    if browser and "://" in browser:
        changes["PLAYWRIGHT_CDP_URL"] = browser
    elif browser:
        options["executable_path"] = shutil.which(browser) or os.path.expanduser(browser)
    remote = changes.get("PLAYWRIGHT_CDP_URL") or is_remote(settings)
    changes["PLAYWRIGHT_LAUNCH_OPTIONS"] = {} if remote else options
    for name, value in changes.items():
        settings.set(name, value, 1000)
    # By default every Scrapy header would go to any frame's or redirect's host.
    settings.setdefault("PLAYWRIGHT_PROCESS_REQUEST_HEADERS", None)
    settings.setdefault("PLAYWRIGHT_BROWSER_PROVIDER", FindingProvider)
    return settings


def has_own_proxy(user_settings: Settings) -> bool:
    options = user_settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    return "proxy" in options or any(argument.startswith("--proxy") for argument in options.get("args", ()))


def is_remote(settings: Settings) -> bool:
    return bool(settings["PLAYWRIGHT_CDP_URL"] or settings["PLAYWRIGHT_CONNECT_URL"])


def is_own_and_headless(settings: Settings) -> bool:
    return not is_remote(settings) and bool(
        settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS").get("headless", True)
    )


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
