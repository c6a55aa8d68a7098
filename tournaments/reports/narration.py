"""The sentences of a replay page, for a reader who does not know the game's notation."""

import re
from collections.abc import Iterator, Sequence

from bots.analysis.commentary import describe_luck
from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Grade
from potion_ai import Move, Position, wording
from potion_ai.records import GameRecord
from potion_ai.records.public import describe_forfeit
from potion_ai.support.display_text import counted, listed, printable

_NOTABLE_LUCK = 0.02
_PARTS = {
    "potions": "potions",
    "whites": "whites",
    "hand": "cards in hand",
    "markers": "explosions",
    "start": "seat bonus",
}


def result_of(record: GameRecord) -> str:
    if record.ending == "unfinished":
        return "Unfinished"
    result = wording.describe_result(record.players, record.winners)
    if record.forfeit is None:
        return f"{result} ({' : '.join(map(str, record.scores))})"
    loser = record.players[record.forfeit.seat]
    if record.ending == "resigned":
        return f"{result}: {loser} resigned"
    return f"{result}: {loser} forfeited: {printable(describe_forfeit(record.forfeit))}"


def describe_ending(record: GameRecord, end: Position) -> Iterator[str]:
    """A heading, why the game ended, and how each score adds up."""
    names, scores = record.players, end.scores()
    if record.ending == "unfinished":
        yield "The game is unfinished."
        yield f"The record stops here, with {names[end.mover]} to move. The scores so far:"
    else:
        yield f"Game over. {result_of(record)}."
    if record.forfeit:
        yield "A player who forfeits or resigns loses, whatever the scores are:"
    elif end.is_over:
        yield _why_over(record, end)
        if len(level := [seat for seat, score in enumerate(scores) if score == max(scores)]) > 1:
            whites = (f"{end.seats[s].cauldron.count('W')} for {names[s]}" for s in level)
            shared = " That is level too, so the win is shared." if len(record.winners) > 1 else ""
            yield f"The best scores are level, so the most whites win: {listed(whites)}.{shared}"
    parts = {_PARTS[part]: points for part, points in wording.score_parts(end).items()}
    for seat, name in enumerate(names):
        terms = (
            f"{'−' if points[seat] < 0 else '+'} {abs(points[seat])} for {part}"
            for part, points in parts.items()
            if points[seat] or part == "potions"
        )
        yield f"{name}: {' '.join(terms).removeprefix('+ ')} = {scores[seat]}"


def _why_over(record: GameRecord, end: Position) -> str:
    if (potions := len(end.seats[end.mover].brewed)) >= end.rules.potions_to_end:
        when = " during the final round" if record.moves and _was_final(record) else ""
        name = record.players[end.mover]
        return f"{name} reached {counted(potions, 'potion')}{when}, which ends the game at once."
    return f"{_shortage(end)}, and everyone has had a last turn in the final round."


def _was_final(record: GameRecord) -> bool:
    return record.positions()[-2].phase == "final"


def announce_final_round(position: Position) -> str:
    return f"{_shortage(position)}: the final round starts. Everyone may still brew from the hand."


def _shortage(position: Position) -> str:
    return "The tracks ran out" if position.deck else "The deck ran out"


def judge(before: Position, grade: Grade, names: Sequence[str]) -> str:
    if not grade.is_error:
        return "" if grade.verdict == "forced" else grade.reason
    # A review does not know the players' names, and the board does not number the seats.
    reason = re.sub(r"\b[Ss]eat ([1-4])\b", lambda seat: names[int(seat[1]) - 1], grade.reason)
    cost = f"{grade.verdict.capitalize()}: it loses {grade.loss:.0%} of winning chances."
    return f"{cost} {reason} Better was to {_action(before, grade.best)}."


def describe_draw(move: ReviewedMove, names: Sequence[str]) -> str:
    """Whom the draw helped most, if it mattered, and why if it was costly."""
    if not move.luck or (gain := max(move.luck)) < _NOTABLE_LUCK:
        return ""
    gift = f"Luck: the draw gave {names[move.luck.index(gain)]} {gain:.0%} more winning chances."
    return f"{gift} {describe_luck(move, names)}".rstrip()


def suppose(before: Position, move: Move, name: str) -> str:
    """A move that was not played."""
    draws = " The refill is random: this is only one way that it could fall."
    return f"{name} would {_action(before, move)}.{'' if move == move.bare else draws}"


def suppose_ending(position: Position, names: Sequence[str]) -> str:
    if not position.is_over:
        return "The table could look like this. The real game went another way."
    winners = [names[seat] for seat in position.winners()]
    outcome = "would win" if len(winners) == 1 else "would share the win"
    scores = " : ".join(map(str, position.scores()))
    return f"The game would be over, and {listed(winners)} {outcome} ({scores})."


def _action(before: Position, move: Move) -> str:
    if move.spots:
        taken = f"take {wording.marbles_at(before, move)} ({' '.join(map(str, move.spots))})"
        exploded = wording.exploded_by(before, move)
        return f"{taken} and explode {exploded}" if exploded else taken
    if move.card:
        worth = wording.card_worth(before, move.card)
        return f"brew {wording.card_name(before, move.card)} ({worth})"
    return "end the turn"
