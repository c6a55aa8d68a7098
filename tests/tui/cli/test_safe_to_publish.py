"""Pages and exports hold no local path, command line, source line, bot's output or seed."""

import dataclasses
from pathlib import Path

import pytest

from potion_ai import Rules
from potion_ai.records import Forfeit, GameIndex, load_game, save_game
from potion_ai.records.public import exception_type
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.transfer import export_text, import_games
from tournaments import Plan, run_tournament
from tui.play.live_game import LiveGame
from tui.play.players import PERSON, Player

SEED = 918273645
CRASHES = """
class Bot:
    def choose(self, position):
        print("SECRET output")
        raise LookupError("SECRET message")  # SECRET source
"""
TRACEBACK = """Traceback (most recent call last):
  File "/SECRET/bot.py", line 3, in choose
    return table["SECRET"]
           ~~~~~^^^^^^^^^^
KeyError: 'SECRET'"""
PROGRAM, CLASS = "exec:perl /SECRET/collector.pl --token SECRET", "/SECRET dir/bot.py:Bot"


def assert_clean(texts, *private):
    for name, text in texts.items():
        assert [word for word in ("SECRET", *map(str, private)) if word in text] == [], name


def test_a_run_publishes_neither_its_seed_nor_what_a_bot_did(tmp_path, run_potion):
    (bot := tmp_path / "SECRET" / "crashes.py").parent.mkdir()
    bot.write_text(CRASHES)
    plan = Plan.of([f"{bot}:Bot", f"named={bot}:Bot", "random"], deals=1, seed=SEED)
    run_tournament(plan, out=tmp_path / "r", jobs=1)
    index = GameIndex(tmp_path / "r")
    assert "SECRET source" in index.load(0).forfeit.detail

    page = (tmp_path / "r" / "report.html").read_text("utf-8")
    text = run_potion("export", tmp_path / "r", "--game", 1)[1]
    assert_clean({"page": page, "text": text}, SEED, tmp_path)
    assert "crashes.py:Bot forfeited" in page
    assert "exception (LookupError)" in page
    assert "reason: exception\ndetail: LookupError\n" in text


@pytest.mark.slow
def test_no_output_has_a_private_name_or_the_path_of_damaged_games(
    tmp_path, run_potion, make_record, in_process, monkeypatch
):
    games = tmp_path / "SECRET games" / "games.potion"
    for seed in range(4):
        players = [PROGRAM, CLASS][:: 1 if seed % 2 else -1]
        forfeit = Forfeit(0, "exception", TRACEBACK) if seed == 3 else None
        save_game(games, make_record(seed, players=players, forfeit=forfeit))
    games.write_bytes(games.read_bytes() + b"damage")
    monkeypatch.chdir(tmp_path)
    quick, printed = ["--effort", 0.01], {}
    for command, *flags in (
        ["standings", "--markdown", "--html", "site/ladder.html"],
        ["standings", "--csv"],
        ["analyze", *quick, "--csv", "--html", "site/reviews.html"],
        ["export", "--game", 4, "--out", "site/game.txt", "--html", "site/replay.html"],
    ):
        for path in (games.parent, games.relative_to(tmp_path)):
            status, printed[command, flags[0], path], _ = run_potion(command, path, *flags)
            assert status == 0
            assert_clean({page: page.read_text("utf-8") for page in Path().glob("site/*.*")})
    flags = ["--html", "site/profile.html", "--suite", "site/suite.jsonl"]
    assert PROGRAM in run_potion("profile", games, PROGRAM, *quick, *flags)[1]

    written = {file.name: file.read_text("utf-8") for file in Path("site").rglob("*.*")}
    assert_clean(printed | written, tmp_path, "potion replay", "--token")
    assert all("exec:collector.pl" in text for text in written.values())
    assert "games.potion: cut short" in written["ladder.html"]
    assert "forfeited: exception (KeyError)" in written["replay.html"]


def test_a_warning_loses_its_folder_even_if_a_bot_is_named_like_it(
    tmp_path, run_potion, make_record, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    save_game(games := Path("Ada-SECRET", "games.potion"), make_record())
    games.write_bytes(games.read_bytes() + b"damage")
    assert "\ngames.potion: cut short" in run_potion("standings", games.parent, "--markdown")[1]


def test_a_balance_page_names_no_folder(tmp_path, run_potion, in_process):
    (folder := tmp_path / "SECRET").mkdir()
    (folder / "d.toml").write_bytes(Path("seeds/decks/apothecary.toml").read_bytes())
    (folder / "w.npz").write_bytes(Path("bots/champion.npz").read_bytes())
    flags = ["--bot", f"champion:depth=1,weights={folder / 'w.npz'}", "--deals", 10]
    run_potion("balance", f"deck={folder / 'd.toml'}", *flags, "--html", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert_clean({"page": page})
    assert "Balance of deck=d.toml" in page
    assert "weights=w.npz" in page


@pytest.mark.parametrize(
    ("detail", "name"),
    [
        (TRACEBACK, "KeyError"),
        (f"{TRACEBACK}\nSECRET: more of the message\nLast output:\n{TRACEBACK}X", "KeyError"),
        (f'{TRACEBACK}\n\nDuring…\n\n  File "a", line 1\n    x\nbot.f.<locals>.Oops', "Oops"),
        (f"its process exited with status 1\nLast output:\n{TRACEBACK}", ""),
        ("bot.py: it has no class Bot", ""),
        ("SECRET", ""),
    ],
)
def test_only_the_type_of_the_exception_is_taken_from_a_forfeit(detail, name):
    assert exception_type(Forfeit(0, "exception", detail)) == name


def test_notes_on_an_export_come_back_onto_the_private_original(tmp_path, make_record):
    forfeit, tags = Forfeit(1, "exception", TRACEBACK), {"seed": SEED, "folder": "/SECRET"}
    record = make_record(1, players=[PROGRAM, CLASS], stop_after=6, forfeit=forfeit, tags=tags)
    save_game(games := tmp_path / "a.potion", record)
    assert_clean({"text": export_text(record)}, SEED)
    (text := tmp_path / "a.txt").write_text(export_text(record) + "> Ouch\n")

    (done,) = import_games(text, games)
    assert (done.is_new, done.new_notes) == (False, 1)
    assert dataclasses.replace(load_game(games), annotations=()) == record


def test_a_friend_continues_an_exported_game_and_the_original_keeps_its_tags(tmp_path):
    def play_on(live):
        for _ in range(6):
            live.play(live.position.legal_moves()[0], 0.5)
        return live.record()

    mine = LiveGame.begin([Player("Ann", PERSON), Player(PROGRAM, PROGRAM)], Rules())
    mine.folder = Path("/SECRET")
    save_game(games := tmp_path / "a.potion", original := play_on(mine))
    assert_clean({"text": export_text(original)})
    theirs = LiveGame.resume(parse_game(export_text(original)), tmp_path / "theirs.potion")
    theirs.aids.add("hint")
    (text := tmp_path / "a.txt").write_text(export_text(play_on(theirs)))

    assert not import_games(text, games)[0].is_new
    merged = load_game(games)
    assert (len(merged.moves), merged.players) == (12, original.players)
    assert "hint" in merged.tags["aids"]
    assert merged.tags | {"aids": []} == original.tags
    assert LiveGame.resume(merged, games).position == theirs.position
