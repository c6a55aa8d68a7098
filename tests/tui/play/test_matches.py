import shutil

import pytest

from bots import load_model
from potion_ai import Game, GameRecord, Position, Rules
from potion_ai.records import Forfeit
from potion_ai.support.files.folders import seeds_folder
from tests.support.fixtures import DECISIVE
from tournaments.practice.matches import judge_match
from tui.common import Confirm
from tui.common.settings import Settings
from tui.home.screen import HomeScreen
from tui.home.unfinished import find_unfinished
from tui.play.live_game import LiveGame
from tui.play.new_game import NewGameDialog
from tui.play.players import seat_players
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen


async def resign(user):
    await user.is_asked()
    await user.press("x")
    await user.reaches(Confirm)
    await user.press("y")
    await user.reaches(ResultDialog)


@pytest.mark.slow
async def test_a_match_is_left_continued_judged_and_leads_on(start_app, saved):
    async with start_app() as user:
        await user.press("p")
        await user.reaches(NewGameDialog)
        await user.click("#tutor")
        await user.press("ctrl+s")
        await user.sees("game 1 of 2, match 0–0 · move 1 · tutor on")
        await resign(user)
        await user.sees("Match so far: Beginner 1, You 0.")
        await user.sees("Your first rating is")
    async with start_app() as user:
        await user.sees("You vs Beginner, game 2 of 2")
        await user.sees("Your first rating is")
        await user.press("c")
        await user.sees("Beginner vs You  game 2 of 2, match 1–0")
        assert not user.screen.live.has_tutor
        await resign(user)
        await user.sees("Beginner won the match: Beginner 2, You 0.")
        await user.sees("more luck")
        await user.sees("Next level to try: Beginner.")
        assert "(−" in user.text
        await user.press("t")
        await user.reaches(NewGameDialog)
        await user.press("g")
        await user.until(lambda: isinstance(user.screen, PlayScreen) and "move 1" in user.text)
        assert user.screen.live.match is None
        await user.press("escape")
        await user.reaches(HomeScreen)
        await user.sees("No unfinished game")
    first, second = sorted(saved(), key=lambda game: game.tags["match"])
    assert (first.tags["match"], second.tags["match"]) == ([], [first.id])
    assert first.start != second.start


def test_a_larger_table_plays_one_game_from_each_seat():
    players = seat_players(["person", "Brewer", "Beginner"], "You")
    live, seats = LiveGame.begin(players, Rules(players=3)), []
    live.match = []
    while True:
        seats += live.people
        live.forfeit = Forfeit(live.people[0], "resigned")
        live.save()
        if not (waiting := find_unfinished()[0]):
            break
        [game] = waiting
        live = LiveGame.load(game.path, game.id)
    assert (sorted(seats), len(live.earlier)) == ([0, 1, 2], 2)
    assert live.rematch().match == []


@pytest.mark.slow
def test_the_better_player_is_the_one_who_took_the_chances():
    def game(players, moves):
        game = Game(start=Position.parse(DECISIVE), seed=0)
        for move in moves.split():
            game.play(move)
        return GameRecord.of(game, players)

    games = game(["Bo", "Ada"], "c2d3 end a1b1 brew6"), game(["Ada", "Bo"], "a1b1 brew1")
    skill, luck = judge_match(games).splitlines()
    assert skill.startswith("Ada played better. Accuracy: Ada 100%")
    assert luck == "Nobody had clearly more luck."


def test_the_command_plays_one_game_or_repeats_the_last_table(play):
    Settings(seats=["person", "Brewer"], rules=["fair"], match=True).save()
    again = play()
    assert (again.names, again.match, again.game.rules) == (
        ["You", "Brewer"],
        [],
        Rules.load("fair"),
    )
    assert play("--seed", 3).match is None
    assert play("apprentice", "--rule", "players=3").match is None
    again = play()
    assert (again.names, again.match) == (["You", "Apprentice", "Apprentice 2"], None)


@pytest.mark.slow
async def test_the_form_says_what_fair_changes_and_recommends_it_for_four(start_app):
    async with start_app(seats=["person", *["Beginner"] * 3]) as user:
        await user.press("p")
        await user.sees("recommended for four")
        assert user.screen.query_one("#dialog").max_scroll_y == 0
        await user.press("f")
        await user.sees("only marbles that slide together explode")
        await user.press("enter")
        await user.sees("game 1 of 4")
        assert "✸" not in user.text
        await user.press("?")
        await user.sees("A pair that already touches stays")
        await user.press("left")
        await user.sees("The rules at this table")
        assert "two neighbours share" not in user.screen.query_one("#rules-text").source


def test_files_of_the_last_table_are_not_looked_for_in_another_folder(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_model("novice").save("rival.model")
    shutil.copy(seeds_folder() / "decks" / "apothecary.toml", "mine.toml")
    deck = play("brewer", "--rule", "deck=mine.toml").game.rules.deck
    against_clone = play("clone:model=rival.model").record()
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    assert (play().names[1], play().game.rules.deck) == ("Brewer", deck)
    assert LiveGame.resume(against_clone, tmp_path).external_bots == []
