"""Reports in the app: as a screen, and as a dialog."""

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

from potion_ai.errors import InputError
from potion_ai.support.seeds import derive_seed
from tournaments.analysis.reviews.report import player_blocks
from tournaments.analysis.reviews.summary import ReviewSummary
from tournaments.reports.page import Report
from tui.common import Dialog, PotionScreen, safe_content
from tui.common.background import Stage, with_progress
from tui.report_blocks import render_blocks


class SummaryDialog(Dialog[None]):
    """Each player's accuracy and luck."""

    DEFAULT_CSS = "SummaryDialog #dialog { width: 78; padding: 0 2; }"

    def __init__(self, summary: ReviewSummary) -> None:
        super().__init__("Was it skill, or luck?")
        self._summary = summary

    def compose_body(self) -> ComposeResult:
        yield Static(render_blocks(player_blocks(self._summary)))


class ReportScreen(PotionScreen):
    """Long work on the games at `path`, then its report. Write `prepare`."""

    KIND: ClassVar[str]  # how the name of the report's file starts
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
        """Do the work. This runs on a thread."""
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
