"""Painting cards, each with the marbles that its player still needs."""

import functools
from enum import Enum
from typing import NamedTuple

from textual.geometry import Region

from potion_ai.rules.cards import LETTERS, Card, Deck, needs_as_letters
from potion_ai.support.display_text import printable
from tui.board.canvas import Canvas, Span, faded, width_of
from tui.board.view import BoardView
from tui.common import theme
from tui.common.text import shorten

MAX_DOTS = 5


class CardForm(Enum):
    """How much room a card gets, from most to least."""

    TILE = "a box"
    NAMED = "a line with its name"
    LINE = "a line"
    CHIP = "only what is missing"
    COUNT = "only how many marbles are missing"


class _CardState(NamedTuple):
    number: int
    card: Card
    missing: str
    shortfall: int  # how many marbles are missing after whites are used
    is_ready: bool
    pointer: str
    threat: Span


@functools.cache
def card_size(form: CardForm, deck: Deck) -> tuple[int, int]:
    """The width and height that fit any card of the deck."""
    needs = [_needs(card, "") for card in deck]
    worth = max(width_of(_points_and_stars(card)) for card in deck)
    if form is CardForm.TILE:
        widest = max(width_of(_joined(group[i : i + 2])) for group in needs for i in (0, 2, 4))
        return max(17, widest + 4), 3 + (max(map(len, needs)) + 1) // 2
    if form is CardForm.COUNT:
        return 7, 1
    if form is CardForm.CHIP:
        return 5 + max(
            width_of(_missing_counts(needs_as_letters(card))) for card in deck
        ) + worth, 1
    line = 8 + max(width_of(_joined(group)) for group in needs) + worth
    return line + (13 if form is CardForm.NAMED else 0), 1


def paint_card(
    canvas: Canvas, area: Region, view: BoardView, form: CardForm, number: int, seat: int
) -> None:
    """Paint a card, marked with what `seat` holds and lacks to pay for it."""
    position = view.position
    missing = position.missing(number, seat)
    shortfall = max(0, len(missing) - position.seats[seat].whites)
    is_closed = position.is_over or (position.phase == "final" and number in position.market)
    is_suggested = view.suggested is not None and view.suggested.card == number
    is_new = any(number in move.drawn_cards for move in view.last)
    pointer = "▶" if view.cursor == number else "!" if is_suggested else "+" if is_new else " "
    if view.played and view.played.card == number:
        pointer = "×"
    card = position.rules.card(number)
    is_ready, threat = not shortfall and not is_closed, _threat(view, number)
    state = _CardState(number, card, missing, shortfall, is_ready, pointer, threat)
    if form is CardForm.TILE:
        _paint_tile(canvas, area, state)
    else:
        _paint_line(canvas, area, state, form)
    canvas.targets[number] = area


def _paint_tile(canvas: Canvas, area: Region, state: _CardState) -> None:
    if state.pointer == "▶":
        canvas.frame(area, theme.ACCENT, "┏━┓┃┗┛")
    else:
        canvas.frame(area, theme.GOOD if state.is_ready else theme.LINE)
    canvas.put(
        area.x + 1, area.y, _pointer(state), Span(str(state.number), theme.MUTED), state.threat
    )
    canvas.put_right(area.right - 1, area.y, Span(" "), *_points_and_stars(state.card), Span(" "))
    canvas.put(area.x + 2, area.y + 1, _name(state, area.width - 4)._replace(bold=True))
    needs = _needs(state.card, state.missing)
    for y, first in enumerate(range(0, len(needs), 2), area.y + 2):
        canvas.put(area.x + 2, y, *_joined(needs[first : first + 2]))
    if state.is_ready:
        canvas.put_right(area.right - 1, area.bottom - 1, Span(" ✓ ready ", theme.GOOD, True))
    elif state.shortfall:
        canvas.put_right(
            area.right - 1, area.bottom - 1, Span(f" {state.shortfall} more ", theme.MUTED)
        )


def _paint_line(canvas: Canvas, area: Region, state: _CardState, form: CardForm) -> None:
    colour = theme.GOOD if state.is_ready else theme.MUTED
    line = [_pointer(state), Span(f"{state.number:>2}", colour, state.is_ready), state.threat]
    worth = _points_and_stars(state.card)
    if form is CardForm.COUNT:
        line, worth = (
            [*line, Span(_status(state), theme.GOOD if state.is_ready else theme.TEXT)],
            [],
        )
    elif form is CardForm.CHIP:
        line += (
            [Span("✓ ready", theme.GOOD, True)]
            if state.is_ready
            else _missing_counts(state.missing)
        )
    else:
        worth = [*worth, Span(" " * (3 - width_of(worth))), Span(f"{_status(state):>3}", colour)]
        needs = _joined(_needs(state.card, state.missing))
        if form is CardForm.NAMED:
            room = min(max(13, area.width - 32), 20, area.width - 5 - width_of(needs + worth))
            name = _name(state, room)
            line += [name, Span(" " * (room + 1 - width_of([name])))]
        line += needs
    line += [Span(" " * (area.width - width_of(line + worth))), *worth]
    background = theme.PANEL if state.pointer == "▶" else theme.BACKGROUND
    canvas.put(area.x, area.y, *(span._replace(background=background) for span in line))


def _threat(view: BoardView, number: int) -> Span:
    if any(number in threat.now for threat in view.threats):
        return Span("▲", theme.WARNING)
    is_near = any(number in threat.after_take for threat in view.threats)
    return Span("△" if is_near else " ", theme.WARNING)


def _status(state: _CardState) -> str:
    return "✓" if state.is_ready else f"○{state.shortfall}" if state.shortfall else ""


def _pointer(state: _CardState) -> Span:
    return Span(state.pointer, theme.ACCENT, True)


def _name(state: _CardState, width: int) -> Span:
    name = printable(state.card.name) or f"Card {state.number}"
    return Span(shorten(name, width), theme.GOOD if state.is_ready else theme.TEXT)


def _points_and_stars(card: Card) -> list[Span]:
    stars = "★" * card.stars if card.stars <= 2 else f"★{card.stars}"
    return [Span(str(card.points), theme.ACCENT, True), Span(stars, theme.MARBLES["W"])]


def _needs(card: Card, missing: str) -> list[list[Span]]:
    """For each colour its letter, ● for a marble held and ○ for one missing."""
    groups = []
    for letter, need in zip(LETTERS, card.needs, strict=True):
        colour, missing_count = theme.MARBLES[letter], missing.count(letter)
        if need > MAX_DOTS:
            groups.append([Span(f"{letter}{need - missing_count}/{need}", colour, True)])
        elif need:
            held = Span(letter + "●" * (need - missing_count), colour, True)
            groups.append([held, Span("○" * missing_count, faded(colour, 0.2))])
    return groups


def _missing_counts(missing: str) -> list[Span]:
    letters = dict.fromkeys(missing)
    counts = [Span(f"{letter}{missing.count(letter)}", theme.MARBLES[letter]) for letter in letters]
    return [Span("○", theme.MUTED), *counts]


def _joined(groups: list[list[Span]]) -> list[Span]:
    return [span for group in groups for span in (Span(" "), *group)][1:]
