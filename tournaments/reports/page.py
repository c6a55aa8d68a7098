"""A report as one HTML file that needs no network, no script and no other file."""

import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from potion_ai.records.index import Source
from potion_ai.support.display_text import printable
from potion_ai.support.files.outputs import Checksum, write_output
from tournaments.reports.blocks import Block
from tournaments.reports.plots import COLOURS, draw, legend_of
from tournaments.reports.redaction import Redactor

# Recognises the reports and replays of releases that wrote no checksum.
_UNMARKED = re.compile(
    r'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="viewport".*\n'
    r"""<meta http-equiv="Content-Security-Policy"\s+content="default-src 'none';(?s:.*)"""
    r'(?:<p class="brand">Potion AI</p>(?s:.*)</main>'
    r'|<script type="application/json" id="game">(?s:.*)</script>)\n</body>\n</html>\n?'
)
PAGE = Checksum("page", _UNMARKED.fullmatch)


class Report(NamedTuple):
    """A titled list of blocks. `write` removes local paths and commands from the HTML page."""

    title: str
    blocks: Sequence[Block]
    subtitle: str = ""  # it may start with the path of `source`
    source: Source | None = None  # the games that the report covers
    names: Sequence[str] = ()  # the bots in the report, if there is no source

    def write(self, path: Path, force: bool = False) -> Path:
        public = Redactor(self.source, self.names)
        subtitle = self.subtitle.removeprefix(str(public.path or "")).lstrip(":, ")
        title, subtitle = public.rename(self.title), public.rename(subtitle)
        page = render_page(title, public.blocks(self.blocks), subtitle)
        return write_output(path, page, PAGE.objection, force)


def render_page(title: str, blocks: Iterable[Block], subtitle: str = "") -> str:
    kinds = [(type(block).__name__, block) for block in blocks]
    page = _template().render(title=title, subtitle=subtitle, blocks=kinds, checksum=PAGE.blank)
    return PAGE.fill_in(page)


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=lambda text: text if isinstance(text, Markup) else printable(text, lines=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = {"draw": lambda plot: Markup(draw(plot)), "legend_of": legend_of, "colours": COLOURS}
    return environment.get_template("page.html", globals=helpers)
