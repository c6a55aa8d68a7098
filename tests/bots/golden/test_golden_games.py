"""A built-in bot's games change only together with its version."""

import functools

import pytest

from bots import create_bot
from bots.bench import run_bench
from bots.play.lineup import play_moves
from bots.specs.kinds import KINDS
from potion_ai import Game
from tests.bots.golden import games as golden

games_of = functools.cache(golden.games_of)


def test_the_quick_bench_has_its_signature():
    assert run_bench(scale=0.05).signature == "a53f6e444839"


@pytest.mark.parametrize("kind", KINDS)
def test_a_bot_plays_its_golden_games(kind):
    assert golden.golden_text(games_of, kind) == (golden.FOLDER / f"{kind}.txt").read_text()


@pytest.mark.parametrize("spec", [spec for specs in golden.SPECS.values() for spec in specs])
def test_other_games_need_another_version(spec):
    recorded = golden.recorded_digests()[spec, golden.version_of(spec)]
    advice = "raise the bot's revision in bots/specs/kinds.py, then run tests/bots/golden/games.py"
    assert golden.digest(games_of(spec)) == recorded, advice


def test_writing_the_games_anew_does_not_excuse_a_version_that_stayed(tmp_path):
    (tmp_path / "versions.txt").write_text((golden.FOLDER / "versions.txt").read_text())
    golden.write(lambda spec: "other games", tmp_path)
    assert golden.recorded_digests(tmp_path) == golden.recorded_digests()


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [("champion:sims=20", "mcts:sims=100"), ("mcts:sims=100", "greedy"), ("greedy", "random")],
)
@pytest.mark.slow
def test_the_bots_keep_their_order(stronger, weaker):
    deals, share = 200, 0
    for deal in range(deals):
        for seat in (0, 1):
            game = Game(seed=deal)
            specs = [weaker, weaker]
            specs[seat] = stronger
            list(play_moves(game, [create_bot(spec, deal) for spec in specs]))
            winners = game.position.winners()
            share += (seat in winners) / len(winners) / (2 * deals)
    assert share > 0.55
