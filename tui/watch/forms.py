"""The forms that start a tournament, and that find one."""

import functools
import os
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.widgets import Button, Input, Select, Static, TextArea

from potion_ai.errors import InputError
from potion_ai.rules.house_rules import RANGES
from potion_ai.support.display_text import printable
from tournaments.planning.plan import DEFAULT_DEALS, Plan
from tournaments.reports.live import check_results_folder
from tournaments.run import start_detached
from tui.common import off_thread
from tui.common.forms import Field, Form, row
from tui.common.house_rules_form import HouseRulesRow

MAX_JOBS = 256
USUAL_BOTS = "mcts:sims=1000\nexpectimax:depth=3\ngreedy"


class NewTournamentDialog(Form[Path]):
    """Stays open until play has begun, so that a refusal loses nothing that was typed.

    Only its button or Ctrl-S starts a run: a stray Enter must not take every core.
    """

    AUTO_FOCUS = "#deals"
    DEFAULT_CSS = """
    NewTournamentDialog #bots { height: 4; width: 1fr; margin-right: 1; background: $panel; }
    NewTournamentDialog #bots:focus { background: $border-blurred; }
    NewTournamentDialog #spec-help { padding-left: 13; }
    NewTournamentDialog #dialog { padding: 0 2; }
    """

    def __init__(self) -> None:
        super().__init__("New tournament")

    def compose_body(self) -> ComposeResult:
        yield row(
            "Bots", TextArea(USUAL_BOTS, id="bots", compact=True, highlight_cursor_line=False)
        )
        yield Static(
            "One a line, such as champion:ms=50 or my_bot.py:MyBot", id="spec-help", classes="muted"
        )
        fewest, most = RANGES["players"]
        counts = [(f"{count} players", count) for count in range(fewest, most + 1)]
        yield row("Table", Select(counts, allow_blank=False, compact=True, id="players"))
        yield HouseRulesRow()
        yield row("Deals", Field("deals", "", f"{DEFAULT_DEALS}; each is played from every seat"))
        yield row("Time limit", Field("duration", "", "none, or such as 30m or 8h"))
        yield row("Seed", Field("seed", "", "0"))
        yield row("Jobs", Field("jobs", "", "one for each core"))
        yield row("Folder", Field("out", "", "a new one beside your saved games"))
        yield from self.closing("Start")

    def on_select_changed(self, event: Select.Changed) -> None:
        self.query_one(HouseRulesRow).players = int(str(event.value))

    def on_input_submitted(self, event: Input.Submitted) -> None:  # type: ignore[override]
        event.prevent_default()
        self.focus_next()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        if (text := printable(event.text_area.text, lines=True)) != event.text_area.text:
            event.text_area.text = text

    def action_submit(self) -> None:
        if not self.query_one("#submit").disabled:
            self._start()

    @work
    async def _start(self) -> None:
        button = self.query_one("#submit", Button)
        button.label, button.disabled = "Starting…", True
        try:
            self.answer(await off_thread(functools.partial(start_detached, *self._order())))
        except (InputError, OSError) as error:
            self.complain(error)
        button.label, button.disabled = "Start", False

    def _order(self) -> tuple[Plan, Path | None, int | None]:
        plan = Plan.of(
            [line for line in self.query_one(TextArea).text.splitlines() if line.strip()],
            rules=self.query_one(HouseRulesRow).read(),
            deals=self.number("deals"),
            seed=self.number("seed") or 0,
            duration=self.text("duration") or None,
        )
        jobs = self.number("jobs")
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}")
        return plan, _path(self.text("out")) if self.text("out") else None, jobs


class OpenFolderDialog(Form[Path]):
    AUTO_FOCUS = "#folder"

    def __init__(self) -> None:
        super().__init__("Watch a results folder")

    def compose_body(self) -> ComposeResult:
        yield row("Folder", Field("folder", "", "as given to potion tournament --out"))
        yield from self.closing("Watch")

    def read(self) -> Path:
        folder = _path(self.text("folder"))
        check_results_folder(folder)
        return folder


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown ~user)
