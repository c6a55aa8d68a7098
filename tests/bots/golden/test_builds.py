"""The other tests run with bounds checks, on this processor. These run what users get."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

GOLDEN = Path(__file__).parent
SCRIPT = """
import json
import numba
from bots import bench, kernels
from potion_ai.engine import bits
from tests.bots.golden.games import SPECS, games_of, golden_text
kernels.prepare()
games = {kind: golden_text(games_of, kind) for kind in SPECS}
signature = bench.run_bench().signature
print(json.dumps([bool(numba.config.BOUNDSCHECK), bits._HAS_DEPOSIT, signature, games]))
"""
WITHOUT_BMI2 = pytest.param(
    {"NUMBA_CPU_NAME": "nehalem", "NUMBA_CPU_FEATURES": "+sse4.2,+popcnt"},
    marks=pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="x86 only"),
)


@pytest.mark.parametrize("processor", [{}, WITHOUT_BMI2], ids=["this processor", "without BMI2"])
@pytest.mark.slow
def test_a_build_without_bounds_checks_has_the_signature_and_plays_the_golden_games(processor):
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_BOUNDSCHECK"}
    command = [sys.executable, "-c", SCRIPT]
    is_checked, has_bmi2, signature, games = json.loads(
        subprocess.check_output(command, env=env | processor, cwd=ROOT)
    )
    assert not is_checked
    assert not (processor and has_bmi2)
    assert signature == "0b0b27c753c4"
    assert games == {kind: (GOLDEN / f"{kind}.txt").read_text() for kind in games}
