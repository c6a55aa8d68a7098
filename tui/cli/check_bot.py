"""`potion check-bot`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_ai.errors import InputError
from potion_ai.support.display_text import printable
from tui.cli.options import AsJson
from tui.cli.output import compile_kernels, print_blocks, print_json, progress_line
from tui.cli.tournament import MoveTimeout

if TYPE_CHECKING:
    from tournaments.running.checkup import Checkup

_ADVICE = {
    "illegal move": "Answer with one of position.legal_moves(), or one of the moves after `go`.",
    "nonsense": "Answer with a move or its text, such as a1c3, brew17 or end.",
    "timeout": "Look for an endless loop, or allow more time with --move-timeout.",
    "output flood": "Print less: a bot may print a megabyte in each game.",
    "memory": "Use less memory, or give the tournament a higher --memory-limit.",
    "exit": "A bot must not exit. A program runs until its input ends.",
}


def check_bot(
    spec: Annotated[
        str, typer.Argument(metavar="SPEC", help="FILE.py:ClassName, exec:COMMAND or a bot's name.")
    ],
    suite: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score its moves on a suite from `potion profile`."),
    ] = None,
    move_timeout: MoveTimeout = None,
    as_json: AsJson = False,
) -> None:
    """Try a bot on varied positions and explain what is wrong, or score it on a suite.

    \b
    Examples:
      potion check-bot my_bot.py:MyBot
      potion check-bot "exec:node my_bot.js"
      potion check-bot my_bot.py:MyBot --suite worst.jsonl
    """

    compile_kernels()
    if suite:
        _score(spec, suite, move_timeout, as_json)
        return
    from tournaments.running import checkup

    with progress_line("Trying the bot") as report:
        result = checkup.check_bot(spec, move_timeout, report)
    if as_json:
        print_json({"ok": not result.faults} | dataclasses.asdict(result))
    else:
        print(printable("\n".join(_lines(result)), lines=True), flush=True)
    if result.faults:
        raise InputError(
            f"the bot would forfeit {len(result.faults)} of {result.games} games tried"
        )


def _score(spec: str, suite: Path, move_timeout: float | None, as_json: bool) -> None:
    from potion_ai.records.decisions import read_decisions
    from tournaments.analysis.suite_score import score_suite

    with progress_line("Asking the bot") as report:
        score = score_suite(spec, read_decisions(suite), move_timeout, report)
    print_json(score.as_dict()) if as_json else print_blocks(score.blocks())


def _lines(result: "Checkup") -> list[str]:
    lines = [f"{result.bot}, version {result.version}"]
    seen = set()
    for fault in result.faults:
        lines += ["", f"Fault: {fault.reason}, in the game with {fault.situation}"]
        if fault.position not in fault.detail:
            lines.append(f"  Position: {fault.position}")
        is_new = fault.detail not in seen
        seen.add(fault.detail)
        lines += [f"  {line}" for line in fault.detail.splitlines()] if is_new else ["  As above."]
    reasons = dict.fromkeys(fault.reason for fault in result.faults)
    lines += ["", *(_ADVICE[reason] for reason in reasons if reason in _ADVICE)]
    if any("this turn draws" in fault.detail for fault in result.faults):
        lines.append("To look past an end, add a draw: position.after(position.with_draw(move)).")
    if result.moves:
        mean, slowest = 1000 * result.seconds / result.moves, 1000 * result.slowest
        lines.append(f"A move takes {mean:,.2f} ms on average; the slowest took {slowest:,.2f} ms.")
    if result.is_repeatable is False:
        lines.append(
            "Note: the bot played different moves when a game was repeated, so its tournaments "
            "will not be reproducible. To fix that, take randomness only from the `random` "
            "module's functions or from the seed after `game`, and use no time limit."
        )
    if not result.faults:
        lines.append(f"OK: {result.moves:,} legal moves in {result.games} varied games.")
        if result.untried:
            lines[-1] += f" The bot is too slow to try the other {result.untried}."
    return lines
