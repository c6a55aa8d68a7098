import threading

import pytest

from potion_ai import Game, Position, Rules
from tui.common import Confirm
from tui.home.screen import HomeScreen
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen

# Taking a1 and b1 empties two tracks, so the turn's end draws eight marbles.
DRAWS_NEXT = "R/R/GYB/BPY/GP 1,2 -:26,27,28,29:-:0 -:21,22,23,24:-:0 1 take"
# Card 1 is a third potion. It scores 2+2+2+1 white-3 = 4 against 5+5-2 = 8; card 26 would score 12.
CAN_BLUNDER = "RB/GY/PG/YP/BR 8,9 RRRRBBBBYYYY:1,26,27,28:2,3:0 -:21,22:6,7:0 1 brew"
SLOW = "mcts:ms=600000"


def is_thinking():
    return any(thread.name == "thinking" for thread in threading.enumerate())


@pytest.mark.slow
async def test_undo_and_hints_do_not_change_the_draws(start_app, table, saved):
    plain = Game(seed=7, start=Position.parse(DRAWS_NEXT))
    plain.play("a1b1")
    drawn = plain.play("end")
    async with start_app(table("person", "random", position=DRAWS_NEXT)) as user:
        live = user.screen.live
        await user.type_move("a1b1")
        await user.until(lambda: len(live.game.moves) > 3 and user.screen.board.entry)
        first_try = live.game.moves
        await user.press("u")
        await user.until(lambda: user.screen.board.position == live.game.start)
        assert saved()[0].moves == []
        await user.press("i")
        await user.sees("Hint: take")
        assert user.screen.board.suggested in live.position.legal_moves()
        await user.type_move("a1b1")
        await user.until(lambda: len(live.game.moves) > 3 and user.screen.board.entry)
        assert live.game.moves == first_try
        assert first_try[1] == drawn and len(drawn.drawn_marbles) == 8
    assert saved()[0].tags["aids"] == ["hint", "position", "undo"]


@pytest.mark.slow
async def test_the_first_hint_of_a_game_shows_all_its_moves(start_app, table):
    async with start_app(table("person", "random")) as user:
        await user.is_asked()
        await user.press("i")
        await user.until(lambda: user.text.count("%  Take 2 ") == 3)
        await user.until(lambda: user.screen.query_one("TurnLog").scroll_y == 0)


async def test_the_bots_last_turn_stays_in_words(start_app, table):
    only_take = "RR/G/B/Y/P 1,2 -:26:-:0 -:21:-:0 1 take"
    async with start_app(table("greedy", "person", position=only_take)) as user:
        await user.is_asked()
        await user.sees("1–2 greedy took 2 red (a1 a2); track a refilled.")


@pytest.mark.slow
async def test_undo_and_leaving_stop_a_search(start_app, table):
    async with start_app(table("person", SLOW, position=DRAWS_NEXT)) as user:
        await user.type_move("a1b1")
        await user.sees("is thinking")
        await user.press("u")
        assert await user.is_asked() == Position.parse(DRAWS_NEXT)
        await user.until(lambda: not is_thinking())
        await user.type_move("a1b1")
        await user.until(is_thinking)
        await user.press("escape")
        await user.reaches(HomeScreen)
        await user.until(lambda: not is_thinking())


@pytest.mark.slow
async def test_resigning_asks_first_and_gives_the_win_away(start_app, table, saved):
    async with start_app(table("person", "greedy")) as user:
        await user.press("x")
        await user.reaches(Confirm)
        await user.press("escape")
        await user.reaches(PlayScreen)
        assert saved() == []
        await user.press("x")
        await user.reaches(Confirm)
        await user.press("enter")
        await user.reaches(ResultDialog)
        assert "greedy wins: You resigned" in user.text
    assert [(record.ending, record.winners) for record in saved()] == [("resigned", [1])]


@pytest.mark.slow
async def test_the_tutor_warns_of_a_blunder_and_lets_a_good_move_pass(start_app, table, saved):
    async with start_app(table("person", "greedy", position=CAN_BLUNDER)) as user:
        await user.is_asked()
        await user.press("t")
        user.app.clear_notifications()
        await user.press("1")
        await user.sees("ends the game: a loss")
        await user.press("enter")
        await user.sees("looks like a blunder")
        await user.press("enter")  # think again
        assert await user.is_asked() == Position.parse(CAN_BLUNDER)
        await user.type_move("26")
        await user.reaches(ResultDialog)
    [record] = saved()
    assert (list(map(str, record.moves)), record.winners) == (["brew26"], [0])
    assert "tutor" in record.tags["aids"]


@pytest.mark.slow
async def test_a_key_skips_the_animation(start_app, table, monkeypatch):
    from tui.board import animation, widget

    def endless(before, move):
        return (frame._replace(seconds=600) for frame in animation.frames_of(before, move))

    monkeypatch.setattr(widget, "frames_of", endless)
    async with start_app(table("person", "greedy", position=DRAWS_NEXT), animations=True) as user:
        await user.type_move("a1b1")
        await user.sees("You took 2 red (a1 b1).")
        assert user.text.count("[R]") == 2 and user.screen.board.entry is None
        await user.press("z")
        assert (await user.is_asked()).mover == 0
        assert len(user.screen.live.game.moves) >= 4


async def test_a_disk_that_refuses_the_game_gives_a_message_and_play_goes_on(
    start_app, table, home
):
    (home / "games").write_text("a file in the folder's place")
    async with start_app(table("person", "greedy", position=DRAWS_NEXT)) as user:
        await user.type_move("a1b1")
        await user.sees("The game is not saved")
        await user.until(lambda: len(user.screen.live.game.moves) >= 4)


async def test_threats_follow_the_take_under_the_cursor(start_app, table):
    close = "RB/RY/GY/BP/GP 1,2 -:26:-:0 RBB:-:6:0 1 take"
    async with start_app(table("person", "greedy", position=close)) as user:
        await user.sees("greedy could end the game and win!")
        assert " 1△" in user.text and " 2△" in user.text
        await user.press(*"a1b1")
        await user.sees("greedy can brew △2 after one take.")
        assert " 1△" not in user.text


async def test_four_players_are_warned_of_the_final_round(start_app, table):
    rules = Rules(players=4)
    dealt = Game(rules, 1).position
    hands = [",".join(map(str, range(first, first + 6))) for first in (5, 11, 17, 23)]
    seats = f"RRRBBB:{hands[0]}:-:0 " + " ".join(f"-:{hand}:-:0" for hand in hands[1:])
    position = f"{'/'.join(track[:1] for track in dealt.tracks)} 1,2,3,4 {seats} 1 brew"
    async with start_app(table("person", *["random"] * 3, position=position)) as user:
        await user.sees("Two more brews from the market empty the deck")
        await user.press("1")
        await user.sees("Enter brews Ember Tonic: 2 points, 1 white.")
        await user.press("enter")
        await user.sees("Enter brews Tide Tonic: the final round follows!")
        assert "One more brew from the market" in user.text
