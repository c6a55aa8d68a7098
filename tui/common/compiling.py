"""Loading and compiling the engine without blocking the interface."""

import asyncio
import contextlib
import importlib
import sys

from textual.app import ComposeResult
from textual.widgets import ProgressBar, Static

from potion_ai.support.progress import Progress
from tui.common.background import off_thread
from tui.common.dialogs import Dialog
from tui.common.text import RULES_SUMMARY


async def prepare_engine(progress: Progress) -> None:
    """Load the engine. The one-time compile runs in a child process, so that it can be stopped."""
    if await off_thread(lambda: importlib.import_module("bots.kernels").is_prepared()):
        return
    progress(0, 0)
    compiler = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "bots.kernels"),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        assert compiler.stdout
        async for line in compiler.stdout:
            with contextlib.suppress(ValueError):
                done, total = map(int, line.split())
                progress(done, total)
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            compiler.kill()
        raise
    finally:
        await compiler.wait()
    # If the cache is not writable, the child's work was lost, and this compiles again.
    await off_thread(lambda: importlib.import_module("bots.kernels").prepare())


class Compiling(Dialog[None]):
    """Shows the compile's progress above the help card, and closes when it is done."""

    TITLE = "Getting ready"
    KEY_HINTS = "esc back · ctrl+q quit"
    DEFAULT_CSS = """
    Compiling #dialog { width: 78; }
    Compiling ProgressBar { width: 1fr; margin-bottom: 1; }
    Compiling Bar { width: 1fr; }
    """

    def compose_body(self) -> ComposeResult:
        yield Static("Compiling the engine, once only. It takes about half a minute.")
        yield ProgressBar(show_eta=False)
        yield Static(RULES_SUMMARY)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._show_progress)

    def _show_progress(self) -> None:
        done, total = self.app.compile_progress or (0, 0)
        self.query_one(ProgressBar).update(total=total or None, progress=done)
        if self.app.engine_is_ready:
            self.answer(None)
