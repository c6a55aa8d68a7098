import os
import signal
from pathlib import Path

import pytest

from bots.processes.child import WorkerError
from potion_ai.records import GameIndex
from tournaments import Plan, run_tournament

distributed = pytest.importorskip("distributed")


def test_a_cluster_plays_the_same_games_though_a_worker_dies_and_a_task_runs_twice(
    tmp_path, examples, games_of, monkeypatch
):
    from tournaments.running import cluster

    unruly = Path(__file__).parent / "unruly_bots.py"
    bots = ["mcts:sims=20", f"{examples}/hoarder.py:Hoarder", f"{unruly}:Raises"]
    plan = Plan.of(bots, deals=6)
    run_tournament(plan, tmp_path / "local", jobs=1, report=False)

    def eventful(order, fixtures):
        from tournaments.running.cluster import play_batch

        batch = play_batch(order, fixtures)
        first = batch.games[0].fixture
        try:
            (tmp_path / "repeated" if first.deal == 0 else tmp_path / "killed").mkdir()
        except FileExistsError:
            return batch
        if first.deal == 0:
            raise distributed.Reschedule
        return os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(cluster, "play_batch", eventful)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as machines:
        address = machines.scheduler_address
        status = run_tournament(plan, tmp_path / "dask", scheduler=address, report=False)
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "repeated").exists()
    assert status.played == 36
    assert games_of(tmp_path / "dask") == games_of(tmp_path / "local")
    assert "Raises forfeits" in (tmp_path / "dask" / "log.txt").read_text()


def test_a_lost_scheduler_stops_the_run_in_words_and_the_folder_resumes(tmp_path):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    bots = ["greedy", "random"]
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as machines:

        def cut(status):
            if status.games:
                machines.close()

        address, plan = machines.scheduler_address, Plan.of(bots, deals=10**6)
        with pytest.raises(WorkerError, match="games so far are safe"):
            run_tournament(plan, tmp_path, scheduler=address, progress=cut, report=False)
    deals = len(GameIndex(tmp_path)) + 1
    assert run_tournament(Plan.of(bots, deals=deals), tmp_path, jobs=1, report=False).played > 0
