"""Files that release 3d94091 wrote, and the rule that lets formats grow past them.

`night` was played in this folder by `potion tournament` with `BOTS` and `FLAGS`, for two deals.
`three-deals.txt` has the id and the moves of each game that the release plays in three.
"""

import json
import shutil
from pathlib import Path

import msgpack
import pytest

from bots.external.protocol import game_lines
from potion_ai import InputError, Rules, read_games
from potion_ai.records import codec
from potion_ai.records.frames import HEAD_SIZE
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.writer import write_game
from tournaments import Plan, run_tournament
from tournaments.results.folder import default_folder
from tui.play.live_game import LiveGame

STORED = Path(__file__).parent / "stored"
BOTS = ["greedy", "mcts:sims=20", "random", "mine=dicer.py:Dicer"]
FLAGS = ["--seed", "7", "--rule", "hand_size=3"]
NEWER = Rules(starting_whites=(0, 1))


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def test_its_results_folder_resumes_with_the_games_that_it_would_play(stored, run_potion):
    before = Path("night/games.potion").read_bytes()
    status, _, told = run_potion("tournament", *BOTS, *FLAGS, "--deals", 3, "--out", "night")
    assert (status, "resuming after 12 games" in told) == (0, True)
    assert told.count("plays as another version") == 1
    assert '"random" plays as another version: an upgrade of Potion AI changed it' in told
    assert Path("night/games.potion").read_bytes().startswith(before)
    games = [
        f"{game.id} {' '.join(map(str, game.moves))}"
        for game in read_games("night")
        if "random" not in game.ladder_names
    ]
    assert len(games) == 3 * 6 + 2 * 6
    assert set(games) <= set(Path("three-deals.txt").read_text().splitlines())


def test_its_annotated_game_and_its_text_export_are_one_game():
    (record,) = read_games(STORED / "annotated.potion")
    assert [(item.kind, item.move, item.text) for item in record.annotations] == [
        ("comment", 0, "بازی خوب"),
        ("variation", 1, ""),
        ("comment", 3, "Too\nhasty"),
        ("mark", 3, "?!"),
    ]
    text = (STORED / "annotated.txt").read_text(encoding="utf-8")
    assert parse_game(text) == record
    assert write_game(record) == text


def test_its_unfinished_game_goes_on(stored):
    (record,) = read_games("unfinished.potion")
    live = LiveGame.resume(record, Path("unfinished.potion"))
    assert (len(record.moves), live.position) == (6, record.positions()[-1])


def test_older_rules_keep_their_default_folder_and_protocol_line():
    assert default_folder(Plan.of(["greedy", "random"])).name == "greedy-random-6d7b91de"
    assert game_lines(0, Rules()).splitlines()[1].endswith("opening=calm explosions=sweep")


@pytest.mark.slow
def test_a_newer_rule_enters_every_format_and_raises_its_version(tmp_path):
    plan = Plan.of(["greedy", "random"], rules=NEWER, deals=1)
    run_tournament(plan, tmp_path, jobs=1, report=False)
    record = next(read_games(tmp_path))
    assert record.rules == parse_game(write_game(record)).rules == NEWER
    assert write_game(record).startswith("Potion game, format 2\n")
    assert msgpack.unpackb(codec.encode_header(NEWER, {})[HEAD_SIZE:])[1] == 2
    assert json.loads((tmp_path / "tournament.json").read_text())["version"] == 2
    assert game_lines(0, NEWER).splitlines()[1].endswith(" starting_whites=0/1")
    assert default_folder(plan) != default_folder(Plan.of(["greedy", "random"]))
    assert run_tournament(plan, tmp_path, jobs=1, report=False).played == 0
    with pytest.raises(InputError, match='starting_whites "0/1", not "none"'):
        run_tournament(Plan.of(["greedy", "random"]), tmp_path, jobs=1)


def test_a_rule_that_a_header_lacks_is_standard():
    header = msgpack.unpackb(codec.encode_header(Rules(players=3), {})[HEAD_SIZE:])
    header[3] = {"players": 3}
    assert codec.decode_header(msgpack.packb(header))[1] == Rules(players=3)
