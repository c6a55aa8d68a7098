"""`potion analyze` and `potion profile`."""

import dataclasses
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bots.analysis.method import REVIEW_ROLLOUTS, ROLLOUT_BOT, ROLLOUT_GAMES, Method
from potion_ai.errors import InputError, quote
from potion_ai.support.display_text import printable
from potion_ai.support.files.outputs import check_outputs
from tournaments.planning.defaults import REVIEWED_GAMES
from tui.cli.options import AsJson, Force, GameNumber, Html, Jobs, RuleFlags, Seed
from tui.cli.output import compile_kernels, console, print_blocks, print_json, progress_line, tell
from tui.cli.records import Games, saved_games

if TYPE_CHECKING:
    from bots.opponents.model import PlayerModel
    from tournaments.reports.page import Report

Effort = Annotated[
    float | None, typer.Option(metavar="X", help="Search X times as long as usual.  [default: 1]")
]


def analyze(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH | POSITION]",
            help="Games, or a position in quotes.  [default: your saved games]",
        ),
    ] = None,
    game: GameNumber = None,
    reviews: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"Without --game, review at most N games.  [default: {REVIEWED_GAMES}]",
        ),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's games and errors.")
    ] = None,
    effort: Effort = None,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every move as CSV.")] = False,
    html: Html = None,
    rule: RuleFlags = None,
    rollout: Annotated[
        bool,
        typer.Option("--rollout", help="Roll out a position, or every costly move."),
    ] = False,
    games: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="N",
            help="At most N rollout games for each move.  "
            f"[default: {ROLLOUT_GAMES}; in a review, {REVIEW_ROLLOUTS}]",
        ),
    ] = None,
    bot: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC", help=f"The bot that plays rollouts.  [default: {ROLLOUT_BOT}]"
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A player's model: rank a position's moves against it, or show what it expected "
            "in a game.",
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Grade every move of a game and measure luck, or rank the moves of a position.

    With several games and no --game, it summarizes a sample and lists the costliest errors.

    \b
    Examples:
      potion analyze results/night --game 12
      potion analyze results/night --html review.html
      potion analyze "Y/BG/BR/R/GG 1 RYY:17,22:25:3 BGP:16,19:2:3 1 take" --rollout
    """
    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")
    if not rollout and (games, bot) != (None, None):
        raise InputError("--games and --bot are for --rollout")
    if game and reviews:
        raise InputError("choose one of --game and --reviews")
    target = str(saved_games()) if target is None else target
    if against and (as_csv or (rollout and _is_position(target))):
        raise InputError("--against goes with neither --csv nor the --rollout of a position")
    model = _model_in(against) if against else None
    bot, scale = bot or ROLLOUT_BOT, 1.0 if effort is None else effort
    if _is_position(target):
        if game or reviews or player or as_csv or html:
            raise InputError("--game, --reviews, --player, --csv and --html are for saved games")
        if rollout and effort is not None:
            raise InputError("--effort is for a search; --games sets the size of a rollout")
        if jobs and not rollout:
            raise InputError("the search of a position runs on one core; --jobs is for --rollout")
        from potion_ai import Position
        from potion_ai.notation.positions import rules_for_position
        from tournaments.analysis.reviews import positions

        rules = rules_for_position(target, rule)
        compile_kernels()
        position = Position.parse(target, rules)
        method = Method(scale, seed or 0, (games or ROLLOUT_GAMES) if rollout else 0, bot)
        with progress_line("Rolling out") as progress:
            if model:
                ranking = positions.rank_against(position, method, model)
            else:
                ranking = positions.rank_moves(position, method, jobs, progress)
        print_json(ranking.as_dict()) if as_json else _print(ranking.report())
        return
    if rule:
        raise InputError("--rule is for a position: saved games have their own rules")
    from potion_ai.records import GameIndex
    from tournaments.analysis.reviews import report, summary
    from tournaments.analysis.reviews.choosing import games_of
    from tournaments.reports.page import PAGE

    check_outputs((html, PAGE.objection), force=force)
    index = GameIndex(target)
    row = index.row_of(game or 1)  # a wrong number is refused before any compile
    if game and player and not games_of(index, player)[1][row]:
        raise InputError(f"{quote(player)} did not play in game {game}")
    if model and not game and len(index) > 1 and not as_json:
        raise InputError("--against shows the expected moves of one game: give --game")
    method = Method(scale, seed or 0, (games or REVIEW_ROLLOUTS) if rollout else 0, bot)
    compile_kernels()
    with progress_line("Reviewing") as progress:
        found = summary.analyze(
            index,
            game,
            method,
            most=reviews or REVIEWED_GAMES,
            player=player,
            jobs=jobs,
            progress=progress,
        )
    found = dataclasses.replace(found, model=model)
    if html:
        tell(f"Report: {report.review_report(found).write(html, force)}")
    for fault in found.damage if as_json or as_csv else ():
        tell(f"warning: {fault}")
    if as_json:
        print_json(found.as_dict())
    elif as_csv:
        sys.stdout.buffer.write(report.review_csv(found).encode())
    else:
        _print(report.review_report(found, in_full=False))


def profile(
    path: Games,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A bot or a person in those games.")],
    reviews: Annotated[
        int, typer.Option(min=0, metavar="N", help="Review at most N games for the error rates.")
    ] = REVIEWED_GAMES,
    effort: Effort = None,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
    html: Html = None,
    suite: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the positions of the worst errors, for check-bot."),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the player's model, for a clone or for against=."),
    ] = None,
    force: Force = False,
) -> None:
    """Show how a player plays, how to beat the player, and what the player should improve.

    \b
    Examples:
      potion profile results/night greedy --html greedy.html
      potion profile results/night mine --suite worst.jsonl
      potion profile results/night rival --model rival.model
    """
    if not reviews and (suite, effort, seed) != (None, None, None):
        raise InputError("--suite, --effort and --seed need reviews, but --reviews is 0")
    from bots.opponents.model import objection_to_replacing
    from potion_ai.records import GameIndex
    from potion_ai.records.decisions import SUITE, write_suite
    from potion_ai.records.public import public_name
    from tournaments.analysis.profiles.profile import build_profile
    from tournaments.analysis.profiles.report import profile_report
    from tournaments.analysis.scouting.models import learn_player
    from tournaments.practice.rating import with_ratings
    from tournaments.reports.page import PAGE

    outputs = (html, PAGE.objection), (suite, SUITE.objection), (model, objection_to_replacing)
    check_outputs(*outputs, force=force)
    index, method = GameIndex(path), Method(1.0 if effort is None else effort, seed or 0)
    compile_kernels()
    if model:  # first, so that too few games are refused before the long work
        learn_player(index, name).save(model, force=force)
        tell(f"Model: {model}. Play its clone with the spec clone:model={model}")
    found = with_ratings(build_profile(index, name, method, reviews=reviews, jobs=jobs), jobs)
    if html:
        tell(f"Report: {profile_report(found).write(html, force)}")
    if suite and not found.worst:
        tell("No suite was written: the reviewed games have no error.")
    elif suite:
        about = f"The costliest errors of {public_name(found.name)}"
        write_suite(suite, found.worst, about, force)
        tell(f"Score a bot on these positions with: potion check-bot SPEC --suite {suite}")
    if as_json:
        for fault in found.damage:
            tell(f"warning: {fault}")
        print_json(found.as_dict())
    else:
        _print(profile_report(found))


def _model_in(file: str) -> "PlayerModel":
    from bots.opponents.model import load_model

    return load_model(file)


def _is_position(text: str) -> bool:
    """Whether an argument is a position and not a path. Each seat of a position has 3 colons."""
    return not os.path.exists(text) and text.count(":") >= 3  # noqa: PTH110


def _print(report: "Report") -> None:
    out = console()
    out.print(printable(report.title), style="bold")
    out.print(printable(report.subtitle), style="dim", end="\n\n")
    print_blocks(report.blocks)
