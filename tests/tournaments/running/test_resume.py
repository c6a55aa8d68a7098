import errno
import json
import shutil
from pathlib import Path

import pytest

from bots.external.identity import Identity
from potion_ai import Game, InputError, Rules, read_games
from potion_ai.records import GameIndex
from tournaments import Plan, run_tournament
from tournaments.planning.suites import load_openings
from tournaments.results.folder import default_folder, locked, read_status, stop_run
from tournaments.results.plans import Run, read_plan
from tournaments.run import start_detached
from tournaments.stats.standings import read_standings

BOTS = ["greedy", "random", "fast=mcts:sims=20"]
STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    run_tournament(Plan.of(BOTS, deals=10), folder, jobs=1)
    return folder


def test_a_run_saves_games_that_replay_with_a_log_and_a_report(clean):
    games = list(read_games(clean))
    assert [game.tags["deal"] for game in games] == sorted(list(range(10)) * 6)
    assert all(game.positions()[-1].winners() == game.winners != [] for game in games)
    assert len({game.id for game in games}) == 60
    assert len({game.start for game in games}) == 10
    assert "ready" in (clean / "log.txt").read_text()
    assert "fast" in (clean / "report.html").read_text()
    status = read_status(clean)
    assert (status.state, status.games, status.planned) == ("finished", 60, 60)


@pytest.mark.slow
def test_added_deals_and_bots_play_only_what_is_new_on_any_number_of_workers(
    clean, tmp_path, games_of
):
    run_tournament(Plan.of(BOTS[:2], deals=4), tmp_path, jobs=1, report=False)
    status = run_tournament(Plan.of(BOTS[::-1], deals=10), tmp_path, jobs=2, report=False)
    assert (status.played, status.games) == (52, 60)
    assert games_of(tmp_path) == games_of(clean)


@pytest.mark.slow
def test_games_that_a_cut_or_damage_took_are_played_again(clean, tmp_path, games_of):
    folder = shutil.copytree(clean, tmp_path / "copy")
    data = bytearray((folder / "games.potion").read_bytes())
    data[GameIndex(clean).rows["offset"][30] + 40] ^= 1  # the file's middle may be a header
    (folder / "games.potion").write_bytes(data[:-10])
    assert run_tournament(Plan.of(BOTS, deals=10), folder, jobs=1, report=False).played == 2
    with pytest.warns(match="damage"):
        assert games_of(folder) == games_of(clean)


@pytest.mark.parametrize(
    ("bots", "settings", "message"),
    [
        (BOTS, {"seed": 1}, "with seed 0, not 1"),
        (BOTS, {"rules": Rules(depth=5)}, "other rules: depth 4, not 5"),
        (BOTS, {"rules": Rules(deck=Rules().deck[:-1])}, "other rules: deck"),
        (BOTS, {"clock": "5+1"}, 'clock "none", not "5\\+1"'),
        (BOTS[:2], {}, 'the bot "fast", which is missing'),
    ],
)
def test_another_tournament_on_the_same_folder_is_refused(clean, bots, settings, message):
    before = read_plan(clean)
    plan = Plan.of(bots, **settings)
    with pytest.raises(InputError, match=message):
        Run(clean, plan, [Identity(bot.source.version) for bot in plan.bots]).begin()
    assert read_plan(clean) == before


@pytest.mark.slow
def test_a_folder_with_a_users_own_report_is_refused_before_any_game(tmp_path, write):
    mine, plan = write("report.html", "<p>Mine</p>"), Plan.of(BOTS[:2], deals=1)
    with pytest.raises(InputError, match=r"report\.html is not replaced"):
        run_tournament(plan, tmp_path, jobs=1)
    assert (mine.read_text(), list(tmp_path.glob("*.potion"))) == ("<p>Mine</p>", [])
    run_tournament(plan, tmp_path, jobs=1, force=True)
    assert "greedy" in mine.read_text()


def test_a_file_system_without_locks_is_named_as_the_cause(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with pytest.raises(InputError, match=r"cannot be locked \(No locks"), locked(tmp_path):
        pass


@pytest.mark.slow
def test_a_second_runner_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(InputError, match="another tournament is running"):
        run_tournament(Plan.of(BOTS), tmp_path, jobs=1)
    assert not (tmp_path / "games.potion").exists()


def test_the_default_folder_follows_what_a_resume_must_keep(home):
    folder = default_folder(Plan.of(BOTS))
    assert folder.is_relative_to(home)
    assert folder == default_folder(Plan.of(BOTS[::-1], deals=5))
    assert folder != default_folder(Plan.of(BOTS, seed=1))


@pytest.mark.slow
def test_a_timed_run_stops_on_whole_deals_which_start_from_the_openings(
    tmp_path, write, monkeypatch
):
    monkeypatch.setattr("tournaments.running.runner._MIN_OVERTIME", 60)
    rules = Rules(players=3)
    suite = write("suite.txt", "\n".join(str(Game(rules, seed).position) for seed in range(3)))
    plan = Plan.of(BOTS[:2], rules=rules, duration=0.3, openings=suite)
    status = run_tournament(plan, tmp_path / "out", jobs=1, report=False)
    openings = load_openings(suite, rules)
    starts = [game.start for game in read_games(status.folder)]
    assert starts == [openings[deal % 3] for deal in range(status.games // 6) for _ in range(6)]
    assert status.games >= 6
    assert status.message == "the time is up"


@pytest.mark.slow
def test_an_sprt_at_three_players_stops_with_its_verdict(tmp_path):
    plan = Plan.of(BOTS[:2], rules=Rules(players=3), sprt="0,100")
    seen = []
    status = run_tournament(plan, tmp_path, jobs=1, progress=seen.append, report=False)
    assert seen[0].message == "LLR 0.00 (-2.94, 2.94) normalized"
    assert status.message == "the SPRT has its verdict"
    assert read_standings(tmp_path).as_dict()["sprt"]["verdict"] == "H1"


@pytest.mark.slow
def test_a_detached_run_can_be_watched_and_stopped(tmp_path, wait_until):
    folder = start_detached(Plan.of(BOTS, duration="2m"), tmp_path, jobs=1)
    try:
        assert wait_until(lambda: read_status(folder).games and read_status(folder)).running
    finally:
        stop_run(folder)
    wait_until(lambda: not read_status(folder).running)
    assert read_status(folder).state == "interrupted"
    assert read_status(folder).games == len(list(read_games(folder)))


def test_a_stored_plan_of_version_one_still_opens_and_resumes(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "old")
    assert read_status(folder).planned == 6
    run = Run(folder, Plan.of(["random", "greedy"], seed=7, clock="10+0.1"), [Identity("1")] * 2)
    run.begin()
    assert (run.roster, run.changes) == (["greedy", "random"], [])


@pytest.mark.parametrize(
    ("text", "message"), [("", "damaged"), ("[]", "damaged"), ('{"version": 99}', "newer version")]
)
def test_a_plan_that_cannot_be_read_gets_a_message(write, text, message):
    with pytest.raises(InputError, match=message):
        read_status(write("tournament.json", text).parent)


def test_a_note_of_a_run_whose_process_is_gone_is_not_believed(clean, tmp_path):
    folder = shutil.copytree(clean, tmp_path / "copy")
    noted = json.loads((folder / ".status.json").read_text())
    (folder / ".status.json").write_text(json.dumps(noted | {"state": "running", "born": -5}))
    assert read_status(folder).state == "finished"


@pytest.mark.slow
def test_a_hidden_twin_does_not_pass_for_games(tmp_path):
    (tmp_path / "._games.potion").write_bytes(b"\0\5\26\7")
    status = run_tournament(Plan.of(["greedy", "random"], deals=1), tmp_path, jobs=1, report=False)
    assert (status.state, status.games) == ("finished", 2)


@pytest.mark.slow
def test_a_run_from_python_gets_the_report_with_replays(tmp_path):
    seen = []
    plan = Plan.of(["greedy", "random"], deals=2)
    run_tournament(plan, tmp_path, jobs=1, on_standings=seen.append)
    assert [standings.games for standings in seen] == [4]
    replays = list((tmp_path / "report-games").iterdir())
    report = (tmp_path / "report.html").read_text("utf-8")
    assert replays
    assert all(f"report-games/{replay.name}" in report for replay in replays)
