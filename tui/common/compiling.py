"""Loading and compiling the engine without blocking the interface."""

import asyncio
import contextlib
import importlib

from textual.app import ComposeResult
from textual.widgets import ProgressBar, Static

from potion_ai.support.progress import Progress
from tournaments.analysis import KERNEL_MODULES
from tui.common.background import off_thread
from tui.common.dialogs import Dialog


async def prepare_engine(progress: Progress) -> None:
    """Load the engine. The one-time compile runs in child processes, so that it can be stopped."""
    kernels = await off_thread(lambda: importlib.import_module("bots.kernels"))
    if await off_thread(kernels.is_prepared):
        return
    progress(0, 0)
    with contextlib.closing(kernels.Compilers(None, KERNEL_MODULES)) as compilers:
        while compilers.are_busy(progress):
            await asyncio.sleep(0.1)
    await off_thread(kernels.prepare)  # if the cache is not writable, this process must compile


class Compiling(Dialog[None]):
    """Shows the compile's progress above the help card, and closes when it is done."""

    TITLE = "Getting ready"
    KEY_HINTS = "esc back · ctrl+q quit"
    DEFAULT_CSS = """
    Compiling #dialog { width: 80; padding: 0 2; }
    Compiling ProgressBar { width: 1fr; margin-bottom: 1; }
    Compiling Bar { width: 1fr; }
    """

    def compose_body(self) -> ComposeResult:
        from tui.common.help import help_card  # its Markdown parser would slow the start

        yield Static("Compiling the engine, once only.")
        yield ProgressBar()
        yield Static(help_card())

    def on_mount(self) -> None:
        self.set_interval(0.1, self._show_progress)

    def _show_progress(self) -> None:
        done, total = self.app.compile_progress or (0, 0)
        self.query_one(ProgressBar).update(total=total or None, progress=done)
        if self.app.engine_is_ready:
            self.answer(None)
