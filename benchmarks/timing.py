"""Running and timing `potion`, and comparing two measurements side by side."""

import contextlib
import json
import os
import pty
import select
import statistics
import subprocess
import termios
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
_SCREEN_TIMEOUT = 120  # seconds
# Without stored bytecode, a checkout would start more slowly than an installed release.
_UNSET = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Installation:
    """A `potion` command, with a data folder of its own so that the user's is never touched."""

    potion: Path
    home: Path
    source: Path | None = None  # a checkout to run instead of the installed code
    cache: Path | None = None  # the default is the user's cache, which has the compiled kernels

    @property
    def python(self) -> Path:
        return self.potion.with_name("python")

    def start(self, *arguments: object, **streams: Any) -> subprocess.Popen[str]:
        command = [str(word) for word in (self.potion, *arguments)]
        return subprocess.Popen(command, **self._process_options(), **streams)

    def run(self, *arguments: object, timeout: float | None = None) -> str:
        """Run `potion` to its end, and return its standard output."""
        return self._output([self.potion, *arguments], timeout)

    def run_python(self, program: str) -> str:
        return self._output([self.python, "-P", "-c", program], None)

    def json(self, *arguments: object) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def seconds(self, *arguments: object, timeout: float | None = None) -> float:
        """Time a whole command, from the start of its process to its exit."""
        start = time.perf_counter()
        self.run(*arguments, timeout=timeout)
        return time.perf_counter() - start

    def seconds_until_shown(self, text: str, *arguments: object) -> float:
        """Time the app in a terminal of 80×24, from the start of its process until `text` shows."""
        with _terminal() as (screen, device):
            start, shown = time.perf_counter(), b""
            with self.start(*arguments, stdin=device, stdout=device, stderr=device) as app:
                try:
                    while text.encode() not in shown:
                        if app.poll() is not None or time.perf_counter() > start + _SCREEN_TIMEOUT:
                            raise RuntimeError(f"the app did not show {text!r}: {shown[-2000:]!r}")
                        if select.select([screen], [], [], 0.1)[0]:
                            shown += os.read(screen, 1 << 16)
                    return time.perf_counter() - start
                finally:
                    app.kill()

    def version(self) -> str:
        return self.run("--version").split()[-1]

    def _process_options(self) -> dict[str, Any]:
        """Keep the checkout out of a release's processes: off PYTHONPATH, and not their folder."""
        variables = {name: value for name, value in os.environ.items() if name not in _UNSET}
        folders = {"POTION_HOME": self.home, "PYTHONPATH": self.source, "POTION_CACHE": self.cache}
        variables |= {name: str(folder) for name, folder in folders.items() if folder}
        return {"env": variables, "cwd": self.home.parent, "text": True}

    def _output(self, words: Sequence[object], timeout: float | None) -> str:
        command, options = list(map(str, words)), self._process_options()
        done: subprocess.CompletedProcess[str] = subprocess.run(
            command, capture_output=True, timeout=timeout, **options
        )
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout


@contextlib.contextmanager
def _terminal() -> Iterator[tuple[int, int]]:
    screen, device = pty.openpty()
    try:
        termios.tcsetwinsize(device, (24, 80))
        yield screen, device
    finally:
        os.close(screen)
        os.close(device)


def side_by_side(
    measure: Callable[[], float], baseline: Callable[[], float], rounds: int
) -> list[tuple[float, float]]:
    """Return both results of each round. The order alternates, to cancel a drift in speed."""
    pairs = []
    for number in range(rounds):
        if number % 2:
            base = baseline()
            pairs.append((measure(), base))
        else:
            pairs.append((measure(), baseline()))
    return pairs


def summarize(pairs: Sequence[tuple[float, float]], show: Callable[[float], str]) -> list[str]:
    """Return three cells: the median result, the median baseline, and the ratio with its range."""
    results, baselines = zip(*pairs, strict=True)
    ratios = [result / baseline for result, baseline in pairs]
    ratio = f"{_rounded(statistics.median(ratios))}×"
    if len(pairs) > 1:
        ratio += f" ({_rounded(min(ratios))} to {_rounded(max(ratios))})"
    return [show(statistics.median(results)), show(statistics.median(baselines)), ratio]


def show_seconds(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s"


def show_rate(rate: float) -> str:
    return f"{_rounded(rate)}/s"


def _rounded(number: float) -> str:
    """Format with three significant digits, or with two decimals below 10."""
    if number < 100:
        return f"{number:.2f}" if number < 10 else f"{number:.1f}"
    return f"{float(f'{number:.3g}'):,.0f}"
