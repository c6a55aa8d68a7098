"""Moves, turns and scores in words. The text may hold users' names, which are not sanitized."""

import contextlib
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from potion_ai.errors import IllegalMoveError
from potion_ai.moves import TRACK_LETTERS, Move
from potion_ai.notation import packing
from potion_ai.notation.positions import Layout, Seat
from potion_ai.position import Position
from potion_ai.rules.cards import COLOUR_OF_LETTER, COLOURS
from potion_ai.rules.descriptions import bonus_of
from potion_ai.rules.descriptions import describe_rules as describe_rules
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted, listed

_SCORE_PARTS = {"potions": "brewed", "whites": "cauldron", "hand": "hand", "markers": "markers"}
_EMPTY_SEAT = Seat("", (), (), 0)


class Turn(NamedTuple):
    before: Position
    moves: list[Move]


def split_turns(start: Position, moves: Iterable[Move]) -> list[Turn]:
    """A game's moves, turn by turn. The last turn may be unfinished."""
    turns: list[Turn] = []
    for move in moves:
        if not turns or turns[-1].moves[-1].kind == "end":
            turns.append(Turn(start, []))
        turns[-1].moves.append(move)
        start = start.after(move)
    return turns


def describe_move(before: Position, move: Move) -> str:
    """Such as "took 2 red (a1 c3) and exploded 2 blue", to follow a player's name."""
    if move.spots:
        taken = f"took {marbles_at(before, move)} ({' '.join(map(str, move.spots))})"
        exploded = exploded_by(before, move)
        return f"{taken} and exploded {exploded}" if exploded else taken
    if move.card:
        return f"brewed {card_name(before, move.card)} ({card_worth(before, move.card)})"
    return "ended the turn" + _describe_draws(before, move)


def describe_turn(before: Position, moves: Sequence[Move], name: str) -> str:
    """A sentence for the moves of one turn, which began at `before`."""
    actions, potions, draws = [], [], ""
    for move in moves:
        if move.kind == "end":
            draws = _describe_draws(before, move)
            break
        if move.card:
            potions.append(
                f"{card_name(before, move.card)} (+{before.rules.card(move.card).points})"
            )
        else:
            actions.append(describe_move(before, move))
        before = before.after(move)
    actions += [f"brewed {listed(potions)}"] if potions else []
    return f"{name} {', then '.join(actions) or 'brewed nothing'}{draws}."


def describe_line(position: Position, line: Sequence[Move]) -> str:
    """A planned turn and its reply, such as `Take 2 red and brew Sun Tonic. Reply: take 2 blue.`"""
    turns: list[list[str]] = [[]]
    with contextlib.suppress(IllegalMoveError):  # an `end` needs a draw, or a bot's line is wrong
        for move in line:
            steps = turns[-1]
            if move.kind == "end":
                steps += [] if steps else ["end the turn"]
                turns.append([])
            before, position = position, position.after(move)
            steps += [f"take {marbles_at(before, move)}"] if move.spots else []
            steps += [f"explode {it}"] if (it := exploded_by(before, move)) else []
            steps += [f"brew {card_name(before, move.card)}"] if move.card else []
            if position.is_over:
                steps.append("win" if before.mover in position.winners() else "lose")
    own, reply, *_ = *map(listed, turns), ""
    sentence = f"{own[0].upper()}{own[1:]}." if own else ""
    return f"{sentence} Reply: {reply}." if reply else sentence


def describe_result(names: Sequence[str], winners: Sequence[int]) -> str:
    if len(winners) == 1:
        name = names[winners[0]]
        return f"{name} {'win' if name == 'You' else 'wins'}"
    return f"{listed(names[seat] for seat in winners)} share the win"


def outcome_for(end: Position, seat: int) -> str:
    """How a finished game ended for one seat: "a win", "a shared win" or "a loss"."""
    winners = end.winners()
    return "a loss" if seat not in winners else "a win" if len(winners) == 1 else "a shared win"


def describe_bonuses(rules: Rules, names: Sequence[str]) -> str:
    """A sentence that lists the seat bonuses. Empty if there are none."""
    bonuses = ((bonus_of(rules, seat), name) for seat, name in enumerate(names))
    given = [f"{bonus} for {name}" for bonus, name in bonuses if bonus]
    return f"Seat bonus: {'; '.join(given)}." if given else ""


def deck_warning(position: Position) -> str:
    """A sentence when the deck is about to run out, and otherwise nothing."""
    if position.phase not in ("take", "brew"):
        return ""
    warnings = {
        0: "The deck runs out with this turn: the final round follows.",
        1: "One more brew from the market empties the deck and starts the final round.",
        2: "Two more brews from the market empty the deck and start the final round.",
    }
    left = len(position.deck) - position.draws_due()[1]
    return warnings.get(left, "") if position.rules.market_size or not left else ""


def marbles_at(position: Position, take: Move) -> str:
    return count_marbles("".join(position.tracks[track][place] for track, place in take.spots))


def exploded_by(position: Position, take: Move) -> str:
    spots = (spot for pair in position.explosions(take) for spot in pair)
    letters = "".join(position.tracks[track][place] for track, place in spots)
    return count_marbles(letters) if len(set(letters)) <= 3 else f"{len(letters)} marbles"


def count_marbles(letters: str) -> str:
    return listed(f"{letters.count(c)} {COLOUR_OF_LETTER[c]}" for c in dict.fromkeys(letters))


def card_name(position: Position, card: int) -> str:
    return position.rules.card(card).name or f"card {card}"


def card_worth(position: Position, number: int) -> str:
    card = position.rules.card(number)
    whites = f", {counted(card.stars, 'white')}" if card.stars else ""
    return counted(card.points, "point") + whites


def card_needs(position: Position, number: int) -> str:
    needs = zip(COLOURS, position.rules.card(number).needs, strict=True)
    return listed(f"{need} {colour}" for colour, need in needs if need)


def _describe_draws(before: Position, end: Move) -> str:
    text = ""
    if end.drawn_marbles:
        pairs = zip(TRACK_LETTERS, before.tracks, before.after(end).tracks, strict=False)
        tracks = [letter for letter, old, new in pairs if new and not old]
        text += f"; track{'s' if len(tracks) > 1 else ''} {listed(tracks)} refilled"
    if end.drawn_cards:
        text += f"; the market got {listed(card_name(before, card) for card in end.drawn_cards)}"
    return text


def score_parts(position: Position) -> dict[str, list[int]]:
    """The points from each part of the score, by seat.

    The engine scores a seat that holds only that part, so the scoring rule is not repeated here.
    """

    def scores_with_only(field: str | None) -> list[int]:
        seats = tuple(
            _EMPTY_SEAT._replace(**{field: getattr(seat, field)} if field else {})
            for seat in position.seats
        )
        layout = Layout(position.tracks, (), seats, 0, "over", 0)
        return Position(packing.pack_state(layout, position.rules), position.rules).scores()

    start = scores_with_only(None)
    parts = {
        part: list(map(operator.sub, scores_with_only(field), start))
        for part, field in _SCORE_PARTS.items()
    }
    return parts | {"start": start}
