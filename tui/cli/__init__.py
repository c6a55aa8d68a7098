"""The `potion` command.

A command parses its flags, calls a lower layer and prints. It imports that layer inside its body,
so that `--help` loads neither Numba nor Textual.
"""

import os
import sys

import typer

from potion_ai.errors import InputError
from potion_ai.text import printable
from tui.cli import (
    analysis,
    balance,
    check_bot,
    engine,
    openings,
    play,
    records,
    standings,
    tournament,
    tune,
    watch,
)

BAD_INPUT = 2
INTERRUPTED = 130

app = typer.Typer(
    name="potion",
    help="Play Potion Explosion against bots, run tournaments, and study the games.",
    rich_markup_mode=None,  # Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(play.home)
app.command()(play.play)
app.command()(tournament.tournament)
app.command()(watch.watch)
app.command()(standings.standings)
app.command()(records.replay)
app.command()(records.annotate)
app.command()(records.export)
app.command("import")(records.import_)
app.command()(analysis.analyze)
app.command()(analysis.profile)
app.command()(balance.balance)
app.command()(check_bot.check_bot)
app.command()(openings.openings)
app.command()(tune.tune)
app.command()(engine.train)
app.command()(engine.bench)


def main() -> None:
    """Run the command line, and turn the faults that are not the product's into messages."""
    try:
        app()
    except InputError as error:
        _fail(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}", BAD_INPUT if error.filename else 1)


def _fail(message: str, status: int) -> None:
    print(f"potion: {printable(message, lines=True)}", file=sys.stderr)
    sys.exit(status)
