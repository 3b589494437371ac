import shutil
from contextlib import ExitStack, closing

import pytest

from browsing import LAPTOP, Command, chromium


@pytest.fixture(scope="module")
def browser(lacking):
    if not shutil.which("chromium"):
        lacking("This needs a browser. Run: sudo apt install chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        yield lambda *words, env=None: stack.enter_context(closing(Command(words, tmp_path, env)))


@pytest.fixture
def visit(browser):
    errors = []

    def open_page(command, size=LAPTOP):
        page = stack.enter_context(browser.new_context(**size)).new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda r: r.url.startswith(command.url) or errors.append(r.url))
        page.goto(command.url)
        page.wait_for_selector("section")
        return page

    with ExitStack() as stack:
        yield open_page
    assert errors == []
