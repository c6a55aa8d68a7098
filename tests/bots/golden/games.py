"""Golden games: each built-in bot against itself, as text with a line for each turn.

`python tests/bots/golden/games.py` writes them anew. It adds to `versions.txt` the digests of
versions that are new, and changes none that is there: other games need another version.
"""

import hashlib
from pathlib import Path

from bots import create_bot
from bots.specs.parsing import parse_spec
from potion_ai import Game, Rules

FOLDER = Path(__file__).parent
SPECS = {
    "random": ["random"],
    "novice": ["novice", "novice:care=0.5"],
    "greedy": ["greedy"],
    "expectimax": ["expectimax:depth=3", "expectimax:depth=2,samples=4,margin=0.1"],
    "mcts": ["mcts:sims=300", "mcts:sims=300,leaves=playouts"],
    "champion": [
        "champion:sims=200",
        "champion:depth=2",
        "champion:sims=50,threads=2",
        "champion:sims=50,against=greedy",
    ],
    "clone": ["clone:model=novice"],
}
RULES = [{}, {"players": 3, "explosions": "collision"}, {"players": 4}]


def games_of(spec):
    return "".join(_game(spec, seed, changes) for seed, changes in enumerate(RULES, 1))


def golden_text(games_by_spec, kind):
    return "".join(games_by_spec(spec) for spec in SPECS[kind])


def digest(games):
    return hashlib.sha256(games.encode()).hexdigest()[:12]


def version_of(spec):
    return parse_spec(spec).source.version


def recorded_digests(folder=FOLDER):
    """By spec and version. Should a pair be listed twice, its first line holds."""
    lines = (folder / "versions.txt").read_text().splitlines()
    return {(spec, version): value for spec, version, value in map(str.split, reversed(lines))}


def write(games_by_spec=games_of, folder=FOLDER):
    with (folder / "versions.txt").open("a", newline="\n") as versions:
        recorded = recorded_digests(folder)
        for kind, specs in SPECS.items():
            (folder / f"{kind}.txt").write_text(golden_text(games_by_spec, kind), newline="\n")
            for spec in specs:
                if (spec, version_of(spec)) not in recorded:
                    print(spec, version_of(spec), digest(games_by_spec(spec)), file=versions)


def _game(spec, seed, changes):
    game = Game(Rules(**changes), seed)
    bots = [create_bot(spec, 10 * seed + seat) for seat in range(game.rules.players)]
    rules = [f"{key}={value}" for key, value in changes.items()] or ["standard rules"]
    lines, turn = [f"# {spec}, seed {seed}, {', '.join(rules)}", str(game.position)], []
    while not game.position.is_over:
        seat = game.position.mover
        game.play(bots[seat].choose(game.position))
        turn.append(str(game.moves[-1]))
        if game.position.mover != seat or game.position.is_over:
            lines.append(f"seat {seat + 1}: {' '.join(turn)}")
            turn = []
    return "\n".join([*lines, str(game.position), "", ""])


if __name__ == "__main__":
    write()
