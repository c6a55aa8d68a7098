"""However a game came to be stored twice, every reader sees it once."""

import json
import logging
import multiprocessing
import shutil
import subprocess
import sys

import pytest

from potion_ai import Game, InputError, Rules, read_games
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, GameRecord, Place, save_game
from tournaments import Plan, run_tournament
from tournaments.running.log import RunLog
from tournaments.stats.standings import read_standings

BOTS = ["greedy", "random"]


def run(folder, progress=None, bots=BOTS, **settings):
    return run_tournament(
        Plan.of(bots, **settings), folder, jobs=1, progress=progress, report=False
    )


@pytest.mark.slow
def test_games_that_come_back_with_their_header_are_not_doubled(tmp_path):
    run(tmp_path, rules=Rules(hand_size=3), deals=6)
    file = tmp_path / "games.potion"
    file.write_bytes(bytes(2048) + file.read_bytes()[2048:])
    run(tmp_path, rules=Rules(hand_size=3), deals=6)
    assert read_standings(tmp_path).games == len(list(read_games(tmp_path, print))) == 12


@pytest.mark.parametrize("name", ["copy.potion", "games.potion"])
@pytest.mark.slow
def test_a_copied_or_joined_file_changes_no_figure(tmp_path, run_potion, name):
    def figures():
        standings = read_standings(tmp_path).as_dict()
        profile = json.loads(run_potion("profile", tmp_path, "greedy", "--reviews=1", "--json")[1])
        return standings | {"warnings": []}, profile, len(GameIndex(tmp_path))

    run(tmp_path, sprt="0,5", deals=12)
    before, games = figures(), (tmp_path / "games.potion").read_bytes()
    with (tmp_path / name).open("ab") as file:
        file.write(games)
    assert figures() == before
    assert "24 left out" in read_standings(tmp_path).warnings[0]
    assert run(tmp_path, sprt="0,5", deals=12).played == 0


@pytest.mark.slow
def test_notes_on_either_copy_are_kept_and_can_be_deleted(tmp_path):
    run(tmp_path, deals=1)
    Notebook(GameIndex(tmp_path), 0).comment(Place(1), "on both")
    shutil.copy(tmp_path / "games.potion", tmp_path / "other.potion")
    for file in ("games", "other"):
        Notebook(GameIndex(tmp_path / f"{file}.potion"), 0).comment(Place(2), f"on {file}")
    notebook = Notebook(GameIndex(tmp_path), 0)
    notes = notebook.tree.record.notes
    assert [note.text for note in notes] == ["on both", "on games", "on other"]
    for note in notes[::2]:
        notebook.comment(note.place, "", replacing=note)
    assert [note.text for note in next(read_games(tmp_path)).notes] == ["on games"]


@pytest.mark.parametrize("to", ["out/moved.potion", "elsewhere.potion"])
@pytest.mark.slow
def test_a_file_that_is_moved_during_the_run_stops_it_and_the_resume_is_whole(tmp_path, to):
    def move(status):
        if not (tmp_path / to).exists():
            (tmp_path / "out" / "games.potion").rename(tmp_path / to)

    settings = {"rules": Rules(hand_size=3), "deals": 40}
    run(tmp_path / "out", **settings | {"deals": 5})
    with pytest.raises(InputError, match=r"games\.potion was moved"):
        run(tmp_path / "out", move, **settings)
    status = run(tmp_path / "out", **settings)
    assert (status.games, status.played) == (80, 70 if to.startswith("out") else 80)
    assert read_standings(tmp_path / "out").games == 80


@pytest.mark.parametrize("openings", [None, "even-2"])
@pytest.mark.parametrize("name", ["other.potion", "games.potion"])
@pytest.mark.slow
def test_a_deal_is_known_by_its_seed_too(tmp_path, openings, name):
    for seed in (0, 1):
        run(tmp_path / str(seed), seed=seed, deals=5 + seed, openings=openings)
    with (tmp_path / "0" / name).open("ab") as file:
        file.write((tmp_path / "1" / "games.potion").read_bytes())
    standings = read_standings(tmp_path / "0")
    assert (standings.games, standings.deals) == (22, 11)
    assert run(tmp_path / "0", deals=6, openings=openings).played == 2


@pytest.mark.slow
def test_forfeits_at_three_players_leave_the_others_ratings_as_they_were(tmp_path, write):
    def lead(folder):
        elo = {player.name: player.elo for player in read_standings(folder).players}
        return elo["greedy"] - elo["random"]

    raises = f"{write('raises.py', 'class Bot: choose = None.__class__')}:Bot"
    for name, more in (("without", []), ("with", [raises])):
        run(tmp_path / name, bots=[*BOTS, "novice", *more], rules=Rules(players=3), deals=30)
    assert lead(tmp_path / "without") > 400
    assert lead(tmp_path / "with") == pytest.approx(lead(tmp_path / "without"), abs=15)


def test_groups_that_never_met_are_flagged(save_results, tmp_path):
    save_results([(0, "AB", [0]), (1, "CD", [0]), (2, "DE", [1])])
    (warning,) = read_standings(tmp_path).warnings
    assert warning.endswith("within each: A and B; C, D and E.")


@pytest.mark.slow
def test_a_timed_run_does_not_wait_for_the_end_of_a_vast_deal(tmp_path, monkeypatch):
    monkeypatch.setattr("tournaments.running.runner._MIN_OVERTIME", 0.2)
    bots = [f"b{n}=mcts:ms=5" for n in range(29)]
    status = run(tmp_path, bots=bots, rules=Rules(players=4), duration=0.2)
    assert status.games < status.plan["games_per_deal"] == 95_004
    assert status.message.startswith("the time is up, in a deal")


def test_the_log_keeps_its_last_lines_where_a_queue_has_no_size(tmp_path, monkeypatch):
    def unknown(queue):
        raise NotImplementedError

    multiprocessing.get_context("spawn").Queue().close()
    monkeypatch.setattr("multiprocessing.queues.Queue.qsize", unknown)
    log = RunLog()
    log.write_to(tmp_path / "log.txt")
    for number in range(500):
        logging.getLogger("potion.test").info("line %d", number)
    log.close()
    assert (tmp_path / "log.txt").read_text().count("] line ") == 500


@pytest.mark.slow
def test_a_run_leaves_its_callers_start_method_open(tmp_path):
    code = f"""
import multiprocessing
from tournaments import Plan, run_tournament
run_tournament(Plan.of({BOTS}, deals=1), {str(tmp_path)!r}, jobs=1)
print(multiprocessing.get_start_method(allow_none=True))
"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"None"


@pytest.mark.slow
def test_games_that_a_run_of_fewer_bots_saved_count_in_their_own_places(tmp_path):
    three = ["random", "greedy", "novice"]
    run(tmp_path / "two", bots=three[1:], deals=5)
    run(tmp_path / "three", bots=three, deals=1)
    shutil.copy(tmp_path / "two" / "games.potion", tmp_path / "three" / "other.potion")
    assert run(tmp_path / "three", bots=three, deals=5).played == 16
    assert {met.games for met in read_standings(tmp_path / "three").meetings} == {10}


@pytest.mark.slow
def test_another_folders_game_with_the_same_id_is_a_copy_only_if_it_went_alike(tmp_path):
    run(tmp_path / "a", deals=2)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert len(GameIndex(tmp_path)) == 4
    first = next(read_games(tmp_path))
    game = Game(seed=0, start=first.start)
    while not game.position.is_over:
        game.play(game.position.legal_moves()[0])
    save_game(tmp_path / "b" / "games.potion", GameRecord.of(game, first.players, id=first.id))
    assert len(GameIndex(tmp_path)) == 5
