"""Traps: positions where the best move against a player is not the best move."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from bots.analysis.analyzer import Analyzer, is_same
from bots.analysis.grades import is_forced
from bots.analysis.method import Method
from bots.analysis.verdicts import BANDS
from bots.opponents.best_response import create_best_response
from bots.opponents.expectations import likeliest_move
from bots.opponents.model import PlayerModel
from bots.players.champion import create_champion
from potion_ai import Move, Position
from potion_ai.records import GameRecord
from potion_ai.support.progress import each_with_progress

_SIMS = 150
_MOST_TRAPS, _MOST_CHECKED = 3, 12
_LIKELY = 0.4  # the least probability of the wrong reply


class Trap(NamedTuple):
    game: int  # from 1
    move: int  # the number of the move that the trap would replace
    position: Position
    line: tuple[Move, ...]  # from the bait to the expected reply
    best: Move  # against a player who does not fall for it
    cost: float  # what the bait loses against such a player
    probability: float  # of the expected reply
    loss: float  # what that reply loses
    answer: Move  # the right reply

    def as_dict(self) -> dict[str, Any]:
        moves = {name: str(getattr(self, name)) for name in ("position", "best", "answer")}
        return self._asdict() | moves | {"line": list(map(str, self.line))}


class _Suspect(NamedTuple):
    promise: float
    game: int
    move: int
    position: Position
    line: tuple[Move, ...]


def find_traps(
    model: PlayerModel, games: Iterable[tuple[int, GameRecord]], method: Method
) -> list[Trap]:
    """Search the turns before the player's for a bait, and let the analyzer check the best."""
    suspects = sorted(_suspects(model, games, method), key=lambda it: -it.promise)
    analyzer, traps = Analyzer(method), dict[int, Trap]()
    for _, game, move, position, line in each_with_progress(
        "Checking the traps", suspects[:_MOST_CHECKED]
    ):
        if game in traps or len(traps) == _MOST_TRAPS:
            continue
        asked = functools.reduce(Position.after, line, position)
        reply, probability = likeliest_move(model, asked)
        bait, answered = analyzer.compare(position, line[0]), analyzer.compare(asked, reply)
        gain = probability * answered.effect[position.mover] - bait.loss
        if bait.verdict == "good" and answered.verdict in BANDS and gain > 0:
            figures = bait.loss, probability, answered.loss, answered.best.move
            traps[game] = Trap(game, move, position, (*line, reply), bait.best.move, *figures)
    return list(traps.values())


def _suspects(
    model: PlayerModel, games: Iterable[tuple[int, GameRecord]], method: Method
) -> Iterator[_Suspect]:
    plain = create_champion(method.seed, sims=_SIMS)
    prepared = create_best_response(method.seed, against=model, sims=_SIMS)
    for game, record in each_with_progress("Looking for traps", list(games)):
        for number, position in enumerate(record.positions()[:-1], 1):
            mover, names = position.mover, record.players
            is_before = names[(mover + 1) % len(names)] == model.name != names[mover]
            if not is_before or position.phase != "take" or is_forced(position):
                continue
            (bait, value), *_ = ranked = prepared.rank(position)
            line = _up_to_the_reply(prepared.report_choice(position, bait).line)
            best = plain.rank(position)[0][0]
            if line and not is_same(position, bait, best):
                asked = functools.reduce(Position.after, line, position)
                if not is_forced(asked) and likeliest_move(model, asked)[1] >= _LIKELY:
                    yield _Suspect(value - dict(ranked)[best], game, number, position, line)


def _up_to_the_reply(line: tuple[Move, ...]) -> tuple[Move, ...]:
    """The first turn of a line, if the next player's move follows it without a draw."""
    ends = [place for place, move in enumerate(line[:-1], 1) if move.kind == "end"]
    return line[: ends[0]] if ends else ()
