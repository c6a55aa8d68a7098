"""Fitting a table of any house rules into the room that there is."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Region

from potion_ai import Position
from potion_ai.rules.house_rules import Rules
from tui.board.canvas import Canvas
from tui.board.cards import CardForm
from tui.board.panels import CardStyle, paint_market, paint_seat
from tui.board.tracks import SPRITES, Sprite, paint_tracks
from tui.board.view import BoardView

WIDEST = 170
NARROWEST_SEAT = 29
_FORM_MERIT = {
    CardForm.TILE: 13,
    CardForm.NAMED: 10,
    CardForm.LINE: 7,
    CardForm.CHIP: 0,
    CardForm.COUNT: -10,
}
_SPRITE_MERIT = dict(zip(SPRITES, (7, 5, 1, 0), strict=True))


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
    def merit(self) -> int:
        return _FORM_MERIT[self.style.form] + _SPRITE_MERIT[self.sprite] + 2 * self.style.is_framed


def paint(view: BoardView, width: int, height: int) -> Canvas:
    """The view in the middle of the room. If nothing fits, the canvas is taller than `height`."""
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
    """Sized by the rules and not by what is left, so that nothing jumps during a game."""
    rules = position.rules
    hand = max(rules.hand_size, *(len(seat.hand) for seat in position.seats))
    market = max(rules.market_size, len(position.market))
    return _best_plan(rules, hand, market, min(width, WIDEST), height)


@functools.lru_cache(maxsize=64)
def _best_plan(rules: Rules, hand: int, market: int, width: int, height: int) -> Arrangement:
    """The richest plan that fits, or else the one that needs the least scrolling."""
    plans = list(_plans(rules, hand, market, width)) or list(_plans(rules, hand, market, 80))
    return max(plans, key=lambda plan: (-max(0, plan.height - height), plan.merit))


def _plans(rules: Rules, hand: int, market: int, width: int) -> Iterator[Arrangement]:
    for sprite, form, is_framed in itertools.product(SPRITES, CardForm, (True, False)):
        if form is CardForm.TILE and not is_framed:
            continue  # it would be hard to tell whose cards are whose
        if form is CardForm.COUNT and width > 2 * NARROWEST_SEAT:
            continue  # it is for a board beside a move list; a player would rather scroll
        style = CardStyle(form, rules.deck, is_framed)
        stalls = style.of_market
        tracks = Region(0, 0, *sprite.panel_size(rules))
        left = tracks.right + (not is_framed)
        if stalls.columns(width - left) < 1:
            stall = Region(0, tracks.bottom, width, stalls.height(width, market, is_seat=False))
            seats = _seat_grid(rules, style, hand, 0, stall.bottom, width, 1)
            if seats and tracks.width <= width:
                yield Arrangement(sprite, style, tracks._replace(width=width), stall, seats)
            continue
        stall = Region(left, 0, width - left, stalls.height(width - left, market, is_seat=False))
        # Seats go beside the tracks, or else below them; the market is beside them or below.
        for across in (1, 2):
            if seats := _seat_grid(rules, style, hand, left, stall.bottom, width, across):
                tall = tracks._replace(height=max(tracks.height, seats[-1].bottom))
                yield Arrangement(sprite, style, tall, stall, seats)
            below = stalls.height(tracks.width, market, is_seat=False)
            seats = _seat_grid(rules, style, hand, left, 0, width, across)
            if seats and stalls.columns(tracks.width):
                tall = tracks._replace(height=max(tracks.height, seats[-1].bottom - below))
                yield Arrangement(
                    sprite, style, tall, Region(0, tall.height, tall.width, below), seats
                )
            top = max(tracks.height, stall.height)
            if seats := _seat_grid(rules, style, hand, 0, top, width, across):
                level = tracks._replace(height=top), stall._replace(height=top)
                yield Arrangement(sprite, style, *level, seats)


def _seat_grid(
    rules: Rules, style: CardStyle, hand: int, left: int, top: int, right: int, across: int
) -> tuple[Region, ...]:
    """The seats in rows of `across`; none if they would be too narrow."""
    gap = not style.is_framed
    width = (right - left + gap) // across - gap
    if width < NARROWEST_SEAT or style.columns(width) < 1:
        return ()
    height = style.height(width, hand, is_seat=True)
    places = (divmod(seat, across) for seat in range(rules.players))
    return tuple(
        Region(left + column * (width + gap), top + row * height, width, height)
        for row, column in places
    )
