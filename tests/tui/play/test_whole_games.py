import pytest

from bots import create_bot
from potion_ai import Game, Rules
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen

pytestmark = pytest.mark.slow


def played_without_the_app(rules, seed):
    game = Game(rules, seed)
    while not game.position.is_over:
        game.play(greedy(game.position))
    return game


def greedy(position):
    return create_bot("greedy", 1).choose(position)


async def test_two_people_type_a_whole_game_and_it_is_the_game_of_that_seed(
    start_app, table, saved
):
    expected = played_without_the_app(Rules(potions_to_end=2), 7)
    async with start_app(table("Ada=person", "person", potions_to_end=2)) as user:
        await user.play_to_the_end(greedy)
        assert isinstance(user.screen, ResultDialog)
        winner = ["Ada", "Player 2"][expected.position.winners()[0]]
        assert f"{winner} wins" in user.text
    [record] = saved()
    assert record.moves == list(expected.moves)
    assert (record.ending, record.scores) == ("finished", expected.position.scores())
    assert record.tags["people"] == [0, 1]


async def test_a_whole_game_by_mouse_against_two_bots(start_app, table, saved):
    chosen = []

    def choose(position):
        chosen.append((position, greedy(position)))
        return chosen[-1][1]

    async with start_app(table("random", "person", "greedy"), size=(130, 40)) as user:
        await user.play_to_the_end(choose, user.click_move)
        await user.click("#rematch")
        await user.until(lambda: isinstance(user.screen, PlayScreen) and user.screen.is_mounted)
        assert user.screen.live.names == ["You", "greedy", "random"]
        assert not user.screen.live.game.moves
    [record] = saved()
    played = [(p, move.bare) for p, move in zip(record.positions(), record.moves, strict=False)]
    assert record.ending == "finished"
    assert len(chosen) > 3
    assert all(decision in played for decision in chosen)


async def test_a_whole_game_by_arrows_and_enter(start_app, table, saved):
    async with start_app(table("person", "greedy", potions_to_end=1)) as user:
        board = user.screen.board

        async def steer(move):
            if move.spots:
                while board.entry.cursor.track != move.spots[0].track:
                    await user.press("right")
                while (gap := move.spots[0].place - board.entry.cursor.place) != 0:
                    await user.press("up" if gap > 0 else "down")
                if len(move.spots) == 2:
                    await user.press("space")
            while board.entry.move != move:
                await user.press("down")
            await user.press("enter")

        await user.play_to_the_end(greedy, steer)
    [record] = saved()
    mine = [
        pair for pair in zip(record.positions(), record.moves, strict=False) if not pair[0].mover
    ]
    assert record.ending == "finished"
    assert all(move.bare == greedy(position) for position, move in mine)


async def test_bots_alone_play_to_the_end(start_app, table, saved):
    async with start_app(table("greedy", "greedy", potions_to_end=1)) as user:
        await user.reaches(ResultDialog)
    assert [(r.players, r.ending) for r in saved()] == [(["greedy", "greedy 2"], "finished")]
