import itertools

import psutil
import pytest

from bots.processes.child import WorkerError
from bots.processes.pool import map_jobs
from potion_ai import Move, NotationError


def test_results_come_in_the_order_of_the_items():
    seen = []
    items = ["__import__('time').sleep(0.2)", *map(str, range(99)), "print('x' * 10**6)"]
    results = map_jobs(eval, items, 2, lambda *counts: seen.append(counts))
    assert list(results) == [None, *range(99), None]
    assert seen[-1] == (101, 101)


def test_endless_items_are_drawn_as_needed_and_closing_ends_the_workers():
    before = set(psutil.Process().children())
    results = map_jobs(abs, itertools.count(0, -1), 2)
    assert list(itertools.islice(results, 3)) == [0, 1, 2]
    assert set(psutil.Process().children()) > before
    results.close()
    assert set(psutil.Process().children()) <= before


def test_an_error_is_raised_in_its_place():
    results = map_jobs(Move.parse, ["END", "fold", "a1"], 1)
    assert str(next(results)) == "end"
    with pytest.raises(NotationError, match="fold"):
        next(results)


def test_a_job_is_tried_again_after_a_death_but_not_for_ever(tmp_path):
    once = (
        f"import os\nif not os.path.exists(p := {str(tmp_path / 'd')!r}): os.mkdir(p), os.abort()"
    )
    assert list(map_jobs(exec, [once], 1)) == [None]
    with pytest.raises(WorkerError, match="status 7"):
        list(map_jobs(exec, ["import os; os._exit(7)"], 1))


def test_a_worker_imports_no_interface():
    probe = "__import__('tournaments.running.referee') and list(__import__('sys').modules)"
    [modules] = map_jobs(eval, [probe], 1)
    assert "numba" in modules
    assert not {"textual", "rich", "typer"} & set(modules)
