"""Random decisions from games between human-like bots, with the values of the moves in question.

The sets in `labelled/` are stored in two halves, which are labelled independently by rollouts. The
set under tiny rules is solved exactly, without the network. No position is trained on, because
training deals its games from other seeds.
"""

import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.parts import built_in_bot
from bots.analysis.grades import distinct, is_forced
from bots.analysis.valuation import Valuer
from bots.analysis.verdicts import BANDS
from bots.players.expectimax import ALL_DRAWS, Expectimax
from bots.players.searcher import with_equal_moves
from potion_ai import Candidate, Game, Move, Position, Rules
from potion_ai.records.decisions import Decision, read_decisions, write_decisions
from potion_ai.rules.house_rules import fair_rules
from potion_ai.support.seeds import derive_seed

TINY = Rules(tracks=3, depth=3, marbles_per_colour=4, hand_size=2, market_size=0, potions_to_end=2)
TABLES = {
    "two": [Rules(), fair_rules(2)],
    "more": [Rules(players=3), fair_rules(3), Rules(players=4), fair_rules(4)],
    "tiny": [TINY],
}
PLAYERS = ("novice:care=0.7", "greedy", "mcts:sims=30", "champion:depth=1")
TUNING, TEST = "tuning", "test"  # a third of the decisions is for tuning; never tune on the rest
GAMES, WORK = 600, 80_000  # for each move and half: the rollouts, and the search that leads them
SOLVER_WORK = 1_500_000

Halves = Sequence[Decision]  # one decision, as each half values it


def load(name: str) -> list[Halves]:
    return list(zip(*map(read_decisions, filter(Path.exists, _files(name))), strict=True))


def save(name: str, decisions: Sequence[Halves]) -> None:
    how = "solved exactly" if name == "tiny" else f"{GAMES} rollouts of soft play for each move"
    for path, half in zip(_files(name), zip(*decisions, strict=True), strict=True):
        write_decisions(path, half, f"Model-labelled: {how}")


def human_like_game(rules: Rules, seed: int) -> Game:
    rng, game = random.Random(seed), Game(rules, seed)
    bots = [built_in_bot(rng.choice(PLAYERS), seed) for _ in game.start.seats]
    while not game.position.is_over:
        game.play(bots[game.position.mover].choose(game.position))
    return game


def new_decision(name: str, number: int) -> Halves:
    """Take one unforced decision from a new game, and label it."""
    rules, part = TABLES[name][number % len(TABLES[name])], TEST if number % 3 else TUNING
    for attempt in range(1000):
        game = human_like_game(rules, seed := derive_seed("labels", name, number, attempt))
        choices, position = [], game.start
        for move in game.moves:
            choices += [] if is_forced(position) else [(position, move.bare)]
            position = position.after(move)
        position, played = random.Random(seed).choice(choices)
        halves = _solved(position) if name == "tiny" else _rolled_out(position, played, seed)
        if halves:
            return [Decision(position, values, played, source=part) for values in halves]
    raise RuntimeError(f"no position for decision {number} could be solved")


def _files(name: str) -> list[Path]:
    halves = [""] if name == "tiny" else ["-a", "-b"]
    return [Path(__file__).parent / "labelled" / f"{name}{half}.jsonl" for half in halves]


def _rolled_out(position: Position, played: Move, seed: int) -> list[dict[Move, float]]:
    """Value the move played, and the favourites of two different searches."""
    ranked = built_in_bot("champion:sims=500", seed).candidates(position)
    favourites = [*ranked[:1], *built_in_bot("champion:depth=2", seed).candidates(position)[:1]]
    moves = [c.move for c in distinct(position, [*favourites, *distinct(position, ranked)[:2]])]
    is_listed = played.spots and position.after(played) in map(position.after, moves)
    moves += [] if is_listed or played in moves else [played]
    valuer = Valuer(WORK)

    def value_of(move: Move, half: int) -> float:
        valuer.search_from(position, WORK, derive_seed(seed, half), move)
        mean = valuer.roll_out(position, move, range(GAMES))[:, position.mover].mean()
        return float(mean.clip(0, 1))

    return [{move: value_of(move, half) for move in moves} for half in range(2)]


def _solved(position: Position) -> list[dict[Move, float]]:
    """The exact value of every move, or nothing if that takes too long or no move errs."""
    solver = Expectimax(0, work=SOLVER_WORK, samples=ALL_DRAWS)
    ranked = solver.rank(position, every_move=True)
    # Unless its budget ran out, the solver deepened until no value was an estimate.
    if solver.search["spent"] or ranked[0][1] - ranked[-1][1] < BANDS["inaccuracy"]:
        return []
    every_move = (Candidate(*pair) for pair in with_equal_moves(position, ranked))
    return [{each.move: each.value for each in distinct(position, every_move)}]
