import dataclasses

import pytest
from textual import events

from potion_ai import InputError, Move, Position, Rules, read_games
from potion_ai.records import Forfeit
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.transfer import export_text, import_records
from tui.play.live_game import LiveGame
from tui.play.messages import ReceiveDialog, SendDialog
from tui.play.players import seat_players
from tui.play.result_dialogs import ResultDialog


def invite(start=None):
    players = seat_players(["Ada=person", "Bo=friend"], "You")
    live = LiveGame.begin(players, start or Rules(depth=2))
    live.save()
    return live


def take_turn(live):
    """Play this side's turn, and return the message."""
    while not live.is_over and not live.awaits_friend:
        live.play(live.position.legal_moves()[0], 1)
    live.save()
    return export_text(live.record())


def receive(message, folder):
    folder.mkdir(exist_ok=True)
    [done] = import_records([record := parse_game(message)], folder)
    return LiveGame.load(done.file, record.id), done.news


def test_a_whole_game_goes_back_and_forth_without_a_seed(home, tmp_path):
    live, folders = invite(), [tmp_path / "friend", home / "games"]
    while not live.is_over:
        sender = live.names[live.position.mover]
        message = take_turn(live)
        live, news = receive(message, folders[0])
        folders.reverse()
        assert "seed" not in message and [line.split()[0] for line in news] == [sender]
        assert not live.can_undo
    [ours], [theirs] = read_games(home / "games"), read_games(tmp_path / "friend")
    assert ours.moves == theirs.moves and any(move.drawn_marbles for move in ours.moves)
    assert (ours.tags["people"], theirs.tags["people"]) == ([0], [1])
    assert "seed" not in ours.tags | theirs.tags


def changed(record, moves):
    start = record.start
    for move in moves:
        start = start.after(move)
    return dataclasses.replace(record, moves=moves, times=[0] * len(moves), scores=start.scores())


@pytest.mark.parametrize(
    ("moves", "fields", "cause"),
    [
        ("b3d3 end a1e1 end", {}, "changes move 1 from a3c3 to b3d3"),
        ("a3c3 end b3d3 end a1e1", {}, "plays move 5 for you"),
        ("a3c3 end", {"ending": "resigned", "forfeit": Forfeit(0, "resigned")}, "resigns for you"),
        ("a3c3", {"ending": "resigned", "forfeit": Forfeit(1, "resigned")}, "takes back move 2"),
        ("a3c3 end b3d3 end", {"players": ["Bo", "Ada"]}, "changes the deal, the rules or the"),
        ("b3d3 end", {"tags": {}}, "changes move 1"),
    ],
)
def test_a_reply_that_changes_the_game_is_refused(home, saved, moves, fields, cause):
    live = invite(Position.parse("RGB/GPY/YPB/PGY/RPG 8,9 -:26:-:0 -:27:-:0 1 take"))
    for move in ("a3c3", "end"):
        live.play(Move.parse(move), 0)
    live.save()
    before = saved()
    reply = changed(live.record(), list(map(Move.parse, moves.split())))
    with pytest.raises(InputError, match=cause):
        import_records([dataclasses.replace(reply, **fields)], home / "games")
    assert saved() == before


def test_the_table_is_checked_and_nobody_is_called_you():
    players = seat_players(["person", "friend"], "You")
    assert [player.name for player in players] == ["Player 1", "Player 2"]
    with pytest.raises(InputError, match="has no seed"):
        LiveGame.begin(players, Rules(), 7)
    with pytest.raises(InputError, match="a person and a friend"):
        LiveGame.begin(seat_players(["Brewer", "friend"], "You"), Rules())


def test_the_commands_default_to_the_saved_games_and_tell_the_new_turn(run_potion, tmp_path):
    assert "no games" in run_potion("analyze")[2]
    take_turn(invite())
    take_turn(live := invite())
    status, message, _ = run_potion("export")
    assert not status and f"id: {live.id}" in message
    (reply := tmp_path / "reply.txt").write_text(take_turn(receive(message, tmp_path / "bo")[0]))
    said = run_potion("import", reply)[1]
    assert said.startswith("Bo took") and "annotation" not in said
    assert "Ada vs Bo" in run_potion("analyze", "--game", 1, "--effort", 0.01)[1]


@pytest.mark.slow
async def test_two_keys_send_a_move_and_take_the_reply(start_app, tmp_path):
    invite(Position.parse("RBG/RGB/BYP/GPY/YPB 26,27 -:22:-:0 RRGG:2,6:21,28:0 1 take"))
    async with start_app() as user:
        await user.sees("Ada vs Bo, by message")
        await user.press("c")
        await user.is_asked()
        await user.type_move("c2d3")
        await user.sees("Press o to send")
        await user.press("o")
        await user.reaches(SendDialog)
        user.screen.query_one("#file").value = str(file := tmp_path / "move.txt")
        await user.press("enter")
        assert file.read_text() == user.app.clipboard
        friend, _ = receive(user.app.clipboard, tmp_path / "friend")
        for move in ("a1b1", "brew6"):
            friend.play(Move.parse(move), 0)
        await user.press("p")
        await user.reaches(ReceiveDialog)
        user.app.post_message(events.Paste("Hello [/x]"))
        await user.sees("not a game in text form")
        user.app.post_message(events.Paste(export_text(friend.record()).replace("\n", "\r")))
        await user.reaches(ResultDialog)
        assert "Bo wins" in user.text
        assert any("Bo took 2 red" in note.message for note in user.app._notifications)


def test_an_invitation_before_the_first_move_gives_the_friend_the_other_seat(home, tmp_path):
    theirs, _ = receive(export_text(invite().record()), tmp_path / "friend")
    assert (theirs.people, theirs.awaits_friend) == ([1], True)


def test_a_name_that_the_message_shortens_does_not_spoil_the_reply(home, tmp_path):
    live = LiveGame.begin(seat_players(["/me/x=person", "Bo=friend"], "You"), Rules(depth=2))
    theirs, _ = receive(take_turn(live), tmp_path / "friend")
    ours, _ = receive(take_turn(theirs), home / "games")
    assert (ours.people, ours.game.moves) == ([0], theirs.game.moves)
