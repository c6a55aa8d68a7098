"""The part of a profile that comes from the player's model, in words."""

from collections.abc import Iterator

from bots.analysis.reasons import move_in_words
from bots.opponents.learning import FEWEST_GAMES
from tournaments.analysis.scouting.scouting import Scouting
from tournaments.analysis.scouting.sparring import SIMS, Gain
from tournaments.analysis.scouting.traps import Trap
from tournaments.reports.blocks import Block, Heading, Paragraph, Table
from tournaments.reports.formatting import signed_percent


def scouting_blocks(scouting: Scouting | None) -> Iterator[Block]:
    """How the player plays, and what is known to pay against it."""
    if scouting is None:
        yield Paragraph(f"A model of this player's style needs {FEWEST_GAMES} games.", "muted")
        return
    fit, other = scouting.model.held_out, scouting.resembles
    who = f"the built-in {other.name}" if other.is_built_in else other.name
    likeness = "are just like" if other.is_alike else "differ from, but most resemble,"
    yield Heading("Style")
    yield Paragraph("\n".join(scouting.style))
    yield Paragraph(
        f"A model from {scouting.model.games:,} games names {fit.named:.0%} of {fit.decisions:,} "
        f"moves that it had not seen; guessing a sound move names {fit.by_network:.0%}. The moves "
        f"{likeness} those of {who}, whose model names {other.named:.0%}."
    )
    if found := scouting.preparation:
        yield Heading("How to beat this player")
        yield Paragraph(_preparation(found))
        if scouting.advice:
            rows = [[each.advice, _gain(each)] for each in scouting.advice]
            note = (
                f"The gain in wins of a sound bot that leans this way, in "
                f"{scouting.advice[0].games:,} simulated games against the clone."
            )
            yield Table(["Advice", "Gain"], rows, note=note)
        else:
            yield Paragraph("No simple piece of advice gained clearly in simulated games.", "muted")


def describe_trap(trap: Trap, name: str) -> str:
    bait, best, reply, answer = (
        move_in_words(trap.position.rules, move)
        for move in (trap.line[0], trap.best, trap.line[-1], trap.answer)
    )
    return (
        f"Here the trap for {name} is {bait}, although {best} is {trap.cost:.1%} better against a "
        f"perfect player. After the trap, {name} is {trap.probability:.0%} likely to reply by "
        f"{reply}, and lose {trap.loss:.0%} in winning chances; the right reply is {answer}."
    )


def _preparation(found: Gain) -> str:
    games = f"{found.games:,} simulated games against this player's clone"
    prepared = min(max(found.without + found.gain.value, 0), 1)
    verdict = "Preparation pays" if found.gain.low > 0 else "Preparation shows no clear gain"
    return (
        f"{verdict}: {_gain(found)}. In {games}, champion:sims={SIMS} wins {found.without:.0%}, "
        f"and {prepared:.0%} when it searches with the model, both with luck removed."
    )


def _gain(found: Gain) -> str:
    return f"{signed_percent(found.gain.value)} ± {found.gain.margin:.1%}"
