"""No command replaces a file that holds somebody's work."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from potion_ai import InputError
from potion_ai.records import save_game
from tournaments.reports.tournament import check_report_files

STORED = Path(__file__).parent / "stored"
QUICK = "--reviews 2 --effort 0.01"
COMMANDS = {
    "game.txt": "export r --game 1 --out",
    "replay.html": "export r --game 1 --html",
    "games.csv": "export r --table games --out",
    "moves.jsonl": "export r --table moves --out",
    "ladder.html": "standings r --html",
    "review.html": "analyze r --game 1 --effort 0.01 --html",
    "profile.html": "profile r Ada --reviews 0 --html",
    "suite.jsonl": f"profile r Ada {QUICK} --suite",
    "balance.html": "balance --bot random --deals 10 --html",
    "even.txt": "openings --count 1 --bot random --games 1 --out",
}


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch, make_record, in_process):
    monkeypatch.chdir(tmp_path)
    for seed in range(2):
        save_game(tmp_path / "r" / "games.potion", make_record(seed))


@pytest.fixture
def potion(run_potion):
    return lambda line: run_potion(*line.split())


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.slow
def test_own_output_is_replaced_until_somebody_writes_in_it(potion, name):
    file = Path("new", "folder", name)
    command = f"{COMMANDS[name]} {file}"
    assert [potion(command)[0] for _ in range(2)] == [0, 0]
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert potion(command)[0] == 0

    for own in (file.read_bytes() + b"# my own note\n", b"print('my bot')\n", b"\xff\x00"):
        file.write_bytes(own)
        status, _, error = potion(command)
        assert (status, file.read_bytes()) == (2, own)
        assert error.startswith(f"potion: {file} is not replaced")  # before any progress line
    assert potion(f"{command} --force")[0] == 0
    assert file.read_bytes() != own


@pytest.mark.parametrize("name", sorted(file.name for file in STORED.iterdir()))
def test_outputs_of_earlier_releases_are_replaced(potion, name):
    old = (STORED / name).read_bytes()
    Path(name).write_bytes(old)
    assert potion(f"{COMMANDS[name.partition('-')[2]]} {name}")[0] == 0
    assert Path(name).read_bytes() != old


def test_an_export_is_kept_until_its_notes_are_in_the_saved_game(potion, make_record):
    file = Path("game.txt")
    potion("annotate r --game 1 --move 2 --text Saved --mark ?")
    assert [potion(f"export r --game {game} --out {file}")[0] for game in (1, 2, 1)] == [0, 0, 0]
    file.write_text(file.read_text() + "  > By hand\n")
    assert "notes that the saved game lacks" in potion(f"export r --game 1 --out {file}")[2]
    potion(f"import {file} --out r")
    assert potion(f"export r --game 1 --out {file}")[0] == 0
    assert "By hand" in file.read_text()

    save_game("other.potion", make_record(7))
    assert "only copy of another game" in potion(f"export other.potion --out {file}")[2]


def test_a_table_with_a_column_of_notes_is_kept(potion):
    potion("export r --table games --out games.csv")
    head, *rows = Path("games.csv").read_text().splitlines()
    Path("games.csv").write_text("\n".join([f"{head},notes", *(f"{row},good" for row in rows)]))
    assert "is not replaced" in potion("export r --table games --out games.csv")[2]


def test_a_parquet_table_replaces_only_a_table(potion):
    pytest.importorskip("pyarrow")
    command = "export r --table games --out games.parquet"
    assert [potion(command)[0] for _ in range(2)] == [0, 0]
    Path("games.parquet").write_text("mine")
    assert "is not replaced" in potion(command)[2]


def test_a_plan_needs_force_and_games_are_never_replaced(potion):
    Path("r/tournament.json").write_text('{"version": 1}')
    assert "is not replaced" in potion("export r --game 1 --out r/tournament.json")[2]
    assert "holds the games" in potion("export r --game 1 --out r/games.potion --force")[2]
    assert "named for two outputs" in potion("export r --game 1 --out a --html ./a --force")[2]


def test_a_report_neither_replaces_nor_deletes_a_users_page(potion):
    assert potion("standings r --html r/report.html")[0] == 0
    check_report_files(Path("r/report.html"))
    (own := Path("r/report-games/game-99.html")).write_text("mine")
    with pytest.raises(InputError, match=r"game-99\.html is not replaced"):
        check_report_files(Path("r/report.html"))
    assert potion("standings r --html r/report.html --force")[0] == 0
    assert own.read_text() == "mine"
    own.replace("r/report.html")
    with pytest.raises(InputError, match=r"report\.html is not replaced"):
        check_report_files(Path("r/report.html"))


@pytest.mark.posix
@pytest.mark.parametrize(("name", "drafts"), [("SIGTERM", 0), ("SIGKILL", 1)])
def test_a_killed_export_leaves_no_draft_after_the_next_one(potion, name, drafts):
    code = (
        "import os, pathlib; from potion_ai.support.files.outputs import open_output\n"
        "with open_output(pathlib.Path('a.csv'), str):\n"
        f"    os.kill(os.getpid(), {getattr(signal, name).value})"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode
    assert len(list(Path().glob(".*.draft"))) == drafts
    potion("export r --table games --out b.csv")
    assert sorted(os.listdir()) == ["b.csv", "r"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("balance --judge greedy", "--judge is for --mend"),
        ("standings r --profiles", "give --html FILE too"),
        ("standings r --html a.html --reviews 2", "are for --profiles"),
        ("standings r --jobs 2", "--jobs is for --luck"),
        ("standings r --anchor Ada=1000 --anchor Bo=0", "give --anchor once"),
        ("analyze r --game 1 --reviews 3", "one of --game and --reviews"),
        ("analyze r --game 3 --player Ada", "did not play in game 3"),
        ("analyze a:b:c:d --jobs 2", "--jobs is for --rollout"),
        ("analyze a:b:c:d --rollout --effort 2", "--effort is for a search"),
        ("profile r Ada --reviews 0 --suite a.jsonl", "need reviews"),
    ],
)
def test_a_flag_that_would_have_no_effect_is_refused(potion, make_record, command, cause):
    save_game("r/games.potion", make_record(3, players=["Cy", "Di"]))
    status, _, error = potion(command)
    assert (status, cause in error) == (2, True)


def test_a_note_in_a_cell_of_an_exported_table_is_kept(potion):
    assert potion("export r --table games --out t.csv")[0] == 0
    noted = Path("t.csv").read_text().replace("finished", "check this one", 1)
    Path("t.csv").write_text(noted)
    assert "it was edited" in potion("export r --table games --out t.csv")[2]
    assert Path("t.csv").read_text() == noted
