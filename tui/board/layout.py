"""Choosing a layout that fits a board of any house rules into the available space."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Region

from potion_ai import Position, Rules
from tui.board.canvas import Canvas
from tui.board.cards import CardForm
from tui.board.panels import CardStyle, paint_market, paint_seat
from tui.board.tracks import SPRITES, Sprite, paint_tracks
from tui.board.view import BoardView

MAX_WIDTH = 170
MIN_SEAT_WIDTH = 29
# Among the layouts that fit, the one with the highest sum of these scores is chosen.
_FORM_SCORE = {
    CardForm.TILE: 13,
    CardForm.NAMED: 10,
    CardForm.LINE: 7,
    CardForm.CHIP: 0,
    CardForm.COUNT: -10,
}
_SPRITE_SCORE = dict(zip(SPRITES, (7, 5, 1, 0), strict=True))


class Arrangement(NamedTuple):
    sprite: Sprite
    style: CardStyle
    tracks: Region
    market: Region
    seats: tuple[Region, ...]

    @property
    def height(self) -> int:
        return max(area.bottom for area in (self.tracks, self.market, *self.seats))

    @property
    def detail(self) -> int:
        return _FORM_SCORE[self.style.form] + _SPRITE_SCORE[self.sprite] + 2 * self.style.is_framed


def paint(view: BoardView, width: int, height: int) -> Canvas:
    """Paint the view, centred. If no layout fits, the canvas is taller than `height`."""
    plan = plan_for(view.position, width, height)
    canvas = Canvas(width, max(height, plan.height))
    right = max(area.right for area in (plan.market, *plan.seats))
    margin = max(0, width - right) // 2, (canvas.height - plan.height) // 2
    paint_tracks(canvas, plan.tracks.translate(margin), view, plan.sprite)
    paint_market(canvas, plan.market.translate(margin), view, plan.style)
    for seat, area in enumerate(plan.seats):
        paint_seat(canvas, area.translate(margin), view, plan.style, seat)
    return canvas


def plan_for(position: Position, width: int, height: int) -> Arrangement:
    """Choose the layout. It has room for full hands, so that it stays the same during a game."""
    rules = position.rules
    hand = max(rules.hand_size, *(len(seat.hand) for seat in position.seats))
    market = max(rules.market_size, len(position.market))
    return _best_plan(rules, hand, market, min(width, MAX_WIDTH), height)


@functools.lru_cache(maxsize=64)
def _best_plan(rules: Rules, hand: int, market: int, width: int, height: int) -> Arrangement:
    """The most detailed layout that fits, or else the one that needs the least scrolling."""
    plans = list(_plans(rules, hand, market, width)) or list(_plans(rules, hand, market, 80))
    return max(plans, key=lambda plan: (-max(0, plan.height - height), plan.detail))


def _plans(rules: Rules, hand: int, market: int, width: int) -> Iterator[Arrangement]:
    for sprite, form, is_framed in itertools.product(SPRITES, CardForm, (True, False)):
        if form is CardForm.TILE and not is_framed:
            continue  # tiles without a frame do not show which seat holds them
        if form is CardForm.COUNT and width > 2 * MIN_SEAT_WIDTH:
            continue  # counts are only for a narrow board beside a move list
        style = CardStyle(form, rules.deck, is_framed)
        market_style = style.of_market
        tracks = Region(0, 0, *sprite.panel_size(rules))
        left = tracks.right + (not is_framed)
        if market_style.columns(width - left) < 1:
            market_area = Region(
                0, tracks.bottom, width, market_style.height(width, market, is_seat=False)
            )
            seats = _seat_grid(rules, style, hand, 0, market_area.bottom, width, 1)
            if seats and tracks.width <= width:
                yield Arrangement(sprite, style, tracks._replace(width=width), market_area, seats)
            continue
        market_area = Region(
            left, 0, width - left, market_style.height(width - left, market, is_seat=False)
        )
        # Try three layouts: market above the seats, market below the tracks, seats below both.
        for across in (1, 2):
            if seats := _seat_grid(rules, style, hand, left, market_area.bottom, width, across):
                tall = tracks._replace(height=max(tracks.height, seats[-1].bottom))
                yield Arrangement(sprite, style, tall, market_area, seats)
            below = market_style.height(tracks.width, market, is_seat=False)
            seats = _seat_grid(rules, style, hand, left, 0, width, across)
            if seats and market_style.columns(tracks.width):
                tall = tracks._replace(height=max(tracks.height, seats[-1].bottom - below))
                yield Arrangement(
                    sprite, style, tall, Region(0, tall.height, tall.width, below), seats
                )
            top = max(tracks.height, market_area.height)
            if seats := _seat_grid(rules, style, hand, 0, top, width, across):
                aligned = tracks._replace(height=top), market_area._replace(height=top)
                yield Arrangement(sprite, style, *aligned, seats)


def _seat_grid(
    rules: Rules, style: CardStyle, hand: int, left: int, top: int, right: int, across: int
) -> tuple[Region, ...]:
    """The seats' regions in rows of `across`, or () if they would be too narrow."""
    gap = not style.is_framed
    width = (right - left + gap) // across - gap
    if width < MIN_SEAT_WIDTH or style.columns(width) < 1:
        return ()
    height = style.height(width, hand, is_seat=True)
    places = (divmod(seat, across) for seat in range(rules.players))
    return tuple(
        Region(left + column * (width + gap), top + row * height, width, height)
        for row, column in places
    )
