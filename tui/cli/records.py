"""Commands on saved games: replay, annotate, export and import."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_ai.errors import InputError
from potion_ai.records.places import is_results_folder
from potion_ai.support.display_text import counted, printable
from potion_ai.support.files.outputs import check_outputs, open_output
from potion_ai.support.progress import showing_waits
from tui.cli.launch import run_app
from tui.cli.options import Force, GameNumber
from tui.cli.output import compile_kernels, progress_line, tell

if TYPE_CHECKING:
    from potion_ai.records import GameIndex

Games = Annotated[
    Path, typer.Argument(metavar="PATH", help="A file of games, or a folder of them.")
]
GamesOrSaved = Annotated[
    Path | None,
    typer.Argument(metavar="[PATH]", help="A file or a folder.  [default: your saved games]"),
]


def replay(
    path: GamesOrSaved = None,
    game: GameNumber = None,
    move: Annotated[int, typer.Option(min=0, metavar="K", help="Start after this move.")] = 0,
) -> None:
    """Step through saved games, and annotate them.

    \b
    Example: potion replay results/night --game 12
    """
    from tui.common import destinations
    from tui.navigation import screen_for

    index = _open(path or saved_games())
    if game is None and not move and (len(index) != 1 or index.damage):
        if path and not len(index) and not is_results_folder(path):
            index.row_of(None)  # raises the error for no games
        run_app(screen_for(destinations.GameList(index)))
        return
    row = _choose_game(index, game, move)
    run_app(lambda: screen_for(destinations.Replay(index, row, move)))


def annotate(
    path: Games,
    game: GameNumber = None,
    move: Annotated[
        int, typer.Option(min=0, metavar="K", help="Which move, from 1; 0 is the whole game.")
    ] = 0,
    text: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A comment. It may have many lines.")
    ] = None,
    mark: Annotated[
        str | None,
        typer.Option("--mark", metavar="MARK", help="One of ! ? !! ?? !? ?!, or '' for none."),
    ] = None,
    variation: Annotated[
        str | None, typer.Option(metavar="MOVES", help="Moves to play instead, from move K on.")
    ] = None,
) -> None:
    """Add a comment, a mark or a variation to a saved game.

    The game's tournament may still be running.

    \b
    Example: potion annotate results/night --game 12 --move 7 --text "Too greedy" --mark "?"
    """
    from potion_ai.annotations.notebook import Notebook
    from potion_ai.records import Place

    if text is None and mark is None and variation is None:
        raise InputError("say what to add: --text, --mark or --variation")
    if variation is not None and not (move and variation.split()):
        raise InputError('--variation needs --move K and what to play instead, such as "a1c3 end"')
    index = _open(path)
    row = _choose_game(index, game, move)
    compile_kernels()
    notebook = Notebook(index, row)
    with notebook.all_or_nothing():
        if text is not None:
            notebook.comment(Place(move), text)
        if mark is not None:
            notebook.mark(Place(move), mark.strip())
        if variation is not None:
            notebook.play(Place(move - 1), *variation.split())
    print(f"Saved on {f'move {move} of ' if move else ''}game {row + 1}.")


def export(
    path: GamesOrSaved = None,
    game: GameNumber = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write.  [default: the terminal]")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML replay to FILE.")
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="games|moves", help="Write a row for every game or move.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a game as text or as a replay for a browser, or all games as a table.

    The replay has the game's review, if `potion analyze` or the app has made one. A table is CSV,
    JSON Lines or Parquet: give --out a name that ends in .csv, .jsonl or .parquet.

    \b
    Examples:
      potion export --out last-game.txt
      potion export results/night --game 12 --out upset.txt
      potion export results/night --game 12 --html upset.html
      potion export results/night --table moves --out moves.parquet
    """
    if table is not None and (game or html):
        raise InputError("--table writes all the games; --game and --html are for one game")
    if table is not None:
        _export_table(path or saved_games(), table.lower(), out, force)
        return

    from potion_ai.text_format.transfer import export_game, export_objection, export_text
    from tournaments.reports.page import PAGE

    index = _open(path or saved_games())
    if path is None and game is None and len(index) > 1:
        changed = [index.file_of(row).stat().st_mtime for row in range(len(index))]
        game = max(range(len(index)), key=lambda row: (changed[row], row)) + 1
        tell(f"This is game {game}, the last that you saved; --game N chooses another.")
    row = _choose_game(index, game)
    compile_kernels()
    check_outputs((out, export_objection(index)), (html, PAGE.objection), force=force)
    if html:
        from tournaments.analysis.reviews.report import write_reviewed_replay

        write_reviewed_replay(index.load(row), index.file_of(row), html, force)
        tell(f"The replay of game {row + 1} is written to {html}.")
    if out is None and not html:
        sys.stdout.buffer.write(export_text(index.load(row)).encode())
        sys.stdout.flush()
    elif out:
        export_game(index.load(row), out, index, force)
        tell(f"Game {row + 1} is written to {out}.")


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game from `potion export`.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A file or a folder.  [default: your saved games]"),
    ] = None,
) -> None:
    """Read games and their notes from text, even if email or chat has reformatted it.

    If a game is already saved, only its new moves and notes are added.

    \b
    Example: potion import upset.txt
    """
    from bots.processes.system import native
    from potion_ai.text_format.transfer import import_games

    if os.path.exists(file):  # noqa: PTH110 (a mistyped name should not wait for the compile)
        compile_kernels()
    for done in import_games(file, out or saved_games()):
        notes = counted(done.new_notes, "annotation" if done.is_new else "new annotation")
        what = f"{'Imported' if done.is_new else 'The game was already saved,'} with {notes}"
        if done.news and not done.new_notes:
            what = "The game is saved up to there"
        print(*map(printable, done.news), f"{what}. To see it:", sep="\n")
        quoted = native.quote_argument(str(done.file))
        print(printable(f"potion replay {quoted} --game {done.number}"))


def _export_table(path: Path, table: str, out: Path | None, force: bool) -> None:
    from tournaments.reports.exports import (
        check_table,
        remember_table,
        table_objection,
        write_table,
    )

    check_table(table, form := out.suffix[1:].lower() if out else "csv")
    index = _open(path)
    index.row_of(1)  # raises an error if there are no games
    terminal = contextlib.nullcontext(sys.stdout.buffer)
    with open_output(out, table_objection, force) if out else terminal as file:
        compile_kernels(())
        # A bar would be drawn between the rows of a table that goes to the terminal.
        with showing_waits(None if file.isatty() else progress_line):
            write_table(index, table, form, file, lambda fault: tell(f"warning: {fault}"))
    if out:
        remember_table(out)
        tell(f"Wrote a row for each of the {table} to {out}.")


def saved_games() -> Path:
    from tui.common.settings import games_folder

    folder = games_folder()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _open(path: Path) -> "GameIndex":
    from potion_ai.records import GameIndex

    index = GameIndex(path)
    for message in index.damage if len(index) else ():
        tell(f"warning: {message}")
    return index


def _choose_game(index: "GameIndex", game: int | None, move: int = 0) -> int:
    """The row of the game that --game names. Checks that the game has the given move."""
    if game is None and len(index) > 1:
        tell(f"This is the first of {len(index):,} games; --game N chooses another.")
    row = index.row_of(game or 1)
    if move > (moves := int(index.rows[row]["moves"])):
        raise InputError(f"there is no move {move}: the game has {moves} moves")
    return row
