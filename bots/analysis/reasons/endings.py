"""Reasons about how the game ends: at once, in a final round, or by the last potion."""

from collections.abc import Iterator

from bots.analysis.continuations import TRIALS, Continuation
from bots.analysis.reasons.causes import Reason
from bots.analysis.reasons.lines import Lines, amount, clear_gap
from bots.analysis.reasons.prospects import marbles_to_end
from potion_ai.position import Position

_MIN_RACE_GAIN = 1.0  # marbles
_MIN_POINTS = 1.0


def at_once(lines: Lines) -> Iterator[Reason]:
    """The move ends the game badly, or misses a win in this turn."""
    seat, played, best = lines.seat, lines.played[0].own, lines.best[0].own
    is_chosen = lines.move.card and lines.position.phase != "final"
    is_last = is_chosen and lines.position.after(lines.move).is_over
    if is_last and played.after.winners() != [seat] and not best.after.is_over:
        scores = played.after.scores()
        own = scores.pop(seat)
        how = "in a shared win" if seat in played.after.winners() else "and loses it"
        yield Reason(
            "losing_end",
            f"It ends the game {how}, {own} to {max(scores)}. {lines.subject} keeps the game open.",
        )
    if best.after.winners() == [seat] and played.after.winners() != [seat]:
        how = f", with {lines.cards(best.brewed)}" if best.brewed else ""
        if best.turn.moves[0].card:  # the subject names the first card already
            how = f", with {lines.cards(best.brewed[1:])} after it" if best.brewed[1:] else ""
        yield Reason("missed_win", f"{lines.subject} wins at once{how}; this move does not.")


def final_round(lines: Lines) -> Iterator[Reason]:
    """The move brings on a final round that the player loses, or misses one that it wins."""
    seat, own = lines.seat, lines.played[0].own
    # The player is blamed for this move only, and not for a brew that may follow it.
    empties = (
        not any(own.after.tracks) if lines.move.spots else lines.move.card in lines.position.market
    )
    for by in (seat, *lines.rivals) if own.opens_final_round and empties else lines.rivals:
        contrast = lines.only_after_played(
            lambda trial: trial.final_round_by == by and trial.is_lost_by(seat),
            lambda trial: trial.final_round_by == by,
        )
        if contrast and _loses_more(lines):
            how = "starts" if by == seat else f"leads to {lines.name(by)} starting"
            yield Reason("final_round", f"It {how} a final round that the player loses{contrast}")
    if contrast := lines.only_after_best(
        lambda trial: trial.final_round_by is not None and seat in trial.end.winners(),
        lambda trial: trial.final_round_by is not None or seat in trial.end.winners(),
    ):
        yield Reason(
            "final_round", f"{lines.subject} leads to a final round that the player wins{contrast}"
        )


def race(lines: Lines) -> Iterator[Reason]:
    """Who wins the game by brewing the last potion."""

    def wins(trial: Continuation, seat: int) -> bool:
        return trial.finisher == seat and seat in trial.end.winners()

    goal = f"win with the last potion within {lines.span}"
    for rival in lines.rivals:
        contrast = lines.only_after_played(lambda trial: wins(trial, rival))
        if contrast and _loses_more(lines):
            yield Reason("race", f"It lets {lines.name(rival)} {goal}{contrast}")
    if contrast := lines.only_after_best(
        lambda trial: wins(trial, lines.seat), lambda trial: lines.seat in trial.end.winners()
    ):
        yield Reason("race", f"{lines.subject} lets the player {goal}{contrast}")


def distance(lines: Lines) -> Iterator[Reason]:
    """How far the player is from the last potion, compared with the nearest opponent."""
    if any(trial.final_round_by is not None for trial in (*lines.played, *lines.best)):
        return

    def behind(trial: Continuation) -> float:
        nearest = min(marbles_to_end(trial.end, rival) for rival in lines.rivals)
        return marbles_to_end(trial.end, lines.seat) - nearest

    if means := lines.higher_after_played(behind, by=_MIN_RACE_GAIN):
        yield Reason(
            "race",
            f"It leaves the player {_lead(-means.high, 'marble')} in the race to the last potion, "
            f"{lines.span} later. {lines.subject} leaves the player {_lead(-means.low, 'marble')}.",
        )


def margin(lines: Lines) -> Iterator[Reason]:
    """The final score against the best opponent's, if most trials finish the game."""

    def lead(end: Position) -> int:
        scores = end.scores()
        return scores.pop(lines.seat) - max(scores)

    played, best = (
        [lead(trial.end) for trial in trials if trial.end.is_over]
        for trials in (lines.played, lines.best)
    )
    if min(len(played), len(best)) < TRIALS / 2:
        return
    if means := clear_gap(best, played, by=_MIN_POINTS):
        yield Reason(
            "points",
            f"In the trials that finish the game, the player ends {_lead(means.low, 'point')}. "
            f"After {lines.better}, the player ends {_lead(means.high, 'point')}.",
        )


def _loses_more(lines: Lines) -> bool:
    """False if the better move loses the game as often, only in another way."""
    played, best = (
        sum(trial.is_lost_by(lines.seat) for trial in trials)
        for trials in (lines.played, lines.best)
    )
    return played > best


def _lead(mean: float, noun: str) -> str:
    side = "ahead" if mean > 0 else "behind"
    return f"{amount(abs(mean), noun)} {side}" if round(mean, 1) else "level"
