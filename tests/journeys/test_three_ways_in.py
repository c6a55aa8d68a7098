"""Three longer ways through the product: a player's, an author's and a designer's."""

import json
from pathlib import Path

import pytest
from textual.widgets import Select

from bots import create_bot
from potion_ai import Rules, read_games
from tests.support.app import play_without_brewing
from tui.home.screen import HomeScreen
from tui.play.new_game import NewGameDialog
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen
from tui.puzzles.screen import PuzzleScreen
from tui.review.screen import ReviewScreen

pytestmark = pytest.mark.slow

RACER = (Path(__file__).parents[2] / "examples" / "racer.py").read_text("utf-8")
RACER = RACER.replace("sims=2000", "sims=200")
QUICK_STEPS = (600, 0), (900, 8), (1800, 16)
FLAW = """

class Mine:
    def __init__(self):
        self.sound = Racer()

    def choose(self, position):
        quiet = [move for move in position.legal_moves() if not position.explosions(move)]
        move = self.sound.choose(position)
        is_early = not position.seats[position.mover].brewed  # later, it would miss wins too
        return quiet[0] if is_early and quiet and move not in quiet else move
"""


async def test_play_a_fair_game_learn_why_it_was_lost_and_meet_it_again(
    start_app, home, monkeypatch
):
    monkeypatch.setattr("bots.analysis.outcomes.STEPS", QUICK_STEPS)
    monkeypatch.setattr("bots.analysis.analyzer._DRAWS", [2] * 5)
    monkeypatch.setattr("secrets.randbits", lambda bits: 4)  # a chosen seed would not be rated
    async with start_app() as user:
        await user.press("p")
        form = await user.reaches(NewGameDialog)
        form.query_one("#seat-2 Select", Select).value = "Brewer"
        await user.sees("Equal players win 6")
        await user.press("f")
        await user.sees("f: standard rules")
        await user.press("g")
        await user.reaches(PlayScreen)
        await user.sees("This game is rated")
        await user.play_to_the_end(play_without_brewing)
        await user.sees("This game was rated")

        await user.press("v")
        review = await user.reaches(ReviewScreen)
        await user.sees("Next time")
        await user.press("W")
        await user.sees("Report written")
        for behind in (ReviewScreen, PlayScreen, HomeScreen):
            await user.press("escape")
            await user.reaches(behind)

        errors = [move for move in review.review.errors() if move.seat == 0]
        await user.press("z")
        await user.sees(f"{len(errors)} due")
        await user.press("enter")
        await user.reaches(PuzzleScreen)
        await user.type_move(max(errors, key=lambda move: move.grade.loss).grade.best)
        await user.sees("Solved")
        await user.press("escape")
        await user.sees(f"{len(errors) - 1} due, 1 for later")
    (game,) = read_games(home / "games")
    assert game.rules == Rules.load("fair")
    assert "moves cost you" in (home / "reports" / f"game-{game.id}.html").read_text("utf-8")


def test_enter_an_evaluation_in_a_league_find_its_flaw_and_prove_the_fix(
    run_potion, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "league").mkdir()
    (tmp_path / "league" / "mine.py").write_text(RACER + FLAW, "utf-8")
    (tmp_path / "fixed.py").write_text(RACER, "utf-8")
    league = "league", "greedy", "--deals", 10, "--out", "week", "--jobs", 1
    assert run_potion("tournament", *league)[0] == 0

    quick = "--effort", 0.01, "--reviews", 8, "--jobs", 1, "--json"
    profile = json.loads(run_potion("profile", "week", "mine", "--suite", "worst.jsonl", *quick)[1])
    assert profile["causes"][0]["cause"] == "explosions"

    monkeypatch.setattr("bots.analysis.outcomes.STEPS", QUICK_STEPS)
    score = json.loads(
        run_potion("check-bot", "fixed.py:Racer", "--suite", "worst.jsonl", "--json")[1]
    )
    assert score["loss"] < score["loss_before"] / 2
    proof = "new=fixed.py:Racer", "old=league/mine.py:Mine", "--sprt", "0,150", "--jobs", 1
    assert "new passes the SPRT" in run_potion("tournament", *proof, "--out", "proof")[1]


async def test_bring_a_deck_from_a_spreadsheet_mend_it_and_play_it(
    start_app, run_potion, home, tmp_path, monkeypatch, in_process
):
    monkeypatch.chdir(tmp_path)
    rows = ["Name;Red;Blue;Green;Yellow;Purple;Points;Stars", "Gift;1;;;;;50;"]
    rows += [
        f"{card.name};{';'.join(map(str, card.needs))};{card.points};{card.stars}"
        for card in Rules().deck[10:]
    ]
    (tmp_path / "deck.csv").write_text("\r\n".join(rows), "utf-8-sig", newline="")
    quick = "--bot", "greedy", "--judge", "greedy", "--deals", 120, "--json"
    status, out, _ = run_potion(
        "balance", "deck.csv", "--rule", "players=3", "--mend", "mended.toml", *quick
    )
    assert status == 0
    assert "1 Gift" in [change["what"] for change in json.loads(out)["changes"]]

    screens = []
    monkeypatch.setattr("tui.cli.launch.run_app", screens.append)
    assert run_potion("play", "greedy", "--rule", "mended.toml", "--seed", 1)[0] == 0
    async with start_app(screens[0]) as user:
        await user.sees("move ")
        await user.play_to_the_end(create_bot("greedy", 1).choose)
        await user.reaches(ResultDialog)
    (game,) = read_games(home / "games")
    assert (game.rules, len(game.players)) == (Rules.load("mended.toml"), 3)
