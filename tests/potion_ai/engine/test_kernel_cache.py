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
jit.compile_entries()
print(outer())
"""


@pytest.fixture
def run(tmp_path):
    package = shutil.copytree(Path(potion_ai.__file__).parent, tmp_path / "potion_ai")
    (package / "caller.py").write_text(CALLER)

    def run(answer, other=0):
        (package / "callee.py").write_text(CALLEE.format(answer))
        (package / "other.py").write_text(CALLEE.format(other))
        env = os.environ | {"POTION_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    return run


def test_an_entry_compiles_again_only_when_a_callee_changes(run):
    assert [run(1), run(1), run(2), run(2, 1)] == ["False 1", "True 1", "False 2", "False 3"]


def test_a_damaged_cache_costs_only_a_compile(run, tmp_path):
    run(1)
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert [run(1), run(1)] == ["False 1", "True 1"]
