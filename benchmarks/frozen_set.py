"""How far each bot is from perfect play, on disputed decisions that have been rolled out.

    python benchmarks/frozen_set.py [SPEC...] [--grow N]

The set is in `frozen/`, twice: with rollouts on other draws in each half. A move that a bot
chooses and the set lacks is rolled out and added. No position of it is trained on: training deals
its games from other seeds.

A loss against the best-measured move is too high, since that move was partly lucky. Choosing the
best in one half and measuring it in the other gives one that is too low. The truth lies between.
Both are losses against the rollouts' bot, which is not perfect either.
"""

import argparse
import dataclasses
import random
from pathlib import Path

import numpy as np
from parallel import on_all_cores

from bots import create_bot, evaluate
from bots.analysis.grades import distinct, is_forced
from bots.analysis.method import ROLLOUT_BOT, lead_for
from bots.analysis.rollouts import rank_by_rollouts
from potion_ai import Game, Rules
from potion_ai.records.decisions import Decision, read_decisions, write_decisions

HALVES = [Path(__file__).parent / "frozen" / f"{half}.jsonl" for half in "ab"]
GAMES = 128  # for each move, in each half
COUNTED_GAMES = 200
LEAD = lead_for(ROLLOUT_BOT)
STANDARD, FAIR = Rules(), Rules.load("fair")
TABLES = [STANDARD] * 5 + [FAIR] + [STANDARD.replace(players=size) for size in (3, 4)]
PLAYERS = ("greedy", "mcts:sims=30", "champion:depth=1")
JUDGES = ("mcts:sims=100", "expectimax:depth=2", "champion:depth=1", "champion:sims=100")
STAGES = ("early", "middle", "late")


def dispute(position, seed):
    """The judges' moves, if they differ and the game is still open."""
    if is_forced(position) or not 0.08 < evaluate([position])[0, position.mover] < 0.92:
        return []
    chosen = [create_bot(judge, seed).choose(position) for judge in JUDGES]
    is_disputed = len({position.after(move) if move.spots else move for move in chosen}) > 1
    return chosen if is_disputed else []


def disputes_of_a_player(number):
    """In a standard game between two champions."""
    game, bot = Game(seed=800_000_000 + number), create_bot("champion:sims=50", number)
    count = 0
    while not game.position.is_over:
        count += bool(dispute(game.position, number))
        game.play(bot.choose(game.position))
    return count / 2


def disputed(number):
    """A decision of a game of its own, in which the judges differ, and the moves to roll out."""
    dice = random.Random(number)
    for attempt in range(1000):
        game = Game(TABLES[number % len(TABLES)], seed=900_000_000 + 1000 * number + attempt)
        bots = [create_bot(dice.choice(PLAYERS), number) for _ in game.start.seats]
        positions = []
        while not game.position.is_over:
            positions.append(game.position)
            game.play(bots[game.position.mover].choose(game.position))
        for place in dice.sample(range(len(positions)), min(8, len(positions))):
            position = positions[place]
            if chosen := dispute(position, number):
                leading = distinct(position, create_bot("champion:depth=2", 0).candidates(position))
                moves = [
                    *chosen,
                    *(c.move for c in leading[:2]),
                    dice.choice(leading[len(leading) // 2 :]).move,
                ]
                return Decision(position, source=STAGES[3 * place // len(positions)]), moves
    raise SystemExit("the judges never differ")


def rolled_out(task):
    """Both halves of a decision, with values for these moves too."""
    halves, moves = task
    position, result = halves[0].position, []
    for seed, half in enumerate(halves):
        for move in moves:
            if not has_value(half, move):
                found = rank_by_rollouts(
                    position, GAMES, ROLLOUT_BOT, seed, among=[move], lead=LEAD, jobs=1
                )
                half = dataclasses.replace(half, values={**half.values, move: found[0].value})
        result.append(half)
    return result


def has_value(decision, move):
    after = decision.position.after
    return any(
        move == known or (move.spots and after(move) == after(known)) for known in decision.values
    )


def new_decision(number):
    decision, moves = disputed(number)
    return rolled_out(([decision, decision], moves))


def load():
    return list(zip(*map(read_decisions, HALVES), strict=True)) if HALVES[0].exists() else []


def save(pairs):
    about = (
        f"Model-labelled: for each move, {LEAD} up to the first draw, and then "
        f"{GAMES} games of {ROLLOUT_BOT} with luck taken out"
    )
    HALVES[0].parent.mkdir(exist_ok=True)
    for path, half in zip(HALVES, zip(*pairs, strict=True), strict=True):
        write_decisions(path, half, about)


def both(pair):
    """One decision with the mean of the halves."""
    values = {move: (value + pair[1].values[move]) / 2 for move, value in pair[0].values.items()}
    return dataclasses.replace(pair[0], values=values)


def choices(task):
    spec, positions = task
    return list(map(create_bot(spec, 0).choose, positions))


def losses(pair, move):
    """Too low, and too high."""
    crossed = [
        other.value_of(max(one.values, key=one.values.get)) - other.value_of(move)
        for one, other in (pair, pair[::-1])
    ]
    return np.mean(crossed), both(pair).loss_of(move)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*")
    parser.add_argument("--grow", type=int, default=0, help="to so many decisions")
    parser.add_argument("--standard", action="store_true", help="only those under standard rules")
    options = parser.parse_args()
    pairs = load()
    for pair in on_all_cores(new_decision, range(len(pairs), options.grow)):
        pairs.append(pair)
        if len(pairs) % 50 == 0 or len(pairs) == options.grow:
            save(pairs)
    rules = [pair[0].position.rules for pair in pairs]
    used = [
        n
        for n, one in enumerate(rules)
        if not options.standard or (one.deck == STANDARD.deck and one.explosions == "sweep")
    ]
    parts = [[pairs[n][0].position for n in used[at : at + 100]] for at in range(0, len(used), 100)]
    chosen = {
        spec: [
            move
            for part in on_all_cores(choices, [(spec, part) for part in parts])
            for move in part
        ]
        for spec in options.specs
    }
    tasks = [(pairs[n], [moves[at] for moves in chosen.values()]) for at, n in enumerate(used)]
    for n, pair in zip(used, on_all_cores(rolled_out, tasks), strict=True):
        pairs[n] = pair
    save(pairs)
    groups = {stage: [pairs[n][0].source == stage for n in used] for stage in STAGES}
    groups |= {f"{size}p": [rules[n].players == size for n in used] for size in (2, 3, 4)}
    print(f"{len(used):,} decisions; points lost in one: too low, too high, and the first by group")
    met = np.mean(list(on_all_cores(disputes_of_a_player, range(COUNTED_GAMES))))
    print(f"In a standard game of two, a player meets {met:.1f} such decisions.")
    duels = [rules[n] == STANDARD for n in used]
    for spec, moves in chosen.items():
        low, high = (
            100 * np.array([losses(pairs[n], move) for n, move in zip(used, moves, strict=True)]).T
        )
        each = " ".join(f"{name} {low[mask].mean():.2f}" for name, mask in groups.items())
        margin = 1.96 * low.std() / len(low) ** 0.5
        print(f"{spec[-40:]:40} {low.mean():.2f} ± {margin:.2f}, {high.mean():.2f}; {each}")
        least, most = met * low[duels].mean(), met * high[duels].mean()
        print(f"{'':40} left to win in such a game: {least:.1f} to {most:.1f}")


if __name__ == "__main__":
    main()
