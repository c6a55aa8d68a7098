"""The forms that start a tournament and that open a results folder."""

import contextlib
import functools
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.widgets import Button, Input, Static, TextArea

from bots.processes.cores import MAX_JOBS
from bots.specs.kinds import LEVELS
from bots.specs.parsing import parse_sweep
from potion_ai import InputError
from tournaments.planning.plan import DEFAULT_DEALS, Plan, describe_twins
from tournaments.planning.schedule import MAX_BOTS
from tournaments.reports.live import check_results_folder
from tournaments.run import start_detached
from tui.common import off_thread, safe_content
from tui.common.forms import Field, Form, TextBox, row
from tui.common.house_rules_form import HouseRulesRow, players_menu

DEFAULT_BOTS = "Alchemist\nBrewer\nApprentice"


class NewTournamentDialog(Form[Path]):
    """Stays open until the run has started, so that an error loses nothing that was typed.

    Only the Start button or Ctrl-S starts a run, so that a stray Enter cannot occupy every core.
    """

    TITLE = "New tournament"
    AUTO_FOCUS = "#deals"
    DEFAULT_CSS = """
    NewTournamentDialog #bots { height: 4; width: 1fr; margin-right: 1; background: $panel; }
    NewTournamentDialog #bots:focus { background: $border-blurred; }
    NewTournamentDialog #spec-help { padding-left: 13; }
    NewTournamentDialog #twins { display: none; padding-left: 13; color: $warning; }
    NewTournamentDialog #dialog { padding: 0 2; }
    """

    def compose_body(self) -> ComposeResult:
        yield row("Bots", TextBox(DEFAULT_BOTS, id="bots"))
        yield Static(
            f"One per line: {', '.join(level.name for level in LEVELS)}, or a spec such as "
            "mcts:sims=500 or my_bot.py:MyBot",
            id="spec-help",
            classes="muted",
        )
        yield Static(id="twins")
        yield row("Table", players_menu())
        yield HouseRulesRow()
        yield row("Deals", Field("deals", "", f"{DEFAULT_DEALS}; each is played from every seat"))
        yield row("Time limit", Field("duration", "", "none, or a time such as 30m or 8h"))
        yield row("Seed", Field("seed", "", "0"))
        yield row("Jobs", Field("jobs", "", "one for each core"))
        yield row("Folder", Field("out", "", "a new one beside your saved games"))
        yield from self.form_buttons("Start")

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        bots = []
        for line in event.text_area.text.splitlines()[:MAX_BOTS]:
            with contextlib.suppress(InputError):  # Start reports it; the line may be half typed
                bots += parse_sweep(line)
        warning, twins = self.query_one("#twins", Static), describe_twins(bots)
        warning.update(safe_content(" ".join(twins[:2])))
        warning.display = bool(twins)

    def on_input_submitted(self, event: Input.Submitted) -> None:  # type: ignore[override]
        event.prevent_default()
        self.focus_next()

    def action_submit(self) -> None:
        if not self.query_one("#submit").disabled:
            self._start()

    @work
    async def _start(self) -> None:
        button = self.query_one("#submit", Button)
        button.label, button.disabled = "Starting…", True
        try:
            self.answer(await off_thread(functools.partial(start_detached, *self._run_arguments())))
        except (InputError, OSError) as error:
            self.show_error(error)
        button.label, button.disabled = "Start", False

    def _run_arguments(self) -> tuple[Plan, Path | None, int | None]:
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
        return plan, self.path("out") if self.text("out") else None, jobs


class OpenFolderDialog(Form[Path]):
    TITLE = "Watch a results folder"
    AUTO_FOCUS = "#folder"

    def compose_body(self) -> ComposeResult:
        yield row("Folder", Field("folder", "", "as given to potion tournament --out"))
        yield from self.form_buttons("Watch")

    def read(self) -> Path:
        folder = self.path("folder")
        check_results_folder(folder)
        return folder
