"""Playing strength and the balance of the rules. All of these parts are long."""

import functools
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.parts import Context, Part, Row
from benchmarks.release import warm_up
from bots.specs.kinds import LEVELS, Level

SEED = 20261225  # no training or tuning has used these deals
BALANCE_SEEDS = {2: 20261228, 3: 20261229, 4: 20261231}  # by the number of players
AS_PROGRAM = Path(__file__).with_name("as_program.py")
ANCHOR, ANCHOR_RATING = "greedy", 1000


class Match(NamedTuple):
    bot: str
    opponent: str
    deals: int
    rules: str = "standard"


MATCHES = {
    "greedy": Match("greedy", "random", 1000),
    "expectimax": Match("expectimax:depth=3", "greedy", 1000),
    "mcts": Match("mcts:sims=1000", "greedy", 1000),
    "champion": Match("champion:ms=10", "mcts:ms=10", 1000),
    "champion-fair": Match("champion:ms=10", "mcts:ms=10", 1000, "fair"),
    "budget": Match("champion:sims=300", "champion:sims=10", 600),
    "time-odds": Match("champion:ms=10", "mcts:ms=1000", 200),
}


def play(context: Context, name: str, arguments: Sequence[str], anchor: str) -> dict[str, Any]:
    """Play or resume a tournament. Return its standings by bot, with Elo relative to `anchor`."""
    out = context.new_folder() if context.is_smoke else context.matches / name
    context.checkout.run("tournament", *arguments, f"--seed={SEED}", f"--out={out}")
    standings = context.checkout.json("standings", out, f"--anchor={anchor}=0")["standings"]
    return {row["name"]: row for row in standings}


def elo_margin(standing: dict[str, float]) -> str:
    return f"± {(standing['elo_high'] - standing['elo_low']) / 2:.0f}"


def result_cells(context: Context, name: str, match: Match) -> Row:
    deals = context.size(match.deals, smoke=1)
    bots = f"bot={match.bot}", f"opponent={match.opponent}"
    standings = play(
        context, name, [*bots, f"--deals={deals}", f"--rule={match.rules}"], "opponent"
    )
    row = standings["bot"]
    return [f"{deals:,}", f"{row['score']:.1%}", f"{row['elo']:+.0f} {elo_margin(row)}"]


def match_result(name: str, context: Context) -> Row:
    match = MATCHES[name]
    cells = result_cells(context, name, match)
    return [f"`{match.bot}`", f"`{match.opponent}`", f"`{match.rules}`", *cells]


def against_release(players: int, context: Context) -> Row:
    """Play a fixed match at two players, and an SPRT at more."""
    spec = "champion:ms=2"
    # `-I` keeps this checkout, which is on PYTHONPATH, out of the release's process.
    program = shlex.join([str(context.release.python), "-I", str(AS_PROGRAM), spec])
    warm_up(context)
    name, is_test = f"release-{players}", players > 2 and not context.is_smoke
    length = "--sprt=0,10" if is_test else f"--deals={context.size(1500, smoke=1)}"
    bots = f"bot={spec}", f"opponent=exec:{program}"
    row = play(context, name, [*bots, length, f"--rule=players={players}"], "opponent")["bot"]
    test = context.checkout.json("standings", context.matches / name)["sprt"] if is_test else None
    verdict = {"H1": "passed", "H0": "failed"}.get(test["verdict"], "open") if test else ""
    elo = f"{row['elo']:+.0f} {elo_margin(row)}"
    return [f"`{spec}`", str(players), f"{row['games']:,}", f"{row['score']:.1%}", elo, verdict]


@functools.cache
def level_standings(context: Context) -> dict[str, Any]:
    deals = context.size(100, smoke=1)
    return play(context, "levels", [*(level.spec for level in LEVELS), f"--deals={deals}"], ANCHOR)


def level_rating(level: Level, context: Context) -> Row:
    if level.spec == ANCHOR:
        return [level.name, f"{ANCHOR_RATING}, by definition"]
    row = level_standings(context)[level.spec]
    return [level.name, f"{ANCHOR_RATING + row['elo']:.0f} {elo_margin(row)}"]


def balance(rules: str, players: int, context: Context) -> Row:
    [study] = context.checkout.json(
        "balance",
        f"--rule={rules}",
        f"--rule=players={players}",
        f"--bot={'greedy' if context.is_smoke else 'champion:sims=50'}",
        f"--deals={context.size(10_000, smoke=20)}",
        f"--seed={BALANCE_SEEDS[players]}",
    )["rule_sets"]
    figures, recipe = study["figures"], max(study["recipes"], key=lambda one: abs(one["effect"]))
    margin = (recipe["effect_high"] - recipe["effect_low"]) / 2
    return [
        f"`{rules}`",
        str(players),
        ", ".join(f"{figures[f'seat_{seat + 1}']:.1%}" for seat in range(players)),
        f"{100 * recipe['effect']:+.1f} ± {100 * margin:.1f}",
        f"{figures['turns']:.1f}",
        f"{figures['over_greedy']:.1%}",
    ]


PARTS = [
    Part(
        "strength",
        ("Bot", "Against", "Rules", "Deals", "Score", "Elo"),
        {name: functools.partial(match_result, name) for name in MATCHES},
        is_default=False,
    ),
    Part(
        "release-strength",
        ("Bot", "Players", "Games", "Score", "Elo", "SPRT 0,10"),
        {
            name: functools.partial(against_release, players)
            for name, players in {"two": 2, "three": 3, "four": 4}.items()
        },
        is_default=False,
        needs_release=True,
    ),
    Part(
        "levels",
        ("Level", "Rating"),
        {level.name.lower(): functools.partial(level_rating, level) for level in LEVELS},
        is_default=False,
    ),
    Part(
        "balance",
        ("Rules", "Players", "Wins by seat", "Largest effect of a recipe", "Turns", "Skill"),
        {
            f"{rules}-{players}": functools.partial(balance, rules, players)
            for rules, players in (("standard", 2), ("fair", 2), ("fair", 3), ("fair", 4))
        },
        is_default=False,
    ),
]
