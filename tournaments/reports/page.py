"""A report as one HTML file that needs no network, no script and no other file."""

import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from potion_ai.text import printable
from tournaments.reports.blocks import Block
from tournaments.reports.plots import COLOURS, draw, legend_of
from tournaments.reports.text import write_file


class Report(NamedTuple):
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""

    def write(self, path: Path) -> Path:
        return write_page(path, self.title, self.blocks, self.subtitle)


def render_page(title: str, blocks: Iterable[Block], subtitle: str = "") -> str:
    kinds = [(type(block).__name__, block) for block in blocks]
    return _template().render(title=title, subtitle=subtitle, blocks=kinds)


def write_page(
    path: str | os.PathLike[str], title: str, blocks: Iterable[Block], subtitle: str = ""
) -> Path:
    return write_file(path, render_page(title, blocks, subtitle))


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
