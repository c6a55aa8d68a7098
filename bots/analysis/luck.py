"""Luck: winning chances after a draw, minus their mean over all that could have come.

Whatever the evaluator's faults, this averages zero. A better evaluator only makes it explain more.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bots.analysis.interface import Evaluator
from potion_ai.moves import Move
from potion_ai.records.app_tags import AppTags
from potion_ai.records.record import OPENING, GameRecord
from potion_ai.rules.cards import WHITE
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

if TYPE_CHECKING:
    from potion_ai.position import Position

BySeat = tuple[float, ...]

_DEALS_AVERAGED = 2000


def draw_luck(before: "Position", move: Move, evaluator: Evaluator) -> BySeat | None:
    """What each seat gained by the draw of this move; None if it drew nothing."""
    if not move.drawn_marbles and not move.drawn_cards:
        return None
    return _gain(evaluator.chances(before.after(move)), evaluator.chances_before_draw(before))


def deal_luck(start: "Position", evaluator: Evaluator, par: BySeat) -> BySeat:
    """What each seat gained by the set-up, against `par`; nothing for a start in mid-game."""
    return _gain(evaluator.quick_chances(start), par) if is_fresh(start) else (0.0,) * len(par)


def was_dealt(record: GameRecord) -> bool:
    """False if somebody chose its start, which is then nobody's luck."""
    is_set_up = {"position", "lesson"}.intersection(AppTags.read(record.tags).aids)
    return not is_set_up and OPENING not in record.tags


def par_chances(rules: Rules, evaluator: Evaluator) -> BySeat:
    """Each seat's chances before the deal. The advantage of a seat is not luck."""
    from potion_ai.game import Game

    # On the largest boards, one calm deal takes about a million tries.
    is_slow = rules.opening == "calm" and rules.tracks * (rules.depth - 1) > 42
    deals = _DEALS_AVERAGED // 20 if is_slow else _DEALS_AVERAGED
    starts = (Game(rules, derive_seed("par", deal)).start for deal in range(deals))
    by_seat = zip(*map(evaluator.quick_chances, starts), strict=True)
    return tuple(sum(chances) / deals for chances in by_seat)


def is_fresh(position: "Position") -> bool:
    rules = position.rules
    return (
        (position.mover, position.phase) == (0, "take")
        and all(len(track) == rules.depth for track in position.tracks)
        and all(len(seat.hand) == rules.hand_size for seat in position.seats)
        and not any(seat.cauldron.strip(WHITE) or seat.brewed for seat in position.seats)
    )


def _gain(after: Sequence[float], expected: Sequence[float]) -> BySeat:
    return tuple(got - mean for got, mean in zip(after, expected, strict=True))
