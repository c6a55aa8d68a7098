"""Reasons about how many marbles each seat collects: refills and explosions."""

import statistics
from collections.abc import Iterator

from bots.analysis.continuations import Continuation
from bots.analysis.reasons.causes import Reason
from bots.analysis.reasons.lines import Lines, amount, figure
from bots.analysis.reasons.prospects import most_explosions
from potion_ai.support.display_text import counted
from potion_ai.wording import count_marbles

_MIN_GAIN = 0.75  # marbles; a smaller mean gain is not a cause
_MIN_REFILL = 2.0  # marbles of refills received, minus those handed over


def refill(lines: Lines) -> Iterator[Reason]:
    """The take empties a track, and the next player gains by the refill."""
    played, best = lines.played[0].own, lines.best[0].own
    if not lines.move.spots or _emptied(lines.played[0]) <= _emptied(lines.best[0]):
        return
    least = max(_MIN_GAIN, best.marbles - played.marbles)
    if played.refill and (means := lines.higher_after_played(_reply_marbles, by=least)):
        yield Reason(
            "refill",
            f"It empties {counted(_emptied(lines.played[0]), 'track')}, and "
            f"{lines.name(lines.rivals[0])} collects {amount(means.high, 'marble')} after the "
            f"refill, against {figure(means.low)} after {lines.better}.",
        )


def explosions(lines: Lines) -> Iterator[Reason]:
    """The take misses explosions, or leaves them to the next player."""
    played, best = lines.played[0].own, lines.best[0].own
    missed = best.marbles - played.marbles
    given, otherwise = (
        statistics.fmean(map(_reply_marbles, trials)) for trials in (lines.played, lines.best)
    )
    if best.explosions > played.explosions and missed >= given - otherwise:
        yield Reason(
            "explosions",
            f"{lines.subject} sets off {counted(best.explosions, 'explosion')} and collects "
            f"{count_marbles(best.collected)}; this take sets off {played.explosions or 'none'}.",
        )
    reply = lines.played[0].reply
    if lines.move.spots and reply and not played.refill and given - otherwise >= _MIN_GAIN:
        most = statistics.fmean(most_explosions(trial.own.after) for trial in lines.best)
        if reply.explosions - most >= _MIN_GAIN / 2:
            left = f"at most {most:g}" if not best.refill else f"{figure(most)} on average"
            yield Reason(
                "explosions",
                f"It lets {lines.name(reply.seat)} set off "
                f"{counted(reply.explosions, 'explosion')} by taking {reply.turn.moves[0]}; "
                f"{lines.better} allows {left if most else 'none'}.",
            )


def tempo(lines: Lines) -> Iterator[Reason]:
    """The take decides who empties the next tracks, and so who gets the refills."""
    seat, previous, following = lines.seat, lines.rivals[-1], lines.name(lines.rivals[0])

    def balance(trial: Continuation) -> int:
        return trial.refills_by(previous) - trial.refills_by(seat)

    # With more than two players, a refill alone says little about who gains.
    is_telling = len(lines.rivals) == 1 or _gains_marbles(lines)
    if not lines.move.spots or not is_telling or lines.higher_after_played(balance, by=_MIN_REFILL):
        return
    first = lines.cut(_turns_to_refill)
    if contrast := first.only_after_best(lambda t: _first_to_empty(t) == previous):
        yield Reason(
            "refill",
            f"{lines.subject} leaves it to {lines.name(previous)} to empty a track, and so gets "
            f"the player the next refill{contrast}",
        )
    if contrast := first.only_after_played(lambda t: _first_to_empty(t) == seat):
        yield Reason(
            "refill",
            f"It makes the player the next to empty a track, which hands {following} the "
            f"refill{contrast}",
        )
    if not lines.higher_after_best(balance, by=_MIN_REFILL):
        return
    if means := lines.higher_after_played(lambda trial: trial.refills_by(seat), by=_MIN_GAIN):
        yield Reason(
            "refill",
            f"Over {lines.span}, the player hands refills of {amount(means.high, 'marble')} to "
            f"{following}, against {figure(means.low)} after {lines.better}.",
        )
    if means := lines.higher_after_best(lambda trial: trial.refills_by(previous), by=_MIN_GAIN):
        yield Reason(
            "refill",
            f"Over {lines.span}, {lines.better} gets the player refills of "
            f"{amount(means.high, 'marble')}, against {figure(means.low)} after this move.",
        )


def later_explosions(lines: Lines) -> Iterator[Reason]:
    """The take decides who gets the explosions of the next turns."""
    if not lines.move.spots or not _gains_marbles(lines):
        return
    for seat in (lines.seat, *lines.rivals):
        is_own = seat == lines.seat
        if means := (lines.higher_after_best if is_own else lines.higher_after_played)(
            lambda trial: sum(turn.explosions for turn in trial.turns_of(seat)), by=_MIN_GAIN / 2
        ):
            yield Reason(
                "explosions",
                f"After {lines.better if is_own else 'this move'}, {lines.name(seat)} sets off "
                f"{amount(means.high, 'explosion')} within {lines.span}, against "
                f"{figure(means.low)} after {'this move' if is_own else lines.better}.",
            )


def _gains_marbles(lines: Lines) -> bool:
    """True if the better move gains the player marbles on the mean of the opponents."""
    weights = dict.fromkeys(lines.rivals, -1 / len(lines.rivals)) | {lines.seat: 1}

    def lead(trial: Continuation) -> float:
        return sum(2 * turn.explosions * weights[turn.seat] for turn in trial.turns)

    return (
        statistics.fmean(map(lead, lines.best)) - statistics.fmean(map(lead, lines.played)) >= 0.5
    )


def _turns_to_refill(trial: Continuation) -> int:
    return next((n for n, turn in enumerate(trial.turns, 1) if turn.refill), len(trial.turns))


def _first_to_empty(trial: Continuation) -> int | None:
    return next((turn.seat for turn in trial.turns if turn.refill), None)


def _emptied(trial: Continuation) -> int:
    before, moves = trial.own.turn
    return before.after(moves[0]).tracks.count("") - before.tracks.count("")


def _reply_marbles(trial: Continuation) -> int:
    return trial.reply.marbles if trial.reply else 0
