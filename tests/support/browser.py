"""The machine's own Chromium, driven without a window. Nothing is downloaded, and no statistics are sent."""

import os
import shutil

PATIENCE = 90
"""Seconds to wait for what takes a fraction of one on an idle machine."""

_FLAGS = (
    "--headless=new",
    # The sandbox cannot start as root or in most containers, and the only page is our own.
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def installed():
    """The paths of the browser and of its driver, or None."""
    names = ("chromium", "chromium-browser", "google-chrome")
    paths = next(filter(None, map(shutil.which, names)), None), shutil.which("chromedriver")
    return paths if all(paths) else None


def start_browser(width=1280, height=900):
    from selenium.webdriver import Chrome, ChromeOptions, ChromeService

    # With both paths given Selenium runs no manager of its own, and these forbid it the network if it ever did.
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true", no_proxy="localhost,127.0.0.1")
    options = ChromeOptions()
    options.binary_location, driver = installed()
    for flag in _FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = Chrome(options, ChromeService(driver))
    browser.set_script_timeout(PATIENCE)
    resize(browser, width, height)
    return browser


def resize(browser, width, height):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
