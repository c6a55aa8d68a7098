"""Counting for a profile. Each game is replayed once, in batches, so memory use is constant."""

import functools
import itertools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from potion_ai import Move
from potion_ai.internal import engine_code, engine_rules, engine_state
from potion_ai.records import ENDINGS, GameIndex, GameRecord
from potion_ai.records.rows import MAX_SEATS, deal_numbers
from potion_ai.rules.cards import LETTERS, Deck
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.profiles.counting import columns as c
from tournaments.analysis.profiles.counting.replay import count_game
from tournaments.analysis.profiles.figures import Sides, ratio_sums
from tournaments.analysis.profiles.traits import TRAITS
from tournaments.analysis.reviews.batches import Batch, map_batches
from tournaments.analysis.reviews.choosing import only_rows
from tournaments.stats.intervals import Floats
from tournaments.stats.results import win_shares

_BATCH = 1000
MOST_EXAMPLES = 3
_NUMERATORS, _DENOMINATORS = (
    [trait.numerator for trait in TRAITS],
    [trait.denominator for trait in TRAITS],
)


class Example(NamedTuple):
    """A move that shows a habit. A higher weight makes a better example."""

    weight: float
    game: int  # from 1
    move: int

    def as_dict(self) -> dict[str, int]:
        return {"game": self.game, "move": self.move}


@dataclass
class Counts:
    traits: dict[str, Sides] = field(default_factory=dict)
    against: dict[str, Sides] = field(default_factory=dict)  # games won, by opponent
    examples: dict[int, list[Example]] = field(default_factory=dict)  # by column
    damage: list[str] = field(default_factory=list)


def count_games(
    index: GameIndex,
    name: str,
    deck: Deck,
    is_counted: NDArray[np.bool_] | None = None,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Counts:
    """Count the marked games for `name` and for the field. Cards count only with `deck`."""
    is_counted = np.ones(len(index), bool) if is_counted is None else is_counted
    counts, numbers = Counts(), (np.flatnonzero(is_counted) + 1).tolist()
    index = only_rows(index, is_counted)
    work = functools.partial(_count_batch, name, deck)
    key = "counts", name, deck, index.names
    for batch in map_batches(work, key, index, size=_BATCH, jobs=jobs, progress=progress):
        for trait, sums in zip(TRAITS, batch["traits"], strict=True):
            counts.traits[trait.key] = counts.traits.get(trait.key, Sides()).plus(sums)
        for opponent, sums in batch["against"].items():
            counts.against[opponent] = counts.against.get(opponent, Sides()).plus(sums)
        for column, found in enumerate(batch["examples"]):
            known = [
                *counts.examples.get(column, ()),
                *(Example(w, numbers[at], n) for w, at, n in found),
            ]
            known.sort(key=lambda example: (-example.weight, example.game))
            counts.examples[column] = known[:MOST_EXAMPLES]
        counts.damage += batch["damage"]
        counts.damage += (
            f"{index.path}: game {numbers[at]} has an illegal move" for at in batch["illegal"]
        )
    return counts


def count_record(record: GameRecord, tally: Floats) -> bool:
    """Add a game's moves to `tally[seat, column]`; False if one of them is illegal."""
    script = np.array([*itertools.chain.from_iterable(map(_encode_move, record.moves))], np.int64)
    return count_game(engine_state(record.start), engine_rules(record.rules), script, tally)


def _encode_move(move: Move) -> tuple[int, ...]:
    """Encode a move for the script that `count_game` reads."""
    if move.kind != "end":
        return (engine_code(move),)
    marbles, cards = move.drawn_marbles, move.drawn_cards
    drawn = *map(LETTERS.index, marbles), *[card - 1 for card in cards]
    return engine_code(move), len(marbles), len(cards), *drawn


def _count_batch(name: str, deck: Deck, batch: Batch) -> dict[str, Any]:
    tally = np.zeros((len(batch.rows), MAX_SEATS, c.WIDTH, 2))
    players = np.full((len(batch.rows), MAX_SEATS), -1)
    numbers = {name: 0}
    damage: list[str] = []
    illegal = []
    for place, record in batch.games(damage.append):
        if not count_record(record, tally[place]):
            illegal.append(batch.first + place)
            continue
        if record.rules.deck is not deck and record.rules.deck != deck:
            tally[place, :, c.CARD_SEEN : c.WON] = 0
        players[place, : len(record.players)] = [
            numbers.setdefault(player, len(numbers)) for player in record.players
        ]
    _add_results(batch, tally)
    counts = tally[..., 0]
    deals = deal_numbers(batch.rows)
    order = np.argsort(deals, kind="stable")
    firsts = np.flatnonzero(np.diff(deals[order], prepend=-1))

    def sums(numerators: Floats, denominators: Floats, seats: Any = True) -> Any:
        """Turn counts by game, seat and column into `Ratio` fields by column and side."""
        sides = []
        for side in (players == 0, players > 0):
            chosen = (side & seats).astype(float)
            by_game = (np.einsum("gs,gsc->gc", chosen, part) for part in (numerators, denominators))
            sides.append(ratio_sums(*(np.add.reduceat(part[order], firsts) for part in by_game)))
        return np.stack(sides, axis=1).tolist()

    results = counts[..., [c.WON]], counts[..., [c.DECIDED]]
    return {
        "traits": sums(counts[..., _NUMERATORS], counts[..., _DENOMINATORS]),
        "against": {
            opponent: sums(*results, (players == n).any(1, keepdims=True) & (players != n))[0]
            for opponent, n in numbers.items()
            if n
        },
        "examples": _best_examples(tally, players == 0, batch.first),
        "damage": damage,
        "illegal": illegal,
    }


def _add_results(batch: Batch, tally: Floats) -> None:
    """Fill the columns that come from the index. Those of empty seats are never read."""
    rows, counts, seats = batch.rows, tally[..., 0], np.arange(MAX_SEATS)
    counts[..., c.GAMES] = 1
    counts[..., c.WON] = counts[:, seats, c.WON_IN + seats] = win_shares(
        rows["winners"].astype(int)
    )
    counts[..., c.DECIDED] = counts[:, seats, c.SAT_IN + seats] = rows["winners"][:, None] != 0
    has_resigned = rows["ending"][:, None] == ENDINGS.index("resigned")
    counts[..., c.FORFEITS] = rows["forfeit"][:, None] == seats
    counts[..., c.FAULTS] = counts[..., c.FORFEITS] * ~has_resigned
    counts[..., c.RESIGNATIONS] = counts[..., c.FORFEITS] * has_resigned
    tally[..., [c.FAULTS, c.RESIGNATIONS], 1] = rows["moves"][:, None, None]
    counts[..., c.MILLISECONDS] = 1000 * rows["seconds"]


def _best_examples(tally: Floats, own: Any, first: int) -> list[list[tuple[float, int, int]]]:
    """Find, for each column, the player's games with the highest counts."""
    games, seats = np.nonzero(own)
    examples = []
    for column in range(c.WIDTH):
        counts, moves = tally[games, seats, column].T
        best = np.argsort(-counts, kind="stable")[:MOST_EXAMPLES]
        best = best[counts[best] != 0]
        examples.append([(float(counts[n]), first + int(games[n]), int(moves[n])) for n in best])
    return examples
