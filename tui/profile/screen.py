"""The screens of a player's profile and of the luck-adjusted standings."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from bots.kernels import prepare
from bots.opponents.learning import FEWEST_GAMES
from bots.opponents.model import keep_model
from potion_ai import InputError
from potion_ai.records import GameIndex
from potion_ai.records.public import public_name
from potion_ai.support.seeds import derive_seed
from tournaments.analysis.profiles import report as sections
from tournaments.analysis.profiles.profile import Profile, build_profile
from tournaments.analysis.reviews.luck_standings import adjusted_standings
from tournaments.planning.defaults import REVIEWED_GAMES
from tournaments.practice.rating import with_ratings
from tournaments.reports.page import Report
from tournaments.reports.standings import standings_blocks
from tui.common import PotionScreen, destinations, safe_content
from tui.common.background import Stage, with_progress
from tui.common.dialogs import ChoiceDialog
from tui.report_blocks import render_blocks
from tui.review.graph import Graph


class ReportScreen(PotionScreen):
    """Computes a report on the games at `path`, and shows it. Override `prepare`."""

    KIND: ClassVar[str]  # the prefix of the report's file name
    AUTO_FOCUS = "#report"
    DEFAULT_CSS = "ReportScreen #report { padding: 0 1; }"
    BINDINGS = [
        Binding("w", "write_report", "Write", tooltip="Write this as an HTML report, with plots")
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

    def drafts(self) -> list[Callable[[Stage], Report]]:
        """Ways to compute the report, each of which is shown until the next is ready."""
        return [self.prepare]

    def compose_report(self, report: Report) -> Iterable[Widget]:
        yield Static(render_blocks(report.blocks))

    def compose_body(self) -> ComposeResult:
        yield self._body

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "write_report" or self.report is not None

    @work(exclusive=True, group="report")
    async def on_mount(self) -> None:
        for work_out in self.drafts():
            try:
                report = await with_progress(
                    work_out, lambda step: self._status.update(safe_content(step))
                )
            except (InputError, OSError) as error:
                self._status.update(safe_content(error, "$error", lines=True))
                return
            await self._body.remove_children(self._body.children[1:])
            await self._body.mount_all(self.compose_report(report))
            self.refresh_bindings()
        self._status.display, self.report = False, report
        self.refresh_bindings()

    def action_write_report(self) -> None:
        assert self.report is not None
        tag = derive_seed(str(self.path.absolute()), self.report.title) % 16**8
        self.save_report(f"{self.KIND}-{tag:08x}", self.report._replace(source=self.path).write)


class ProfileScreen(ReportScreen):
    """The profile of `name` in the games at `path`. Advice comes before tables."""

    KIND = "profile"
    HELP = """\
The player's style and how to beat it come first, then the causes of the costliest errors, and the
habits that the games clearly show. Tab moves to the example games, and Enter opens one at the move
in question. `p` starts a match against a clone, which plays as this player does.
The tables below compare each figure with that of all the other players.
"""
    DEFAULT_CSS = """
    ProfileScreen #report > * { margin-top: 1; max-width: 100; }
    ProfileScreen #report > OptionList { margin-top: 0; background: $background; }
    ProfileScreen OptionList:blur > .option-list--option-highlighted { background: $background; }
    ProfileScreen Graph { height: 8; width: 1fr; }
    ProfileScreen .axis { width: 5; text-align: right; }
    """
    BINDINGS = [
        Binding("p", "play_clone", "Play clone", tooltip="Play against a clone of this player"),
        Binding("o", "other_player", "Other player"),
        Binding("l", "luck", "Luck", tooltip="The luck-adjusted standings of these games"),
    ]

    def __init__(self, path: str | os.PathLike[str], name: str) -> None:
        super().__init__(path)
        self.title = f"Profile of {name}"
        self.profile: Profile | None = None
        self._player = name
        self._index: GameIndex | None = None

    def drafts(self) -> list[Callable[[Stage], Report]]:
        """The style and the counts come first, because the reviews take long."""
        return [partial(self.prepare, reviews=count) for count in sorted({0, REVIEWED_GAMES})]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_early = action == "play_clone" and self.profile is None
        return not is_early and super().check_action(action, parameters)

    def prepare(self, stage: Stage, reviews: int = 0) -> Report:
        self._index = GameIndex(self.path)
        prepare(stage("Compiling the engine (once only)"))
        self.profile = with_ratings(build_profile(self._index, self._player, None, reviews=reviews))
        return sections.profile_report(self.profile)

    def compose_report(self, report: Report) -> Iterable[Widget]:
        profile = self.profile
        assert profile is not None
        self.sub_title = sections.describe_sample(profile)
        for blocks, boards in sections.findings(profile):
            yield Static(render_blocks(blocks))
            examples = [
                Option(f"▶ game {at.number:,}, move {at.move}", f"{at.number} {at.move}")
                for at in boards
            ]
            if examples:
                yield OptionList(*examples, compact=True)
        yield from self._graphs(profile)
        every_table = [*sections.history_blocks(profile.history), *sections.figure_blocks(profile)]
        yield Static(render_blocks(every_table))

    def action_play_clone(self) -> None:
        if not (profile := self.profile):
            return
        if not profile.scouting:
            self.notify(f"A clone needs {FEWEST_GAMES} games without hints, undo or the tutor.")
            return
        try:
            stored = keep_model(profile.scouting.model)
        except (InputError, OSError) as error:
            self.notify(str(error), title="The clone is not saved", severity="error")
            return
        name = " ".join(re.findall(r"[\w-]+", public_name(profile.name)))[:20]
        self.app.open(destinations.Challenge(f"{name} clone=clone:model={stored}", profile.rules))

    def action_other_player(self) -> None:
        def open_profile(number: int) -> None:
            self.app.open(destinations.Profile(self.path, names[number]), replace=True)

        if names := sorted(self._index.names if self._index else ()):
            self.app.ask(ChoiceDialog("Whose profile?", names), open_profile)

    def action_luck(self) -> None:
        self.app.open(destinations.Luck(self.path))

    @on(OptionList.OptionSelected)
    def _on_example_chosen(self, event: OptionList.OptionSelected) -> None:
        game, move = map(int, str(event.option_id).split())
        if self.profile:
            remarks = self.profile.boards[game].remarks
            self.app.open(destinations.Review(self.profile.path, game - 1, move, remarks))

    def _graphs(self, profile: Profile) -> Iterator[Widget]:
        ratings = [moment.rating.value for moment in profile.history if moment.rating]
        accuracies = [at.accuracy for at in profile.history if at.accuracy is not None]
        if len(ratings) > 1:
            low, high = round(min(ratings) - 50, -1), round(max(ratings) + 50, -1)
            title = f"Rating, game by game: from {ratings[0]:.0f} to {ratings[-1]:.0f}"
            shares = [(rating - low) / (high - low) for rating in ratings]
            yield _graph(title, shares, f"{low:.0f}", f"{high:.0f}")
        if len(accuracies) > 1:
            title = f"Accuracy, game by game: from {accuracies[0]:.0%} to {accuracies[-1]:.0%}"
            yield _graph(title, accuracies, "0%", "100%")


def _graph(title: str, values: list[float], low: str, high: str) -> Widget:
    graph = Graph()
    graph.border_title, graph.border_subtitle = title, f"games 1 to {len(values)}, left to right"
    graph.show(values, {})
    return HorizontalGroup(Static(f"\n{high}\n\n\n\n{low}", classes="axis muted"), graph)


class LuckScreen(ReportScreen):
    """The luck-adjusted standings of a file or a folder."""

    KIND = "standings"
    HELP = """\
Each result is adjusted for the estimated luck of its deal and draws. Luck averages zero, so the
ratings are the same in the long run, but they become accurate after fewer games.
"""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(path)
        self.title, self.sub_title = "Standings without luck", self.path.name

    def prepare(self, stage: Stage) -> Report:
        standings = adjusted_standings(GameIndex(self.path), progress=stage("Measuring luck"))
        return Report("Standings without luck", standings_blocks(standings, 5), str(self.path))
