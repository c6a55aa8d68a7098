"""A designer writes a deck, checks its balance, trains a champion for it, and plays it at three."""

import json

import pytest

from bots import create_bot
from potion_ai import Rules, read_games
from tui.play.result_dialogs import ResultDialog

COLOURS = ("red", "blue", "green", "yellow", "purple")
CARD = '{{ name = "No. {0}", needs = {{ {1} = {0}, {2} = 2 }}, points = {0}, stars = 1 }}'


@pytest.mark.slow
async def test_design_balance_train_and_play(start_app, run_potion, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cards = [CARD.format(n, COLOURS[c], COLOURS[c - 1]) for n in range(1, 6) for c in range(5)]
    (tmp_path / "mine.toml").write_text(f"cards = [{', '.join(cards)}]")
    table = "--rule", "deck=mine.toml", "--rule", "players=3"

    small = "--deals", 20, "--jobs", 1, "--bot", "greedy"
    status, out, _ = run_potion("balance", "mine.toml", *table[2:], *small, "--json")
    figures = json.loads(out)["rule_sets"][0]["figures"]
    assert status == 0
    assert round(sum(figures[f"seat_{seat}"] for seat in (1, 2, 3)), 3) == 1

    small = "--rounds", 2, "--positions", 2048
    status, out, err = run_potion("train", *table, *small, "--out", "mine.npz")
    assert (status, "round 2/2" in err) == (0, True)
    spec = out.split()[-1]
    assert spec == "champion:weights=mine.npz"

    screens = []
    monkeypatch.setattr("tui.cli.launch.run_app", screens.append)
    assert run_potion("play", f"{spec},sims=20", "greedy", *table, "--seat", 2, "--seed", 1)[0] == 0
    async with start_app(screens[0]) as user:
        await user.sees("move ")
        await user.play_to_the_end(create_bot("greedy", 1).choose)
        await user.reaches(ResultDialog)

    (game,) = read_games(home / "games")
    assert game.ending == "finished"
    assert game.rules == Rules(players=3, deck="mine.toml")
    assert game.tags["specs"] == [f"{spec},sims=20", "person", "greedy"]
