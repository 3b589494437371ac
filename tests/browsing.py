"""The real command in a terminal of its own, and its page in a real browser."""

import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()


class Command:
    def __init__(self, words, folder, env=None):
        ours, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tropism", *map(str, words)],
            cwd=folder,
            env=env,
            stdout=theirs,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
        os.close(theirs)
        self._terminal, self.output = ours, ""
        self.url = self.expect(r"(http://\S+)\s")[1]
        self.socket = self.url.replace("http", "ws") + "socket"
        self.origin = self.url.rsplit("/", 2)[0]

    def expect(self, pattern):
        with suppress(OSError):
            while not re.search(pattern, self.output):
                self.output += os.read(self._terminal, 4096).decode()
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._terminal)
