"""The screen that shows a tournament as it runs."""

import asyncio
import time
from pathlib import Path

import numpy as np
from textual import getters, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import ProgressBar, Static, Tab, Tabs

from potion_ai import InputError
from tournaments.reports.live import LiveFolder, Snapshot, check_results_folder
from tournaments.reports.standings import detail_blocks, sprt_line
from tournaments.results.folder import stop_run
from tui.common import Confirm, PotionScreen, destinations, off_thread, safe_content
from tui.common.background import Step, with_progress
from tui.common.dialogs import ChoiceDialog
from tui.common.settings import REMEMBERED_TOURNAMENTS
from tui.replay.game_table import GameTable
from tui.replay.game_table import Heading as GameHeading
from tui.report_blocks import render_blocks
from tui.watch.panels import RatingPlot, StandingsTable, progress_text

PANELS = {"games": "Games", "meetings": "Head to head", "ratings": "Ratings", "log": "Log"}
POLL_SECONDS = 0.5


class WatchScreen(PotionScreen):
    HELP = """\
The tournament runs in a process of its own: leaving this screen or the app does not stop it.
Ratings are in Elo. Where two intervals overlap much, more games are needed to tell the bots apart.
"""
    AUTO_FOCUS = "GameTable"
    DEFAULT_CSS = """
    WatchScreen #progress { padding: 0 1; }
    WatchScreen #state { width: auto; margin-right: 2; }
    WatchScreen ProgressBar, WatchScreen Bar { width: 1fr; }
    WatchScreen #remark { padding: 0 1; max-height: 3; color: $warning; }
    WatchScreen #standings { height: auto; max-height: 40%; }
    WatchScreen Tabs, WatchScreen Tabs #tabs-list { height: 1; }
    WatchScreen Tabs Underline { display: none; }
    WatchScreen Tab.-active { background: $primary; color: $background; text-style: bold; }
    WatchScreen #panels > * { display: none; height: 1fr; }
    WatchScreen #panels > .current { display: block; }
    WatchScreen.-wide.-tall Tabs { display: none; }
    WatchScreen.-wide.-tall #panels { layout: grid; grid-size: 2 2; }
    WatchScreen.-wide.-tall #panels > * { display: block; }
    WatchScreen #games Heading { height: 1; color: $text-muted; text-wrap: nowrap; }
    WatchScreen #log Static { min-height: 100%; }
    WatchScreen GameTable { height: 1fr; scrollbar-gutter: stable; }
    """
    BINDINGS = [
        Binding("enter", "replay", "Replay", tooltip="Replay the game"),
        Binding(
            "tab,right", "turn(1)", "Panel", tooltip="Next panel", key_display="tab", priority=True
        ),
        Binding("shift+tab,left", "turn(-1)", "Previous panel", show=False, priority=True),
        *(
            Binding(str(number), f"show('{name}')", "Go to a panel", show=False)
            for number, name in enumerate(PANELS, 1)
        ),
        Binding("shift+up", "scroll_standings(-1)", "Scroll the standings", show=False),
        Binding("shift+down", "scroll_standings(1)", "Scroll the standings", show=False),
        Binding("slash", "find", "Filter", tooltip="Filter and sort all games", key_display="/"),
        Binding("o", "profile", "Profile", tooltip="How a bot plays, and how to beat it"),
        Binding("l", "luck", "Luck", tooltip="The standings without the luck of the draws"),
        Binding("x", "stop", "Stop", tooltip="Stop the tournament; it can be resumed"),
    ]

    games = getters.query_one(GameTable)
    tabs = getters.query_one(Tabs)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        check_results_folder(folder)
        self.folder = folder.absolute()
        self.snapshot: Snapshot | None = None
        self.title, self.sub_title = "Tournament", str(folder)

    def compose_body(self) -> ComposeResult:
        with HorizontalGroup(id="progress"):
            yield Static("Reading the games…", id="state")
            yield ProgressBar(1, show_eta=False, show_percentage=False)
        yield Static(id="remark")
        yield VerticalScroll(StandingsTable(), id="standings", classes="panel", can_focus=False)
        tabs = Tabs(
            *(
                Tab(f"{n} {label}", id=f"to-{name}")
                for n, (name, label) in enumerate(PANELS.items(), 1)
            )
        )
        tabs.can_focus = False
        yield tabs
        with Container(id="panels"):
            yield Vertical(GameHeading(), GameTable(), id="games", classes="panel current")
            yield VerticalScroll(Static(), id="meetings", classes="panel")
            yield VerticalScroll(RatingPlot(), id="ratings", classes="panel")
            yield VerticalScroll(Static(), id="log", classes="panel")

    def on_mount(self) -> None:
        for name, label in (PANELS | {"standings": "Standings"}).items():
            self.query_one(f"#{name}").border_title = label
        self.query_one("#log").anchor()
        known = dict.fromkeys([str(self.folder), *self.app.settings.tournaments])
        self.app.remember(tournaments=list(known)[:REMEMBERED_TOURNAMENTS])
        self._poll_folder()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("profile", "luck"):
            return bool(self.snapshot and self.snapshot.standings.games)
        return action != "stop" or bool(self.snapshot and self.snapshot.status.running)

    def on_tabs_tab_activated(self) -> None:
        self.action_show(self.tabs.active.removeprefix("to-"))

    def action_show(self, name: str) -> None:
        self.tabs.active = f"to-{name}"
        for other in PANELS:
            self.query_one(f"#{other}").set_class(other == name, "current")
        self.set_focus(self.games if name == "games" else self.query_one(f"#{name}"))

    def action_turn(self, step: int) -> None:
        names = list(PANELS)
        here = names.index(self.tabs.active.removeprefix("to-") or names[0])
        self.action_show(names[(here + step) % len(names)])

    def action_scroll_standings(self, lines: int) -> None:
        self.query_one("#standings").scroll_relative(y=lines, animate=False)

    def action_replay(self) -> None:
        self.games.action_open()

    @on(GameTable.Opened)
    def _replay(self) -> None:
        game_id = f"{self.games.game_id:016x}"
        self.app.open(destinations.Replay(self.folder, game_id))

    def action_profile(self) -> None:
        def open_profile(rank: int) -> None:
            self.app.open(destinations.Profile(self.folder, names[rank]))

        names = [player.name for player in self.query_one(StandingsTable).players]
        self.app.ask(ChoiceDialog("Whose profile?", names), open_profile)

    def action_luck(self) -> None:
        self.app.open(destinations.Luck(self.folder))

    def action_find(self) -> None:
        self.app.open(destinations.GameList(self.folder), at_once=True)

    @work(exclusive=True, group="stop")
    async def action_stop(self) -> None:
        text = "Every finished game is kept. Starting the same tournament again resumes it."
        if await self.app.push_screen_wait(Confirm("Stop the tournament?", text, "Stop")):
            try:
                await off_thread(lambda: stop_run(self.folder))
            except (InputError, OSError) as error:
                self.notify(str(error), title="The tournament cannot be stopped", severity="error")

    @work(exclusive=True, group="follow")
    async def _poll_folder(self) -> None:
        live = LiveFolder(self.folder)
        while True:
            began = time.monotonic()
            if self.is_current:
                try:
                    self._show(
                        await with_progress(lambda stage: live.snapshot(), self._show_reading)
                    )
                except (InputError, OSError) as error:
                    self._remark(str(error))
            # Watching a long run must not take much of a core from its games.
            await asyncio.sleep(min(10, max(POLL_SECONDS, 5 * (time.monotonic() - began))))

    def _show_reading(self, step: Step) -> None:
        if self.snapshot is None:
            self.query_one("#state", Static).update(str(step))

    def _show(self, snapshot: Snapshot) -> None:
        last, self.snapshot = self.snapshot, snapshot
        status, standings = snapshot.status, snapshot.standings
        sign = {"running": ("▶ ", "$success"), "finished": ("✓ ", "$primary")}
        words = Content.assemble(
            sign.get(status.state, ("■ ", "$warning")), safe_content(progress_text(status))
        )
        self.query_one("#state", Static).update(words)
        bar = self.query_one(ProgressBar)
        bar.update(total=status.planned or 1, progress=status.games)
        bar.display = bool(status.planned)
        sprt = [f"SPRT: {sprt_line(standings.sprt)}"] if standings.sprt else []
        ended_as_planned = status.state == "finished" and status.games == status.planned
        ending = "" if status.running or ended_as_planned else status.message
        self._remark("\n".join(filter(None, [ending, *sprt, *standings.warnings])))
        if last is None or last.log != snapshot.log:
            self.query_one("#log Static", Static).update(safe_content(snapshot.log, lines=True))
        if last is None or last.standings is not standings:
            self._show_results(snapshot)
        if last is None or last.status.state != status.state or not last.standings.games:
            self.refresh_bindings()

    def _show_results(self, snapshot: Snapshot) -> None:
        self.query_one(StandingsTable).show(snapshot.standings.players)
        self.query_one(RatingPlot).show(snapshot.history)
        details = detail_blocks(snapshot.standings, widest=6)
        self.query_one("#meetings Static", Static).update(render_blocks(details))
        latest_first = np.arange(len(snapshot.index))[::-1]
        self.games.show(snapshot.index, latest_first, keep_cursor=self.games.cursor > 0)
        self.query_one(GameHeading).refresh()

    def _remark(self, text: str) -> None:
        remark = self.query_one("#remark", Static)
        remark.update(safe_content(text, lines=True))
        remark.display = bool(text)
