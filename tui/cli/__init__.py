"""The `potion` command.

A command parses its flags, calls a lower layer and prints. `--help` and completion load every
module of this package. So these modules import slow modules inside their functions: that keeps
Numba, NumPy, Textual, Rich, psutil and the rules out of both.
"""

import atexit
import codecs
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Any, get_args, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from potion_ai.errors import InputError, quote
from potion_ai.support.display_text import printable
from potion_ai.support.progress import showing_waits
from potion_ai.support.typed_input import normalize_input
from tui.cli import (
    analysis,
    balance,
    bots,
    check_bot,
    launch,
    openings,
    records,
    standings,
    tournament,
    train,
    tune,
)
from tui.cli.output import progress_line

BAD_INPUT = 2
INTERRUPTED = 130

_ASCII = {"±": "+-", "−": "-", "–": "-", "─": "-", "│": "|", "·": "-", "×": "x", "…": "..."}

_OBJECTS_BETWEEN_COLLECTIONS = 250_000
_GROUPS: dict[str, list[Callable[..., None]]] = {
    "Play": [launch.play, bots.bots],
    "Tournaments": [tournament.tournament, launch.watch, standings.standings, openings.openings],
    "Saved games": [
        records.replay,
        analysis.analyze,
        analysis.profile,
        records.annotate,
        records.export,
        records.import_,
    ],
    "Your own bot": [check_bot.check_bot, tune.tune, train.train],
    "Rules and engine": [balance.balance, bots.bench],
}


def _name_of(command: Callable[..., None]) -> str:
    return command.__name__.strip("_").replace("_", "-")


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, commands in _GROUPS.items():
            names = map(_name_of, commands)
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:10}", self.commands[name].get_short_help_str(200)) for name in names]
                )


class _Command(TyperCommand):
    """Refuses two values for a single-value option, and normalizes pasted numbers."""

    def make_parser(self, ctx: Any) -> Any:
        parser: Any = super().make_parser(ctx)
        options = [
            option
            for option in self.params
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
        ]
        for option in options:  # Typer would keep only the last value
            parser.add_option(obj=option, opts=option.opts, dest=option.name, action="append")
        collect = parser.parse_args

        def parse_args(args: list[str]) -> Any:
            values, others, order = collect(args)
            for option in options:
                if option.name in values:
                    values[option.name] = self._only_value(option, values[option.name])
            return values, others, order

        parser.parse_args = parse_args
        return parser

    def _only_value(self, option: TyperOption, texts: list[str]) -> str:
        hint = get_type_hints(self.callback)[str(option.name)]
        is_number = {int, float} & {hint, *get_args(hint)}
        first, *others = dict.fromkeys(map(normalize_input, texts) if is_number else texts)
        if others:
            raise InputError(
                f"{option.opts[0]} takes one value, but it is given as {quote(first)} "
                f"and as {quote(others[0])}"
            )
        return first


app = typer.Typer(
    name="potion",
    cls=_GroupedHelp,
    help="Play Potion Explosion against bots, run tournaments, and study the games.\n\n"
    "Without a command, `potion` opens the app.",
    rich_markup_mode=None,  # Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(launch.home)
for _commands in _GROUPS.values():
    for _command in _commands:
        app.command(_name_of(_command), cls=_Command)(_command)


def main() -> None:
    """Run the command line. Report bad input and system errors without a traceback."""
    # Importing Numba makes many objects and no garbage. Searching them for cycles, again and again
    # and once more at the exit, would take a fifth of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    _prepare_streams()
    try:
        try:
            with showing_waits(progress_line):
                app(windows_expand_args=False)  # Windows would expand a mark such as ??
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        sys.exit(1)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}", BAD_INPUT if error.filename else 1)


def _prepare_streams() -> None:
    """Open the null device for closed streams, and print ASCII where the encoding needs it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # In this order each gets its usual descriptor, which a record file could otherwise get.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    codecs.register_error("potion-ascii", _replace_with_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="potion-ascii")


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    unencodable = error.object[error.start : error.end]
    return "".join(_ASCII.get(sign, "?") for sign in unencodable), error.end


def _discard_output() -> None:
    """Drop buffered output, which Python would fail to flush again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> None:
    print(f"potion: {printable(message, lines=True)}", file=sys.stderr)
    sys.exit(status)
