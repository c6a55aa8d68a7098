import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import potion_ai

CALLEE = """from potion_ai.engine.compiler.jit import kernel
@kernel
def inner() -> int:
    return {}
"""
CALLER = """from potion_ai import callee
from potion_ai.other import inner as other
from potion_ai.engine.compiler.jit import entry
@entry
def outer() -> int:
    return callee.inner() + other()
"""
SCRIPT = """from potion_ai.caller import outer
from potion_ai.engine.compiler import jit
print(jit.is_compiled(), end=" ")
print(outer())
"""


@pytest.fixture
def run(tmp_path):
    package = shutil.copytree(Path(potion_ai.__file__).parent, tmp_path / "potion_ai")
    (package / "caller.py").write_text(CALLER)

    def run(answer, other=0, script=SCRIPT, **variables):
        (package / "callee.py").write_text(CALLEE.format(answer))
        (package / "other.py").write_text(CALLEE.format(other))
        env = os.environ | {"POTION_CACHE": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    return run


@pytest.mark.slow
def test_an_entry_compiles_again_only_when_a_callee_changes(run):
    assert [run(1), run(1), run(2), run(2, 1)] == ["False 1", "True 1", "False 2", "False 3"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:40], lambda data: data[:600] + bytes(200) + data[800:]],
    ids=["cut", "zeroed inside"],
)
@pytest.mark.slow
def test_a_damaged_cache_costs_only_a_compile(run, tmp_path, damage):
    run(1)
    for file in filter(Path.is_file, (tmp_path / "cache").rglob("*")):
        file.write_bytes(damage(file.read_bytes()))
    assert [run(1), run(1)] == ["False 1", "True 1"]


@pytest.mark.slow
def test_a_write_that_fails_halfway_leaves_nothing_to_load(run):
    pytest.importorskip("resource")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))\n"
    assert [run(1, script=limit + SCRIPT), run(1), run(1)] == ["False 1", "False 1", "True 1"]


@pytest.mark.slow
def test_two_processors_share_a_cache_without_evicting_each_other(run):
    turns = [run(1, **cpu) for _ in range(2) for cpu in ({}, {"NUMBA_CPU_NAME": "generic"})]
    assert turns == ["False 1", "False 1", "True 1", "True 1"]


@pytest.mark.slow
def test_an_edit_to_the_errors_leaves_the_engine_compiled(run, tmp_path):
    script = """from potion_ai.engine import calls
from potion_ai.engine.compiler.fingerprint import fingerprint
print(fingerprint(calls.try_move))"""
    before = run(1, script=script)
    with (tmp_path / "potion_ai" / "errors.py").open("a") as file:
        file.write("class AnotherError(InputError): ...\n")
    assert run(1, script=script) == before
    turn = tmp_path / "potion_ai" / "engine" / "turn.py"
    turn.write_text(turn.read_text().replace("return 2 * marble", "return 3 * marble"))
    assert run(1, script=script) != before


ROUTINES = """from potion_ai.engine.compiler.jit import entry, kernel, routine
@routine
def is_even(number: int) -> bool:
    return number == 0 or is_odd(number - 1)
@routine
def is_odd(number: int) -> bool:
    return number != 0 and is_even(number=number - 1)
@routine
def factorial(number: int) -> int:
    return number * smaller(number) if number else 1
@kernel
def smaller(number: int) -> int:
    return factorial(number - 1)
@entry
def outer() -> int:
    return factorial(5) + is_even(10) + 2 * is_even(7)
"""


@pytest.mark.slow
def test_routines_call_each_other_and_a_lost_one_is_compiled_again(run, tmp_path):
    (tmp_path / "potion_ai" / "caller.py").write_text(ROUTINES)
    assert run(0) == "False 121"
    for file in filter(Path.is_file, (tmp_path / "cache").rglob("*")):
        if b"is_odd." in file.read_bytes():  # both routines, but not the entry
            file.unlink()
    assert [run(0), run(0)] == ["False 121", "True 121"]


@pytest.mark.slow
def test_an_entry_works_without_a_cache_folder(run, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert [run(1), run(1)] == ["False 1", "False 1"]


@pytest.mark.slow
def test_a_field_named_like_a_decorator_leaves_its_entry_compiled(run, tmp_path):
    (tmp_path / "potion_ai" / "caller.py").write_text("""from collections import namedtuple
from potion_ai.engine.compiler.jit import entry, kernel, long_entry, routine
FIELDS = namedtuple("Fields", "entry kernel long_entry routine")(1, 2, 3, 4)
@entry
def outer() -> int:
    return FIELDS.entry + FIELDS.kernel + FIELDS.long_entry + FIELDS.routine
""")
    assert [run(0), run(0)] == ["False 10", "True 10"]


def test_after_the_one_time_compile_a_new_process_has_nothing_to_compile():
    script = "from bots.kernels import is_prepared; print(is_prepared())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True"


@pytest.mark.slow
def test_every_entry_has_the_same_fingerprint_in_every_process():
    script = """import importlib
from pathlib import Path
from potion_ai.engine.compiler import fingerprint, jit
for package in map(importlib.import_module, ("potion_ai", "bots", "tournaments")):
    top = Path(package.__file__).parent
    for file in sorted(top.rglob("*.py")):
        if b"entry\\ndef " in file.read_bytes().replace(b"\\r", b""):
            importlib.import_module(".".join(file.relative_to(top.parent).with_suffix("").parts))
for entry in jit.entries:
    print(entry.__name__, fingerprint.fingerprint(entry))"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        ).splitlines()
        for seed in "12"
    )
    assert {"ask", "try_move"} <= {line.split()[0] for line in first}
    assert first == second
