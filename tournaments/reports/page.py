"""A report as one HTML file that needs no network. It has a script only if it carries games."""

import base64
import functools
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from potion_ai.records.index import Source
from potion_ai.support.display_text import printable
from potion_ai.support.files.outputs import Checksum, write_output
from tournaments.reports.blocks import Block, Board, Cell, Table
from tournaments.reports.plots import COLOURS, NARROW, draw, legend_of
from tournaments.reports.redaction import Redactor

# Recognises the reports and replays of releases that wrote no checksum.
_UNMARKED = re.compile(
    r'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="viewport".*\n'
    r"""<meta http-equiv="Content-Security-Policy"\s+content="default-src 'none';(?s:.*)"""
    r'(?:<p class="brand">Potion AI</p>(?s:.*)</main>'
    r'|<script type="application/json" id="game">(?s:.*)</script>)\n</body>\n</html>\n?'
)
PAGE = Checksum("page", _UNMARKED.fullmatch)
_TEMPLATES = Path(__file__).parent / "templates"
_SENTENCE = 7  # a row's last cell with this many spaces gets a line of its own on a phone


class Report(NamedTuple):
    """A titled list of blocks. `write` removes local paths and commands from the HTML page."""

    title: str
    blocks: Sequence[Block]
    subtitle: str = ""  # it may start with the path of `source`
    source: Source | None = None  # the games that the report covers
    names: Sequence[str] = ()  # the bots in the report, if there is no source
    game: Board | None = None  # the page is about this game, and shows it above the blocks
    back: Cell | None = None  # a link to the page that leads here

    def write(self, path: Path, force: bool = False) -> Path:
        players = self.game.record.players if self.game else ()
        public = Redactor(self.source, [*self.names, *players])
        subtitle = self.subtitle.removeprefix(str(public.path or "")).lstrip(":, ")
        title, subtitle = public.rename(self.title), public.rename(subtitle)
        blocks, game = public.blocks(self.blocks), public.rename(self.game)
        page = render_page(title, blocks, subtitle, game, self.back, public.names)
        return write_output(path, page, PAGE.objection, force)


def render_page(
    title: str,
    blocks: Sequence[Block],
    subtitle: str = "",
    game: Board | None = None,
    back: Cell | None = None,
    public_names: Mapping[str, str] | None = None,
) -> str:
    def name_of(board: Board) -> str:
        """The start of the addresses of a game's moves. The page's own game needs none."""
        is_own = game and game.record.id == board.record.id
        return "" if is_own else f"game{board.number or board.record.id}-"

    def address(cell: Cell) -> str:
        anchor = f"{name_of(cell.board)}{cell.board.move}" if cell.board else cell.link
        return quote(cell.page, errors="surrogateescape") + (f"#{anchor}" if anchor else "")

    boards = {"": [game]} if game else {}
    for board in _boards_in(blocks):
        boards.setdefault(name_of(board), []).append(board)
    page = _template().render(
        title=title,
        subtitle=subtitle,
        blocks=[(type(block).__name__, block) for block in blocks],
        is_game=game is not None,
        back=back,
        address=address,
        viewer=_viewer(boards, public_names or {}) if boards else None,
        checksum=PAGE.blank,
    )
    return PAGE.fill_in(page)


def _boards_in(blocks: Iterable[Block]) -> list[Board]:
    rows = (row for block in blocks if isinstance(block, Table) for row in block.cells())
    return [cell.board for row in rows for cell in row if cell.board]


def _viewer(boards: Mapping[str, Sequence[Board]], names: Mapping[str, str]) -> dict[str, str]:
    from tournaments.reports.replay import viewer_data  # this loads the engine

    data = json.dumps(viewer_data(boards, names), ensure_ascii=False, separators=(",", ":"))
    script = (_TEMPLATES / "replay.js").read_text(encoding="utf-8")
    return {
        "data": Markup(data.replace("<", "\\u003c")),
        "script": Markup(script),
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=lambda text: text if isinstance(text, Markup) else printable(text, lines=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["sentence"] = lambda cell: cell.text.count(" ") >= _SENTENCE
    helpers = {
        "draw": lambda plot: Markup(draw(plot) + draw(plot, NARROW)),
        "legend_of": legend_of,
        "colours": COLOURS,
    }
    return environment.get_template("page.html", globals=helpers)
