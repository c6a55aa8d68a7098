"""Standings as tables and plots."""

import itertools
from collections.abc import Callable, Iterator, Mapping

from potion_ai.support.display_text import counted
from tournaments.reports.blocks import (
    Block,
    Cell,
    Heading,
    IntervalPlot,
    Line,
    LinePlot,
    Paragraph,
    Span,
    Table,
    Tone,
)
from tournaments.reports.formatting import duration, percent, signed, with_margin
from tournaments.reports.plots import COLOURS
from tournaments.reports.text import to_csv
from tournaments.stats.sprt import SprtResult
from tournaments.stats.standings import Meeting, Standing, Standings

_NO_GAME = Paragraph("No game has finished yet.")
_SURE = 0.975  # the likelihood of superiority from which a bot is called the best
_OUTCOMES = {"H1": "passes", "H0": "fails", None: "has no verdict yet in"}
_MOST_VERSIONS = 40  # with more, a terminal shows only the newest of each bot
MOST_BOTS_IN_FULL = 8  # with more bots, the head-to-head table uses narrower columns
_MOST_PLOTTED = 8 * COLOURS  # bots whose ratings are plotted over the runs
_CSV_COLUMNS = (
    *("name", "games", "wins", "score", "par", "elo", "elo_low", "elo_high", "los"),
    *("forfeits", "seconds", "seconds_per_game"),
)


def standings_blocks(
    standings: Standings, widest: int | None = None, pages: Mapping[str, str] | None = None
) -> list[Block]:
    """Show the whole standings. The head-to-head table has at most `widest` opponents.

    `pages` gives the page that each bot's name links to.
    """
    blocks: list[Block] = [Paragraph(warning, "bad") for warning in standings.warnings]
    if not standings.games:
        return [*blocks, _NO_GAME]
    played = f"{counted(standings.games, 'game')} of {counted(standings.deals, 'deal')}"
    spans = [Span(p.name, p.elo, p.elo_low, p.elo_high) for p in standings.players]
    origin = standings.anchor.elo if standings.anchor else 0
    blocks = [
        *_answer(standings),
        *blocks,
        Heading(f"Standings after {played}"),
        _ratings_table(standings, pages or {}),
        IntervalPlot("Elo, with 95% intervals", spans, origin, "{:.0f}"),
        *_plots_over_runs(standings),
    ]
    if standings.history:
        blocks += [Heading("Versions"), _versions_table(standings, is_whole=widest is None)]
    if len(standings.players) > 1:
        blocks.append(Heading("Head to head"))
    return blocks + detail_blocks(standings, widest)


def detail_blocks(standings: Standings, widest: int | None = None) -> list[Block]:
    """Show the head-to-head table without its heading, the seats and the SPRT."""
    if not standings.games:
        return [_NO_GAME]
    blocks: list[Block] = []
    if len(standings.players) > 1:
        blocks += [_head_to_head(standings, widest), *_match(standings)]
    blocks += [Heading("Wins by seat"), _seats_table(standings)]
    if standings.sprt:
        blocks += _sprt_blocks(standings.sprt, standings.candidate or "")
    return blocks


def standings_csv(standings: Standings) -> str:
    rows = ([getattr(player, key) for key in _CSV_COLUMNS] for player in standings.players)
    rounded = ([round(it, 6) if isinstance(it, float) else it for it in row] for row in rows)
    ranked = ([rank, *row] for rank, row in enumerate(rounded, 1))
    return to_csv([("rank", *_CSV_COLUMNS), *ranked])


def elo_margin(player: Standing) -> str:
    """Format half the width of a rating's interval."""
    margin = (player.elo_high - player.elo_low) / 2
    return f"{margin and max(margin, 1):.0f}"


def sprt_line(result: SprtResult) -> str:
    """Describe the state of the test in one line."""
    test, (lower, upper) = result.test, result.test.bounds
    return (
        f"LLR {result.llr:.2f} ({test.model}), bounds {lower:.2f} and {upper:.2f}, "
        f"after {counted(result.deals, 'deal')}"
    )


def _answer(standings: Standings) -> list[Block]:
    """Write the opening sentence: the SPRT's verdict, or the best bot and how certain that is."""
    if len(standings.players) < 2:
        return []
    first, second = standings.players[:2]
    gains = [met.elo for met in standings.meetings if met.name == standings.candidate]
    if standings.sprt and gains:
        outcome, gain = _OUTCOMES[standings.sprt.verdict], with_margin(gains[0], "{:+z.0f}")
        return [Paragraph(f"{standings.candidate} {outcome} the SPRT, with a gain of {gain} Elo.")]
    if abs(first.elo - second.elo) < 0.5:
        return [Paragraph(f"{first.name} and {second.name} are level.")]
    odds = first.los or 0.5
    chance = "over 99%" if odds > 0.99 else f"{odds:.0%}"
    how = "is best" if odds >= _SURE else "leads, but not surely"
    gap = f"{first.elo - second.elo:z.0f} Elo above {second.name}"
    return [Paragraph(f"{first.name} {how}: {gap}, and {chance} likely to be stronger.")]


def _plots_over_runs(standings: Standings) -> Iterator[LinePlot]:
    """Plot the bots in groups, so that no two lines of a plot share a colour."""
    runs, lines = standings.runs, []
    for name in (player.name for player in standings.players[:_MOST_PLOTTED] if runs):
        lines.append(
            Line(name, [(n, run.elos[name]) for n, run in enumerate(runs) if name in run.elos])
        )
    for first in range(0, len(lines), COLOURS):
        group, label = (
            lines[first : first + COLOURS],
            "A dot is the version that played in that run",
        )
        ranks = f", ranks {first + 1} to {first + len(group)}" if len(lines) > COLOURS else ""
        names = [run.run for run in runs]
        yield LinePlot(f"Elo run by run{ranks}", group, label, "{:z.0f}", x_names=names)


def _ratings_table(standings: Standings, pages: Mapping[str, str]) -> Table:
    players, latest = standings.players, standings.runs[-1] if standings.runs else None
    absent = {player.name for player in players if latest and player.name not in latest.elos}

    def name_of(player: Standing) -> Cell:
        name = f"{player.name} †" if player.name in absent else player.name
        return Cell(name, page=pages.get(player.name, ""))

    columns: dict[str, Callable[[Standing], str | Cell]] = {
        "Bot": name_of,
        "Elo": lambda p: f"{p.elo:z.0f}" if standings.anchor else signed(p.elo),
        "±": elo_margin,
        "LOS": lambda p: "" if p.los is None else f"{p.los:.0%}",
        "Games": lambda p: f"{p.games:,}",
        "Score": lambda p: percent(p.score),
    }
    note = "±: 95% interval. LOS: chance of being better than the next."
    if any(abs(player.par - 0.5) > 1e-6 for player in players):
        columns["Par"] = lambda p: percent(p.par)
        note += " Par: the score among equals, given the seats that the bot held."
    columns["Time"] = lambda p: duration(p.seconds_per_game)
    if any(player.forfeits for player in players):
        columns["Forfeits"] = lambda p: Cell(f"{p.forfeits:,}", "bad" if p.forfeits else "muted")
    rows = [
        [str(rank), *(show(player) for show in columns.values())]
        for rank, player in enumerate(players, 1)
    ]
    missed = f" †: missed the latest run, {latest.run}." if latest and absent else ""
    return Table(["#", *columns], rows, (1,), f"{note} Time: per game.{missed}")


def _versions_table(standings: Standings, *, is_whole: bool) -> Table:
    versions = standings.history
    note = (
        "The other tables show the version of each bot that played last. "
        "A bot's games and score there include those against earlier versions of the others."
    )
    if not is_whole and len(versions) > _MOST_VERSIONS:
        by_bot = itertools.groupby(versions, lambda version: version.name)
        versions = tuple(version for _, own in by_bot for version in list(own)[-2:])
        note += " These are each bot's two newest; the HTML report has all."
    rows = [
        [each.name, each.version, each.since, f"{each.games:,}", with_margin(each.elo, "{:z.0f}")]
        for each in versions
    ]
    return Table(["Bot", "Version", "Since", "Games", "Elo"], rows, (0, 1, 2), note)


def _head_to_head(standings: Standings, widest: int | None) -> Table:
    names = [player.name for player in standings.players]
    shown = percent if len(names) <= MOST_BOTS_IN_FULL else lambda score: f"{100 * score:.0f}"
    cells = {
        (met.name, met.opponent): Cell(shown(met.score), _tone_of_meeting(met))
        for met in standings.meetings
    }
    opponents = names[:widest]
    rows: list[list[str | Cell]] = [
        [str(rank), name, *(cells.get((name, other), Cell("·", "muted")) for other in opponents)]
        for rank, name in enumerate(names, 1)
    ]
    note = (
        "The row's score, in percent, against the bot of the column's rank. "
        "Green or red: the row's bot won more or less, and its rating is surely higher or lower. "
    )
    if any(seat.players > 2 for seat in standings.seats):
        note += "Only wins by one of the two bots count, adjusted for seats. "
    if len(opponents) < len(names):
        note += f"Against the best {len(opponents)}; the HTML report has all."
    prefix = "vs " if len(names) <= MOST_BOTS_IN_FULL else ""
    columns = ["#", "Bot", *(f"{prefix}{rank}" for rank in range(1, len(opponents) + 1))]
    return Table(columns, rows, (1,), note.strip())


def _tone_of_meeting(met: Meeting) -> Tone:
    """Colour a result only if the score and the rating gap, which uses all games, agree."""
    if met.score > 0.5 and met.elo.low > 0:
        return "good"
    return "bad" if met.score < 0.5 and met.elo.high < 0 else ""


def _match(standings: Standings) -> list[Block]:
    if not standings.pairs:
        return []
    counts = ", ".join(map(str, standings.pairs))
    text = f"Deals worth 0, ½, 1, 1½ and 2 points to {standings.players[0].name}: {counts}."
    if match := standings.match:
        text += (
            f"\nIts lead, with no allowance for seats: Elo {match.elo:+.1f} ± {match.error:.1f}, "
            f"normalized {match.normalized:+.1f}, LOS {match.los:.1%}."
        )
    return [Paragraph(text)]


def _seats_table(standings: Standings) -> Table:
    sizes = sorted({seat.players for seat in standings.seats})
    rows: list[list[str]] = [[p.name, *map(percent, p.by_seat)] for p in standings.players]
    for size in sizes:
        seats = [seat for seat in standings.seats if seat.players == size]
        where, blanks = f", {size} players" if len(sizes) > 1 else "", [""] * (sizes[-1] - size)
        rows += [
            [f"All{where}", *(with_margin(seat.score) for seat in seats), *blanks],
            [f"Seat's Elo{where}", *(with_margin(seat.elo, "{:+z.0f}") for seat in seats), *blanks],
        ]
    return Table(["Bot", *(f"Seat {seat + 1}" for seat in range(sizes[-1]))], rows)


def _sprt_blocks(result: SprtResult, candidate: str) -> list[Block]:
    test = result.test
    unit = "normalized Elo" if test.model == "normalized" else "Elo"
    verdicts: dict[str | None, tuple[str, Tone]] = {
        "H1": (f"H1 accepted: {candidate} gains more than {test.elo0:g} {unit}.", "good"),
        "H0": (f"H0 accepted: {candidate} gains less than {test.elo1:g} {unit}.", "bad"),
        None: ("No verdict yet: the test needs more deals.", ""),
    }
    line = Line("LLR", [(0, 0.0), *result.path])
    return [
        Heading(f"SPRT of {candidate}"),
        Paragraph(
            f"H0: {test.elo0:g}, H1: {test.elo1:g} {unit}; alpha {test.alpha:g}, beta {test.beta:g}"
        ),
        Paragraph(sprt_line(result)),
        Paragraph(*verdicts[result.verdict]),
        LinePlot("Log-likelihood ratio", [line], "Deals", references=test.bounds),
    ]
