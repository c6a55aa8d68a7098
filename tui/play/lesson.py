"""The guided first game: its start position, and what the coach says at each point."""

from typing import NamedTuple

from bots.specs.kinds import LEVELS
from potion_ai import Game, Move, Position, Rules
from potion_ai.records.app_tags import PERSON
from potion_ai.rules.house_rules import fair_rules
from potion_ai.wording import exploded_by, split_turns
from tui.play.live_game import LiveGame, has_nothing_to_brew
from tui.play.players import seat_players

# Taking the blues at a2 and c2 explodes four reds, which pay for Ember Tonic at once.
STARTS = (
    "RBRG/YGPY/RBRP/GYBG/PGYB 4,13 -:1,7,12:-:0 -:9,15,28:-:0 1 take",
    "RBRG/YGPY/RBRP/GYBG/PGYB 4,13 RR:1,7,12:-:0 W:9,15,28:-:0 1 take",  # fair: it needs six
)
FIRST_TAKE = "a2c2"
_SEED = 5


class Advice(NamedTuple):
    topic: str
    text: str
    move: Move | None = None


def begin_lesson(name: str, is_fair: bool = False) -> LiveGame:
    start = Position.parse(STARTS[is_fair], fair_rules(2) if is_fair else Rules(hand_size=3))
    players = seat_players([PERSON, LEVELS[0].name], name)
    return LiveGame(Game(seed=_SEED, start=start), players, ["lesson"])


def advise(game: Game) -> Advice:
    """The advice for the learner, who has the first seat. It adapts to the moves played."""
    position = game.position
    turns = [turn for turn in split_turns(game.start, game.moves) if turn.before.mover == 0]
    if position.phase == "final":
        return Advice(
            "The final round",
            "The deck or the tracks ran out. Everyone gets one last chance to brew, from the hand "
            "only. Then the highest score wins.",
        )
    if position.phase == "take":
        return _before_taking(position, len(turns))
    before, (take, *brews) = turns[-1]
    exploded = exploded_by(before, take)
    if has_nothing_to_brew(position):
        gain = "Each ★ on a potion gave you a white marble, which pays for any colour."
        gain = gain if position.seats[0].whites else "You cannot pay for a card yet."
        return Advice(
            "End the turn",
            f"{gain} Now press Enter, or click End turn. Empty tracks and the market are refilled.",
        )
    if len(position.seats[0].brewed) == position.rules.potions_to_end - 1:
        return Advice(
            "The end",
            "Your third potion ends the game at once, so brew it only if you will be ahead. The "
            "line under the board says who would win. You may also end the turn and wait.",
        )
    if exploded and len(turns) == 1 and not brews:
        pairs = (
            "that slide together" if position.rules.explosions == "collision" else "side by side"
        )
        return Advice(
            "Explode, then brew",
            f"Boom! Two of one colour {pairs} explode, so you also got {exploded}. A card marked "
            "✓ is one that you can pay for: click it, or press Enter, to brew it.",
        )
    return Advice(
        "Brew",
        "You can pay for a card marked ✓: click it, or choose with the arrows and press Enter. "
        "Cheap potions score little, so it can pay to end the turn and save up.",
    )


def _before_taking(position: Position, turns: int) -> Advice:
    if turns == 0:
        return Advice(
            "Take",
            "Collect marbles, brew potions, score the most. A turn starts with taking two marbles "
            f"of one colour. Click the two blues marked !B!, or type {FIRST_TAKE} and press Enter.",
            Move.parse(FIRST_TAKE),
        )
    if any(len(seat.brewed) == position.rules.potions_to_end - 1 for seat in position.seats):
        return Advice(
            "The end",
            "◆◆◇! means one potion from the end: anyone's third stops the game. You score your "
            "potions, +1 for each white, and −1 for each card left in your hand.",
        )
    if turns == 1:
        return Advice(
            "Your cards",
            "On a card, ● is a marble that you have and ○ one that you lack. The gold number is "
            "its points. Each card still in hand costs a point: that is why you began below zero.",
        )
    if turns == 2:
        return Advice(
            "Explosions",
            "When you take a marble, those above slide down. Once you have picked one marble, "
            "point at its partners: marbles marked *R* would explode, and be yours for free.",
        )
    return Advice(
        "Over to you",
        "Look for explosions in the colours you need. Your opponent can brew a card marked ▲ now, "
        "and one marked △ after one take. Press i for a hint, u to undo, and ? for help.",
    )
