"""Add decisions to the frozen set until it has the given size, and label them by rollouts."""

import argparse
import random

from benchmarks import frozen_set
from benchmarks.parts import built_in_bot, on_all_cores
from bots import evaluate
from bots.analysis.grades import distinct, is_forced
from bots.kernels import prepare
from potion_ai import Game, Move, Position, Rules
from potion_ai.records.decisions import Decision

RULE_SETS = [Rules()] * 5 + [Rules.load("fair"), Rules(players=3), Rules(players=4)]
PLAYERS = ("greedy", "mcts:sims=30", "champion:depth=1")
JUDGES = ("mcts:sims=100", "expectimax:depth=2", "champion:depth=1", "champion:sims=100")
STAGES = ("early", "middle", "late")
SAVE_EVERY = 50  # decisions


def disputed_moves(position: Position, seed: int) -> list[Move]:
    """Return the judges' moves if they differ and the game is still open, or else nothing."""
    if is_forced(position) or not 0.08 < evaluate([position])[0, position.mover] < 0.92:
        return []
    chosen = [built_in_bot(judge, seed).choose(position) for judge in JUDGES]
    is_disputed = len({position.after(move) if move.spots else move for move in chosen}) > 1
    return chosen if is_disputed else []


def new_decision(number: int) -> frozen_set.Halves:
    """Play games until the judges disagree on a position, and roll out the moves in question."""
    rng = random.Random(number)
    for attempt in range(1000):
        game = Game(RULE_SETS[number % len(RULE_SETS)], seed=900_000_000 + 1000 * number + attempt)
        bots = [built_in_bot(rng.choice(PLAYERS), number) for _ in game.start.seats]
        positions = []
        while not game.position.is_over:
            positions.append(game.position)
            game.play(bots[game.position.mover].choose(game.position))
        for index in rng.sample(range(len(positions)), min(8, len(positions))):
            position = positions[index]
            if moves := disputed_moves(position, number):
                ranked = distinct(
                    position, built_in_bot("champion:depth=2", 0).candidates(position)
                )
                weak = rng.choice(ranked[len(ranked) // 2 :])
                moves += [candidate.move for candidate in (*ranked[:2], weak)]
                decision = Decision(position, source=STAGES[3 * index // len(positions)])
                return frozen_set.with_values([decision, decision], moves)
    raise RuntimeError(f"the judges never disagree in the games of decision {number}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int)
    size = parser.parse_args().size
    prepare()
    decisions = frozen_set.load() if frozen_set.FILES[0].exists() else []
    for halves in on_all_cores(new_decision, range(len(decisions), size)):
        decisions.append(halves)
        if len(decisions) % SAVE_EVERY == 0 or len(decisions) == size:
            frozen_set.save(decisions)


if __name__ == "__main__":
    main()
