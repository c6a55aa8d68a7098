"""Painting the market and the seats."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Region

from potion_ai.rules.cards import Deck
from potion_ai.support.display_text import printable
from potion_ai.wording import deck_warning
from tui.board.canvas import Canvas, Span, faded, width_of
from tui.board.cards import CardForm, card_size, paint_card
from tui.board.view import BoardView, EditTarget
from tui.common import theme
from tui.common.text import shorten, shorten_name

ONE_LINE_HEADING = 66  # from this width, a panel without a frame has the cauldron in its heading
_TIGHT_HEADING = 52  # the same limit when cards show only counts; names are shortened


class CardStyle(NamedTuple):
    """How a panel shows its cards. A panel without a frame has only a heading line."""

    form: CardForm
    deck: Deck
    is_framed: bool

    @property
    def of_market(self) -> "CardStyle":
        """The market's style. The market is wide enough to always show more than counts."""
        return self._replace(form=CardForm.CHIP) if self.form is CardForm.COUNT else self

    def columns(self, width: int) -> int:
        gap = self.form is not CardForm.TILE
        return (width - 3 * self.is_framed + gap) // (card_size(self.form, self.deck)[0] + gap)

    def height(self, width: int, cards: int, *, is_seat: bool) -> int:
        rows = math.ceil(cards / max(1, self.columns(width))) * card_size(self.form, self.deck)[1]
        return 1 + self.is_framed + rows + (is_seat and self.has_cauldron_row(width))

    def has_cauldron_row(self, width: int) -> bool:
        return self.is_framed or width < (
            _TIGHT_HEADING if self.form is CardForm.COUNT else ONE_LINE_HEADING
        )


def paint_market(canvas: Canvas, area: Region, view: BoardView, style: CardStyle) -> None:
    position, style = view.position, style.of_market
    _paint_edge(canvas, area, style, theme.LINE)
    end = canvas.put(area.x + 2, area.y, Span(" Market ", theme.MUTED, True))
    if style.form is CardForm.CHIP and area.width >= 33:
        canvas.put(end, area.y, Span("○ missing ", theme.MUTED))
    canvas.edit_targets[EditTarget("market")] = area
    deck = Span(f" Deck {len(position.deck)} ", theme.MUTED)
    if deck_warning(position):
        deck = Span(f" Deck {len(position.deck)}! ", theme.WARNING, True)
    canvas.put_right(area.right - 2, area.y, deck)
    _paint_cards(canvas, area, area.y + 1, view, style, position.market, view.market_seat)


def paint_seat(canvas: Canvas, area: Region, view: BoardView, style: CardStyle, seat: int) -> None:
    position = view.position
    is_highlighted = seat in position.winners() if position.is_over else seat == position.mover
    _paint_edge(canvas, area, style, theme.PRIMARY if is_highlighted else theme.LINE)
    score, cauldron = _potions_and_score(view, seat), _cauldron(view, seat)
    canvas.put_right(area.right - 2, area.y, *score)
    room, top = area.width - width_of(score) - 5, area.y + 1
    if style.has_cauldron_row(area.width):
        label = [Span("Cauldron ", theme.MUTED)] if area.width >= width_of(cauldron) + 13 else []
        end = canvas.put(area.x + 1 + style.is_framed, top, *label, *cauldron)
        _add_edit_targets(canvas, end, top, cauldron, seat)
        markers = Span(f"✸{position.seats[seat].markers}", theme.MUTED)
        if position.rules.marker_points and end + width_of([markers]) <= area.right - 2:
            canvas.put_right(area.right - 2, top, markers)
        top += 1
    else:
        room = min(room - width_of(cauldron) - 1, 18)
        end = canvas.put(area.x + 2 + room, area.y, Span(" "), *cauldron)
        _add_edit_targets(canvas, end, area.y, cauldron, seat)
    canvas.edit_targets[EditTarget("seat", seat)] = area
    sign = ("♛ " if position.is_over else "▶ ") if is_highlighted else ""
    name = shorten_name(sign + printable(view.names[seat]), room - 2)
    canvas.put(
        area.x + 2, area.y, Span(f" {name} ", theme.PRIMARY if is_highlighted else theme.TEXT, True)
    )
    _paint_cards(canvas, area, top, view, style, position.seats[seat].hand, seat)
    if style.is_framed:
        _paint_potions(canvas, area, view, seat)


def _add_edit_targets(canvas: Canvas, end: int, y: int, cauldron: list[Span], seat: int) -> None:
    for colour, chip in enumerate(cauldron[:-1]):
        left = end - width_of(cauldron[colour:])
        canvas.edit_targets[EditTarget("marble", seat, colour)] = Region(left, y, len(chip.text), 1)


def _paint_edge(canvas: Canvas, area: Region, style: CardStyle, colour: str) -> None:
    if style.is_framed:
        canvas.frame(area, colour)
    else:
        canvas.put(area.x, area.y, Span("─" * area.width, colour))


def _paint_cards(
    canvas: Canvas,
    area: Region,
    y: int,
    view: BoardView,
    style: CardStyle,
    cards: Sequence[int],
    seat: int,
) -> None:
    columns = max(1, style.columns(area.width))
    width, height = card_size(style.form, style.deck)
    is_tile = style.form is CardForm.TILE
    step = min((area.width - 3 * style.is_framed + (not is_tile)) // columns, width + 12)
    left = area.x + style.is_framed + (is_tile and step * columns <= area.width - 4)
    for index, number in enumerate(cards):
        row, column = divmod(index, columns)
        cell = Region(left + column * step, y + row * height, step - (not is_tile), height)
        paint_card(canvas, cell, view, style.form, number, seat)


def _is_about_to_end(view: BoardView, seat: int) -> bool:
    position = view.position
    brewed = len(position.seats[seat].brewed)
    return not position.is_over and 0 < brewed == position.rules.potions_to_end - 1


def _potions_and_score(view: BoardView, seat: int) -> list[Span]:
    position = view.position
    brewed, goal = len(position.seats[seat].brewed), position.rules.potions_to_end
    potions = "◆" * brewed + "◇" * (goal - brewed) if goal <= 5 else f"◆{brewed}/{goal}"
    is_close = _is_about_to_end(view, seat)
    return [
        Span(
            f" {potions}{'!' if is_close else ''} ",
            theme.WARNING if is_close else theme.PRIMARY,
            True,
        ),
        Span(f"{position.scores()[seat]} pts ".replace("-", "−"), theme.ACCENT, True),
    ]


def _cauldron(view: BoardView, seat: int) -> list[Span]:
    held = view.position.seats[seat].cauldron
    line = []
    for letter, colour in theme.MARBLES.items():
        count = held.count(letter)
        chip = Span(f"{letter}{count}".center(4), theme.BACKGROUND, True, colour)
        line.append(chip if count else Span(f" {letter}· ", faded(colour, 0.45)))
    return [*line, Span(" ")]


def _paint_potions(canvas: Canvas, area: Region, view: BoardView, seat: int) -> None:
    position = view.position
    room = area.width - 6
    if _is_about_to_end(view, seat):
        warning = Span(f" {shorten('next potion ends the game', room)} ", theme.WARNING)
        canvas.put_right(area.right - 2, area.bottom - 1, warning)
        room -= width_of([warning]) + 1
    cards = position.seats[seat].brewed
    names = [printable(position.rules.card(card).name) or f"Card {card}" for card in cards]
    if names and room > 8:
        text = shorten("◆ " + ", ".join(names), room)
        canvas.put(area.x + 2, area.bottom - 1, Span(f" {text} ", theme.MUTED))
