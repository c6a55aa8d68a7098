"""The base class of the screens that compute a report and show it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from potion_ai import InputError
from potion_ai.support.seeds import derive_seed
from tournaments.reports.page import Report
from tui.common import PotionScreen, safe_content
from tui.common.background import Stage, with_progress
from tui.report_blocks import render_blocks


class ReportScreen(PotionScreen):
    """Computes a report on the games at `path`, and shows it. Override `prepare`."""

    KIND: ClassVar[str]  # the prefix of the report's file name
    AUTO_FOCUS = "#report"
    DEFAULT_CSS = "ReportScreen #report { padding: 0 1; }"
    BINDINGS = [
        Binding("w", "write_report", "Write", tooltip="Write this as an HTML report, with plots"),
    ]

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__()
        self.path = Path(path)
        self.report: Report | None = None
        self._status = Static("Reading the games…", classes="muted")
        self._body = VerticalScroll(self._status, id="report")

    def prepare(self, stage: Stage) -> Report:
        """Compute the report. This runs on a thread."""
        raise NotImplementedError

    def compose_report(self, report: Report) -> Iterable[Widget]:
        yield Static(render_blocks(report.blocks))

    def compose_body(self) -> ComposeResult:
        yield self._body

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "write_report" or self.report is not None

    @work(exclusive=True, group="report")
    async def on_mount(self) -> None:
        try:
            report = await with_progress(
                self.prepare, lambda step: self._status.update(safe_content(step))
            )
        except (InputError, OSError) as error:
            self._status.update(safe_content(error, "$error", lines=True))
            return
        self._status.display = False
        await self._body.mount_all(self.compose_report(report))
        self.report = report
        self.refresh_bindings()

    def action_write_report(self) -> None:
        assert self.report is not None
        tag = derive_seed(str(self.path.absolute()), self.report.title) % 16**8
        self.save_report(f"{self.KIND}-{tag:08x}", self.report._replace(source=self.path).write)
