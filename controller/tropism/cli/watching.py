"""What the verbs with a page share."""

from __future__ import annotations

import re
import sys
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

import click

from tropism.cli import options

if TYPE_CHECKING:
    from collections.abc import Iterator
    from contextlib import AbstractContextManager

    from tropism.web.page import Page
    from tropism.web.viewer import Viewer

Address = tuple[str, int]
LOOPBACK = "127.0.0.1"


def _parse_address(_: click.Context, __: click.Parameter, text: str | None) -> Address | None:
    if text is None:
        return None
    parts = re.fullmatch(r"(?:(?![0-9]+$)([a-zA-Z0-9.-]{1,63}))?:?([0-9]{1,5})?", text.strip())
    if not parts or int(parts[2] or 0) > 65535:
        raise click.BadParameter("give a host, a port or both, such as 0.0.0.0:8000.")
    return parts[1] or LOOPBACK, int(parts[2] or 0)


listen_option = click.option(
    "--listen",
    metavar="HOST:PORT",
    callback=_parse_address,
    help="Where to serve the page. 0.0.0.0 lets in a phone on the same network. "
    "[default: this computer only, on any free port]",
)
watch_options = options.together(
    click.option("--watch", is_flag=True, help="Show it live, on a page in your browser."),
    listen_option,
)


@contextmanager
def open_page(listen: Address | None, as_json: bool) -> Iterator[Page]:
    from tropism.web.page import Page

    page = Page(*listen or (LOOPBACK, 0))
    try:
        with page:
            click.echo(f"It starts when you open this page: {page.url}", err=as_json)
            yield page
    finally:
        for note in page.notes:
            click.echo(note, err=True)


def page_if(
    watch: bool, listen: Address | None, as_json: bool
) -> AbstractContextManager[Page | None]:
    return open_page(listen, as_json) if watch or listen else nullcontext()


def again(
    page: Page | None, verdict: str, button: str | None, viewer: Viewer | None = None
) -> bool:
    """Show how it ended. At a terminal, stay for another run, or for tuning to be saved."""
    if page is None:
        return False
    button = button if sys.stdout.isatty() else None
    page.show("ending", {"text": verdict.encode(errors="replace").decode(), "again": button})
    if button or (viewer and viewer.turned and sys.stdout.isatty()):
        click.echo("To finish, close the page or press Ctrl-C.", err=True)
        with suppress(KeyboardInterrupt):
            return page.await_again(viewer.obey if viewer else None) and bool(button)
    return False
