"""The standings without luck, as a screen."""

import os

from potion_ai.records import GameIndex
from tournaments.analysis.reviews.luck_standings import adjusted_standings
from tournaments.reports.page import Report
from tournaments.reports.standings import standings_blocks
from tui.common.reports import ReportScreen
from tui.common.watched import Stage


class LuckScreen(ReportScreen):
    """The luck-adjusted standings of a file or a folder."""

    KIND = "standings"
    HELP = """\
The luck of deals and draws is taken out of each result, as far as it shows in these players' games.
Luck averages zero, so the ratings are the same in the long run, but they settle in fewer games.
"""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(path)
        self.title, self.sub_title = "Standings without luck", self.path.name

    def prepare(self, stage: Stage) -> Report:
        standings = adjusted_standings(GameIndex(self.path), progress=stage("Weighing the draws"))
        return Report("Standings without luck", standings_blocks(standings, 5), str(self.path))
