import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from bots.processes.child import WorkerError
from potion_ai import InputError
from potion_ai.records import GameIndex
from tournaments import Plan, run_tournament


@pytest.fixture
def distributed():
    return pytest.importorskip("distributed")


@pytest.mark.slow
def test_a_cluster_plays_the_same_games_though_a_worker_dies_and_a_task_runs_twice(
    tmp_path, examples, games_of, monkeypatch, distributed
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


@pytest.mark.slow
def test_a_lost_scheduler_stops_the_run_in_words_and_the_folder_resumes(tmp_path, distributed):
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


FROZEN = """
import os, signal, sys
import distributed
from tournaments import Plan, run_tournament

def freeze_and_interrupt(status):
    if status.running and status.games:
        os.kill(int(sys.argv[2]), signal.SIGSTOP)
        calls.append(status)
        if len(calls) == 10:  # by now it has asked the frozen scheduler something
            os.kill(os.getpid(), signal.SIGINT)

calls, plan = [], Plan.of(["greedy", "random"], deals=10**6)
try:
    run_tournament(plan, sys.argv[3], scheduler=sys.argv[1], progress=freeze_and_interrupt)
except KeyboardInterrupt:
    sys.exit(130)
"""
CLUSTER = """
import sys, distributed
loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
machines = distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback)
print(machines.scheduler_address, flush=True)
sys.stdin.read()
"""


@pytest.mark.posix
@pytest.mark.slow
def test_ctrl_c_ends_a_run_whose_scheduler_is_frozen(tmp_path, distributed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], **pipes) as scheduler:
        try:
            arguments = scheduler.stdout.readline().strip(), str(scheduler.pid), tmp_path
            command = [sys.executable, "-c", FROZEN, *arguments]
            ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
        finally:
            scheduler.kill()
    assert (ended.returncode, ended.stderr) == (130, "")
    assert len(GameIndex(tmp_path)) > 0


@pytest.mark.slow
def test_games_that_keep_killing_workers_stop_the_run(tmp_path, monkeypatch, distributed):
    from tournaments.running import cluster

    def deadly(order, fixtures):
        os._exit(1)

    monkeypatch.setattr(cluster, "play_batch", deadly)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    settings = {"n_workers": 1, "scheduler_kwargs": {"allowed_failures": 0}}
    with distributed.LocalCluster(threads_per_worker=1, **settings, **loopback) as machines:
        plan = Plan.of(["greedy", "random"], deals=1)
        with pytest.raises(WorkerError, match=r"keep dying during .* deal 0 of"):
            run_tournament(plan, tmp_path, scheduler=machines.scheduler_address, report=False)
        machines.wait_for_workers(1)  # Dask cannot close a worker that it is still restarting


def test_a_plan_travels_without_the_classes_of_its_paths(examples, distributed):
    from tournaments.running.cluster import _pickle_portably

    plan = Plan.of([f"{examples}/hoarder.py:Hoarder", "greedy"])
    data = _pickle_portably((plan, PureWindowsPath(r"bots\mine.py")))
    assert b"pathlib" not in data
    assert pickle.loads(data) == (plan, Path("bots/mine.py"))


@pytest.mark.parametrize(
    ("release", "cause"), [("0.0.0", "the runner has 0.0.0"), (None, "No module named 'absent'")]
)
def test_a_worker_says_why_it_cannot_read_the_setup(monkeypatch, release, cause, distributed):
    from tournaments.running import cluster

    monkeypatch.setattr(cluster, "_where", lambda: "on a worker")
    with pytest.raises(InputError, match=cause):
        cluster._read_setup(pickle.dumps((release or cluster._release(), "", b"cabsent\nName\n.")))
