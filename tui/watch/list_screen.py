"""The list of known tournaments."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from textual import getters, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from potion_ai.records.places import PLAN
from tournaments.results.folder import Status, read_status, tournaments_folder
from tui.common import PotionScreen, destinations, off_thread, safe_content
from tui.watch.forms import NewTournamentDialog, OpenFolderDialog
from tui.watch.panels import progress_text

POLL_SECONDS = 2


def known_runs(remembered: Iterable[str]) -> list[Status]:
    """The runs in the data folder, in the current folder, or watched before, latest first."""
    plans = [*tournaments_folder().glob(f"*/{PLAN}"), *Path().glob(f"*/{PLAN}")]
    runs = {}
    for plan in [*plans, *(Path(folder, PLAN) for folder in remembered)]:
        with contextlib.suppress(ValueError, OSError):
            folder = plan.parent.resolve()
            runs[folder] = plan.stat().st_mtime, read_status(folder)
    return [status for _, status in sorted(runs.values(), key=lambda run: -run[0])]


class TournamentsScreen(PotionScreen):
    HELP = """\
Listed here are the runs that were given no `--out`, those in the current folder, and those that you
have watched before. A tournament keeps running when the app is closed.
"""
    DEFAULT_CSS = """
    TournamentsScreen #runs { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    TournamentsScreen #runs:focus { background-tint: $background 0%; }
    TournamentsScreen #runs > .option-list--option-highlighted {
        background: $border-blurred;
        color: $foreground;
    }
    """
    BINDINGS = [Binding("n", "new", "New tournament"), Binding("o", "open", "Open a folder")]

    menu = getters.query_one(OptionList)

    def __init__(self) -> None:
        super().__init__()
        self.title = "Tournaments"
        self.runs: list[Status] = []

    def compose_body(self) -> ComposeResult:
        yield OptionList(id="runs", classes="panel")

    def on_mount(self) -> None:
        self._rebuild_menu()
        self.set_interval(POLL_SECONDS, self._poll)

    def on_screen_resume(self) -> None:
        self._poll()

    def on_option_list_option_highlighted(self) -> None:
        self._draw_entries()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id in ("new", "open"):
            await self.run_action(event.option_id)
        else:
            self._watch(Path(str(event.option_id)))

    def action_open(self) -> None:
        self.app.ask(OpenFolderDialog(), self._watch)

    def action_new(self) -> None:
        self.app.ask(NewTournamentDialog(), self._watch)

    def _watch(self, folder: Path) -> None:
        self.app.open(destinations.Watch(folder))

    def _poll(self) -> None:
        if self.is_active and not any(w.group == "list" for w in self.workers if w.node is self):
            self._read()

    @work(group="list")
    async def _read(self) -> None:
        runs = await off_thread(lambda: known_runs(self.app.settings.tournaments))
        is_same = [run.folder for run in runs] == [run.folder for run in self.runs]
        self.runs = runs
        (self._draw_entries if is_same else self._rebuild_menu)()

    def _rebuild_menu(self) -> None:
        place = self.menu.highlighted or 0
        runs = (Option("", str(run.folder)) for run in self.runs)
        self.menu.set_options([Option("", "new"), Option("", "open"), None, *runs])
        self.menu.highlighted = min(place, self.menu.option_count - 1)
        self._draw_entries()

    def _draw_entries(self) -> None:
        entries = [
            ("New tournament…", "Choose bots, rules and a number of deals"),
            ("Open a folder…", "Watch a run from another terminal, or an old one"),
            *(
                (
                    " · ".join(bot["name"] for bot in run.plan["bots"]),
                    f"{progress_text(run)} · {run.folder.name}",
                )
                for run in self.runs
            ),
        ]
        for index, (title, about) in enumerate(entries):
            is_highlighted = index == self.menu.highlighted
            lines = Content.assemble(
                ("▶ " if is_highlighted else "  ", "$accent"),
                safe_content(title, "bold"),
                "\n  ",
                safe_content(about, "" if is_highlighted else "$text-muted"),
            )
            self.menu.replace_option_prompt_at_index(index, lines)
