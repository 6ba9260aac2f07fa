"""The preview's page in a browser, as a test drives it."""

import io
import time

from PIL import Image
from selenium.webdriver import ActionChains

from tests.support.browser import PATIENCE, resize
from tests.support.tiny_game import edit


class Page:
    def __init__(self, browser, preview, folder=None, address="", size=(1280, 900)):
        self.browser, self.preview, self.folder = browser, preview, folder
        browser.get("about:blank")
        browser.get_log("browser")
        resize(browser, *size)
        browser.get(preview.address + address)
        self.wait(lambda: self.run("return document.documentElement.dataset.version"))

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait(self, look, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while (bool(seen := look()) if wanted is True else (seen := look())) != wanted:
            assert time.monotonic() < deadline, f"{seen!r} never became {wanted!r}"
            time.sleep(0.05)

    def texts(self, selector):
        """Of the elements that are on show."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())"
        return self.run(script + ".map((it) => it.textContent)", selector)

    def expect(self, selector, texts):
        self.wait(lambda: self.texts(selector), texts)

    def box(self, selector):
        return self.run("return document.querySelector(arguments[0])?.getBoundingClientRect().toJSON()", selector)

    def expect_color(self, selector, color):
        """On the screen, in the middle of an element."""

        def look():
            if box := self.box(selector):
                screen = Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
                return screen.getpixel((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
            return None

        self.wait(look, color)

    def click(self, selector):
        self.wait(lambda: self.box(selector))
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def save(self, name, old, new):
        """At one stroke, so that no test depends on how quickly it writes."""
        fresh = self.folder / "fresh"
        fresh.write_bytes((self.folder / name).read_bytes())
        edit(fresh, old, new)
        fresh.replace(self.folder / name)

    def fetched(self):
        return self.run("return performance.getEntriesByType('resource').map((it) => it.name)")

    def click_on_in_play(self):
        """Makes the next click of a game, as soon as there is one to make. False once the game is over."""
        wanted = ("#prompt.over", "#confirm", ".target", "#choices .move", ".playable[aria-pressed=false]")
        script = "return arguments[0].find((it) => document.querySelector(it))"
        self.wait(
            lambda: self.run("return !document.querySelector('#match[aria-busy=true]')") and self.run(script, wanted)
        )
        if (selector := self.run(script, wanted)) != wanted[0]:
            self.click(selector)
        return selector != wanted[0]
