"""What the tournament screens draw: the standings, the rating plot and the progress line."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from rich.table import Table
from rich.text import Text
from textual.widget import Widget

from potion_ai.support.display_text import printable
from tournaments.reports.formatting import percent, signed
from tournaments.reports.standings import elo_margin
from tournaments.results.folder import Status, describe_progress
from tournaments.stats.standings import Standing
from tui.common import theme
from tui.common.text import shorten_name

_COLOURS = (*map(theme.MARBLES.get, "YBGRP"), theme.WARNING, theme.CYAN, theme.TEXT)
_BRAILLE = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row, then column
_AXIS = 6  # columns for the labels of the ratings


def colours_of(names: Sequence[str]) -> dict[str, str]:
    """A colour for each bot, which stays the same while ranks change."""
    return dict(zip(sorted(names), map(str, itertools.cycle(_COLOURS)), strict=False))


class StandingsTable(Widget):
    """One line per bot, with its 95% interval drawn on a common scale."""

    DEFAULT_CSS = "StandingsTable { height: auto; }"
    players: Sequence[Standing] = ()

    def show(self, players: Sequence[Standing]) -> None:
        self.players = players
        self.refresh(layout=True)

    def get_content_height(self, *_: object) -> int:
        return len(self.players) + 1

    def render(self) -> Table | Text:
        players = self.players
        if not players:
            return Text("No game has finished yet.", theme.MUTED)
        columns = {
            "Elo": [signed(p.elo) for p in players],
            "±": list(map(elo_margin, players)),
            "Score": [percent(p.score) for p in players],
            "Games": [f"{p.games:,}" for p in players],
        }
        if any(player.forfeits for player in players):
            columns["Forfeits"] = [f"{p.forfeits:,}" for p in players]
        room = self.size.width - 6 - sum(max(map(len, [k, *v])) + 2 for k, v in columns.items())
        names = [Text(shorten_name(printable(p.name), max(8, room * 3 // 5))) for p in players]
        bar = max(3, room - max(3, *(name.cell_len for name in names)) - 1)
        table = Table(box=None, header_style=theme.MUTED, pad_edge=False)
        table.add_column("#", justify="right", width=2)
        table.add_column("Bot", no_wrap=True)
        for heading in columns:
            table.add_column(heading, justify="right", no_wrap=True)
        table.add_column("95% interval", no_wrap=True, width=bar)
        colours = colours_of([player.name for player in players])
        for rank, (player, name) in enumerate(zip(players, names, strict=True)):
            name.stylize(f"bold {colours[player.name]}")
            interval = Text(self._interval(player, bar), colours[player.name])
            table.add_row(
                str(rank + 1), name, *(cells[rank] for cells in columns.values()), interval
            )
        return table

    def _interval(self, player: Standing, width: int) -> str:
        scale = min(p.elo_low for p in self.players), max(p.elo_high for p in self.players)
        ratings = player.elo_low, player.elo, player.elo_high
        low, middle, high = np.interp(ratings, scale, (0, width - 1)).round().astype(int)
        signs = dict.fromkeys(range(low, high), "─") | {low: "├", high: "┤", middle: "●"}
        return "".join(signs.get(column, " ") for column in range(width))


class RatingPlot(Widget):
    """Plots each bot's rating in Braille dots. A line ends in its rank, so no colour is needed."""

    history: Mapping[str, Sequence[tuple[int, float]]] = {}

    def show(self, history: Mapping[str, Sequence[tuple[int, float]]]) -> None:
        self.history = history
        self.refresh()

    def render(self) -> Text:
        width, height = self.size.width - _AXIS - 6, self.size.height - 1
        points = [point for line in self.history.values() for point in line]
        if not points or width < 10 or height < 2:
            return Text("The ratings appear with the first games.", theme.MUTED)
        counts, ratings = zip(*points, strict=True)
        span, scale = (min(counts), max(counts)), (min(ratings) - 1, max(ratings) + 1)
        dots, cell_colours = np.zeros((height, width), int), np.full((height, width), "", object)
        ranks: dict[int, Text] = {}
        colours = colours_of(list(self.history))
        for rank, (name, line) in reversed(list(enumerate(self.history.items(), 1))):
            games, elos = np.array(line).T
            along = np.interp(np.linspace(*span, 2 * width + 1), games, elos)
            ys = np.interp(along, scale, (4 * height - 1, 0)).round().astype(int).tolist()
            for x, pair in enumerate(itertools.pairwise(ys)):
                for y in range(min(pair), max(pair) + 1):
                    dots[y // 4, x // 2] |= _BRAILLE[y % 4][x % 2]
                    cell_colours[y // 4, x // 2] = colours[name]
            label = Text(f" {rank}", f"bold {colours[name]}")
            ranks[ys[-1] // 4] = Text.assemble(label, ranks.get(ys[-1] // 4, ""))
        lines = []
        for row in range(height):
            rating = np.interp(4 * row + 1.5, (0, 4 * height - 1), scale[::-1])
            level = signed(float(rating)) if row % 2 == 0 else ""
            cells = zip(dots[row].tolist(), cell_colours[row], strict=True)
            drawn = ((chr(0x2800 + cell) if cell else " ", colour) for cell, colour in cells)
            axis = f"{level:>{_AXIS - 1}}{'┤' if level else '│'}"
            lines.append(Text.assemble((axis, theme.MUTED), *drawn, ranks.get(row, "")))
        first, last = f"{span[0]:,}", f"{span[1]:,} games"
        lines.append(Text(" " * _AXIS + first + last.rjust(width - len(first)), theme.MUTED))
        return Text("\n", no_wrap=True).join(lines)


def progress_text(status: Status) -> str:
    games, *pace = describe_progress(status)
    return " · ".join([status.state.capitalize(), games, *(pace if status.running else ())])
