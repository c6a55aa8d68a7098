"""A screen as an SVG picture that looks the same in any browser, and fetches no font.

Textual's own export sets blocks and frames as text, which leaves seams in every marble.
"""

import re
from collections.abc import Iterator
from html import escape

from rich.cells import cell_len
from rich.style import Style
from textual.app import App

WIDE, TALL, MARGIN = 9, 19, 12
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"

# Left, top, width and height, in eighths of a cell.
BLOCKS = {block: (0, 8 - n, 8, n) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)}
BLOCKS |= {block: (0, 0, n, 8) for n, block in enumerate("▏▎▍▌▋▊▉", 1)}
BLOCKS |= {"▀": (0, 0, 8, 4), "▐": (4, 0, 4, 8), "▔": (0, 0, 8, 1)}

_LEFT, _RIGHT = f"0 {TALL / 2}", f"{WIDE} {TALL / 2}"
_TOP, _BOTTOM, _MIDDLE = f"{WIDE / 2} 0", f"{WIDE / 2} {TALL}", f"{WIDE / 2} {TALL / 2}"
FRAMES = {
    "│": f"M{_TOP}L{_BOTTOM}",
    "╭": f"M{_RIGHT}Q{_MIDDLE} {_BOTTOM}",
    "╮": f"M{_LEFT}Q{_MIDDLE} {_BOTTOM}",
    "╰": f"M{_RIGHT}Q{_MIDDLE} {_TOP}",
    "╯": f"M{_LEFT}Q{_MIDDLE} {_TOP}",
}
_PIECES = re.compile(r"[!-~]+(?: [!-~]+)*|─+| +|.")


def picture_of(app: App[None]) -> str:
    paper = app.current_theme.background
    usual = Style(color=app.current_theme.foreground, bgcolor=paper)
    width, height = app.size.width * WIDE + 2 * MARGIN, app.size.height * TALL + 2 * MARGIN
    fills, marks = [], []
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = MARGIN, MARGIN + row * TALL
        for text, style, _ in strip.simplify():
            style = usual + style
            ink, behind = (colour.get_truecolor().hex for colour in (style.color, style.bgcolor))
            if style.reverse:
                ink, behind = behind, ink
            if behind != paper:
                fills.append(_rectangle(x, y, cell_len(text) * WIDE, TALL, behind))
            for piece in _PIECES.findall(text):
                marks += _draw(piece, x, y, ink, is_bold=bool(style.bold))
                x += cell_len(piece) * WIDE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'font-family="{FONTS}" font-size="15">\n'
        f'<rect width="{width}" height="{height}" rx="10" fill="{paper}"/>\n'
        f"{''.join(fills)}\n{''.join(marks)}\n</svg>\n"
    )


def _draw(piece: str, x: int, y: int, ink: str, *, is_bold: bool) -> Iterator[str]:
    width = cell_len(piece) * WIDE
    if piece in BLOCKS:
        left, top, across, down = (eighths / 8 for eighths in BLOCKS[piece])
        yield _rectangle(x + left * WIDE, y + top * TALL, across * WIDE, down * TALL, ink)
    elif piece in FRAMES or piece[0] == "─":
        path = FRAMES.get(piece, f"M{_LEFT}h{width}")
        yield f'<path transform="translate({x} {y})" d="{path}" fill="none" stroke="{ink}"/>'
    elif piece.strip():
        look = ' font-weight="bold"' * is_bold + f' textLength="{width}"' * (len(piece) > 1)
        yield f'<text x="{x}" y="{y + 14.5}" fill="{ink}"{look}>{escape(piece)}</text>'


def _rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
    shape = f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"
    return f'<path d="{shape}" fill="{fill}" shape-rendering="crispEdges"/>'
