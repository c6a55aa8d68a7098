"""Luck: the winning chances after a draw, minus their mean over all possible draws.

Luck averages zero however inaccurate the analyzer is. A better analyzer only explains more of the
result by it.
"""

import functools
from collections.abc import Sequence

from bots.analysis.analyzer import Analyzer
from bots.analysis.win_chances import evaluate
from potion_ai.game import Game
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.records.app_tags import AppTags
from potion_ai.records.record import OPENING, GameRecord
from potion_ai.rules.cards import WHITE
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

BySeat = tuple[float, ...]

_DEALS_AVERAGED = 2000


def draw_luck(before: Position, move: Move, analyzer: Analyzer) -> BySeat | None:
    """What each seat gained by the draw of this move; None if it drew nothing."""
    if not move.drawn_marbles and not move.drawn_cards:
        return None
    return _gain(analyzer.chances(before.after(move)), analyzer.chances_before_draw(before))


def deal_luck(start: Position, analyzer: Analyzer, par: BySeat) -> BySeat:
    """What each seat gained by the deal, compared with `par`. A mid-game start gains nothing."""
    return _gain(analyzer.quick_chances(start), par) if is_game_start(start) else (0.0,) * len(par)


def was_dealt(record: GameRecord) -> bool:
    """True if the game's start was dealt at random. A start that was chosen is not luck."""
    is_set_up = {"position", "lesson"}.intersection(AppTags.read(record.tags).aids)
    return not is_set_up and OPENING not in record.tags


@functools.lru_cache(maxsize=16)
def par_of(rules: Rules) -> BySeat:
    """Each seat's chances before the deal, so that a seat's advantage is not counted as luck."""
    # On the largest boards, one calm deal takes about a million tries.
    is_slow = rules.opening == "calm" and rules.tracks * (rules.depth - 1) > 42
    deals = _DEALS_AVERAGED // 20 if is_slow else _DEALS_AVERAGED
    starts = (Game(rules, derive_seed("par", deal)).start for deal in range(deals))
    return tuple(evaluate(starts).mean(axis=0).tolist())


def is_game_start(position: Position) -> bool:
    """True if the position looks like the start of a game."""
    rules = position.rules
    return (
        (position.mover, position.phase) == (0, "take")
        and all(len(track) == rules.depth for track in position.tracks)
        and all(len(seat.hand) == rules.hand_size for seat in position.seats)
        and not any(seat.cauldron.strip(WHITE) or seat.brewed for seat in position.seats)
    )


def _gain(after: Sequence[float], expected: Sequence[float]) -> BySeat:
    return tuple(got - mean for got, mean in zip(after, expected, strict=True))
