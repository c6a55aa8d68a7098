"""Reasons about cards: which are brewed, by whom, and which colours they lack."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bots.analysis.continuations import Continuation
from bots.analysis.reasons.causes import Reason
from bots.analysis.reasons.lines import Lines, amount, figure
from bots.analysis.reasons.prospects import (
    best_plan,
    can_brew,
    lacking,
    marbles_to_end,
    wanted_colours,
)
from potion_ai.rules.cards import COLOUR_OF_LETTER
from potion_ai.support.display_text import counted
from potion_ai.wording import count_marbles

_MIN_MARBLES = 0.7  # a smaller mean difference is not a cause
_MIN_WHITES = 0.5


def wasteful_brew(lines: Lines) -> Iterator[Reason]:
    """The move is a brew that the better line does not make in this turn."""
    position, seat, card, best = lines.position, lines.seat, lines.move.card, lines.best[0].own
    if not card or card in best.brewed:
        return
    spent = len(position.missing(card))
    if spent > best.whites_spent and lines.higher_after_played(
        lambda trial: sum(turn.whites_spent for turn in trial.turns_of(seat)), by=_MIN_WHITES
    ):
        yield Reason(
            "whites",
            f"It spends {counted(spent, 'white')} on {lines.cards([card])}; {lines.better} spends "
            f"{best.whites_spent or 'none'}. A white scores a point or pays for any colour.",
        )
    if not _given_up(lines) and position.phase != "final":
        gains = (
            f"Waiting gets the player {lines.cards([other])}{contrast}"
            for other in _by_points(lines, (*position.seats[seat].hand, *position.market))
            if (contrast := lines.only_after_best(lambda trial: trial.brewer_of(other) == seat))
        )
        later = "" if card in position.market else ", including this one"
        yield Reason(
            "early_brew",
            f"It brews too early: {lines.cards([card])} uses up a potion and "
            f"{counted(sum(position.rules.card(card).needs), 'marble')}. "
            + next(gains, f"Waiting keeps them for any card{later}."),
        )


def missed_brew(lines: Lines) -> Iterator[Reason]:
    """The better line brews a card in this turn that the move gives up."""
    position, card = lines.position, lines.move.card
    played, best = lines.played[0].own, lines.best[0].own
    if not (missed := _given_up(lines)) or (
        lines.move.spots and len(played.brewed) > len(best.brewed)
    ):
        return
    is_market = set(missed).issubset(position.market)
    what = lines.cards(missed) + (" from the market" if is_market else "")
    if lines.move.spots:
        text = (
            f"{lines.subject} collects {count_marbles(best.collected)}, so the player can brew "
            f"{what} at once; this take does not allow that."
        )
    elif card:
        text = (
            f"It rules out {what} in this turn, with {_deal(lines, missed)}; {lines.cards([card])} "
            f"gives {_deal(lines, [card])}."
        )
        more, fewer = (marbles_to_end(turn.after, lines.seat) for turn in (played, best))
        if fewer < more and len(played.brewed) == len(best.brewed) and best.after.phase == "take":
            text += f" The other potions then lack {counted(more, 'marble')} instead of {fewer}."
    else:
        text = f"It ends the turn, when the player could brew {what}: {_deal(lines, missed)}."
    yield Reason("market" if is_market else "missed_brew", text)


def market(lines: Lines) -> Iterator[Reason]:
    """Who gets a market card. A card that a seat could brew after both moves is no reason."""

    def could_brew(trial: Continuation, seat: int, card: int) -> bool:
        return any(can_brew(turn.turn.before, card) for turn in trial.turns_of(seat))

    for card in _by_points(lines, lines.position.market):
        for seat in (*lines.rivals, lines.seat):
            is_own = seat == lines.seat
            if contrast := (lines.only_after_best if is_own else lines.only_after_played)(
                lambda trial: trial.brewer_of(card) == seat,
                lambda trial: could_brew(trial, seat, card),
            ):
                yield Reason(
                    "market",
                    f"{lines.subject if is_own else 'It'} lets {lines.name(seat)} brew "
                    f"{lines.cards([card])} from the market within {lines.span}{contrast}",
                )


def colours(lines: Lines) -> Iterator[Reason]:
    """The better take brings the player nearer to a set of cards that is worth more."""
    position, seat = lines.position, lines.seat
    if not lines.move.spots:
        return
    after, better = position.after(lines.move), position.after(lines.better_move)
    plan = best_plan(better, seat)

    def outlook(trial: Continuation) -> int:
        brewed = (position.rules.card(card) for card in trial.end.seats[seat].brewed)
        return best_plan(trial.end, seat).worth + sum(card.points for card in brewed)

    if plan.worth <= best_plan(after, seat).worth or not lines.higher_after_best(outlook, by=0.5):
        return
    for card in sorted(plan.cards, key=lambda card: lacking(better, card, seat)):
        fewer, more = lacking(better, card, seat), lacking(after, card, seat)
        if fewer < more:
            gained = Counter(position.missing(card)) - Counter(better.missing(card))
            yield Reason(
                "colours",
                f"{lines.subject} collects {count_marbles(''.join(gained.elements()))} for "
                f"{lines.cards([card])}. The player then lacks "
                f"{counted(fewer, 'marble') if fewer else 'nothing'} for that card, against "
                f"{more} after this take.",
            )


def denial(lines: Lines) -> Iterator[Reason]:
    """The take leaves a colour that brings the nearest opponent closer to the last potion."""
    rival = min(lines.rivals, key=lambda r: sum(marbles_to_end(t.end, r) for t in lines.played))
    return (Reason("denial", text) for text in _needed_colours(lines, rival))


def later_colours(lines: Lines) -> Iterator[Reason]:
    """The better take leads to more of a colour that the player needs, over the next turns."""
    return (Reason("colours", text) for text in _needed_colours(lines, lines.seat))


def _needed_colours(lines: Lines, seat: int) -> Iterator[str]:
    """The colours that a seat collects more of after the move that suits it, and needs."""
    more, fewer = lines.higher_after_played, lines.higher_after_best
    trials, move, other = lines.played, "this move", lines.better
    if seat == lines.seat:
        more, fewer, trials, move, other = fewer, more, lines.best, other, move
    if not lines.move.spots:
        return
    if not (needs := fewer(lambda trial: marbles_to_end(trial.end, seat), by=_MIN_MARBLES)):
        return
    name = lines.name(seat)
    for letter in wanted_colours(trials, seat):
        if means := more(lambda trial: trial.collected_by(seat).count(letter), by=_MIN_MARBLES):
            yield (
                f"After {move}, {name} collects "
                f"{amount(means.high, f'{COLOUR_OF_LETTER[letter]} marble')} within {lines.span}, "
                f"against {figure(means.low)} after {other}. For the remaining potions, {name} "
                f"then lacks {amount(needs.low, 'marble')} instead of {figure(needs.high)}."
            )


def _given_up(lines: Lines) -> list[int]:
    """The cards that the better line brews in this turn, and that the move puts out of reach."""
    cards, move = lines.best[0].own.brewed, lines.move
    if move.kind == "end":
        return list(cards)
    return [c for c in cards if c != move.card and not can_brew(lines.position.after(move), c)]


def _by_points(lines: Lines, cards: Sequence[int]) -> list[int]:
    return sorted(cards, key=lambda card: -lines.position.rules.card(card).points)


def _deal(lines: Lines, numbers: Sequence[int]) -> str:
    """What the cards score and cost, such as "5 points for 6 marbles"."""
    cards = list(map(lines.position.rules.card, numbers))
    points, marbles = sum(c.points for c in cards), sum(sum(c.needs) for c in cards)
    return f"{counted(points, 'point')} for {counted(marbles, 'marble')}"
