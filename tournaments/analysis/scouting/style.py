"""How a modelled player plays, in a few plain sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from bots.opponents import layout as at
from bots.opponents.learning import layers_of, probabilities
from bots.opponents.model import PlayerModel
from bots.opponents.observations import Decisions
from potion_ai.rules.cards import COLOURS

_MOST_HABITS = 3
_FEWEST_DECISIONS = 25
_LEAST_GAP = 0.12  # by which a habit's rate must exceed those of chance and of sound play
_STANDARD_ERRORS = 3.0  # the same, as there are many habits to try


def _most(quantity: int) -> int:
    return at.FORMS * quantity + at.IS_MOST


def _least(quantity: int) -> int:
    return at.FORMS * quantity + at.IS_LEAST


# For each kind of decision, the inputs that mark a habit's moves, with the habit in words.
_HABITS = {
    at.TAKES: {
        _most(at.HEURISTIC): "makes the take that is best at first sight",
        _most(at.MARBLES): "takes the most marbles on offer",
        _least(at.MARBLES): "passes up explosions",
        _most(at.ON_BOARD): "takes the commonest colour on the tracks",
        _least(at.ON_BOARD): "takes the rarest colour on the tracks",
        _most(at.IN_CAULDRON): "adds to the largest colour in the cauldron",
        _least(at.IN_CAULDRON): "adds to the smallest colour in the cauldron",
        _most(at.NEAREST_CARD): "takes a colour for the nearest card",
        _most(at.HAND_NEEDS): "takes the colour that the hand needs most",
        _most(at.MARKET_NEEDS): "takes the colour that the market needs most",
        _most(at.RIVAL_NEEDS): "takes the colour that the next player needs most",
        _most(at.RICHEST_NEEDS): "takes a colour for the richest card",
        _most(at.EMPTIED): "empties a track",
        _least(at.EMPTIED): "avoids emptying a track",
        _least(at.HEIGHT): "takes the lowest marbles",
        _least(at.BURIED): "takes from the tops of the tracks",
        _least(at.TRACK): "takes from the leftmost tracks",
        _most(at.TRACK): "takes from the rightmost tracks",
        _most(at.TRACK_LENGTH): "takes from the longest tracks",
        _least(at.TRACK_LENGTH): "takes from the shortest tracks",
        _least(at.SPREAD): "takes two marbles that lie close together",
        _most(at.UNLOCKS): "makes the take that pays for the richest card",
        **{at.COLOURS_AT + number: f"takes {colour}" for number, colour in enumerate(COLOURS)},
    },
    at.BREWS: {
        _least(at.IS_END): "brews as soon as a card can be paid for",
        _most(at.IS_END): "waits although a card could be brewed",
        _most(at.WHITES): "spends whites",
        _most(at.FROM_MARKET): "brews from the market",
        _most(at.FINISHES): "brews the last potion",
    },
}


def describe_style(model: PlayerModel, observed: Sequence[Decisions]) -> list[str]:
    """Name the habits that the model expects far more often than chance or sound play would."""
    habits = sorted(_habits(model, observed), reverse=True)[:_MOST_HABITS]
    sentences = [sentence for _, sentence in habits]
    return sentences or ["No simple habit sets these moves apart from sound play."]


def _habits(model: PlayerModel, observed: Sequence[Decisions]) -> Iterator[tuple[float, str]]:
    for kind, (decisions, layers) in enumerate(zip(observed, layers_of(model), strict=True)):
        if not len(decisions):
            continue
        by_chance = np.repeat(1 / decisions.sizes, decisions.sizes)
        sound = decisions.inputs[:, at.FORMS * at.NETWORK + at.FIRST_MOST]
        sound = np.where(np.repeat(decisions.sums(sound), decisions.sizes), sound, by_chance)
        players = probabilities(decisions, layers), by_chance, sound
        for column, words in _HABITS[kind].items():
            rates = np.array(
                [decisions.sums(each * decisions.inputs[:, column]) for each in players]
            )
            is_open = (rates[1] > 1e-6) & (rates[1] < 1 - 1e-6)
            if (count := int(is_open.sum())) >= _FEWEST_DECISIONS:
                own, by_luck, by_skill = rates[:, is_open].mean(axis=1)
                gap = own - max(by_luck, by_skill)
                if gap > max(_LEAST_GAP, _STANDARD_ERRORS * (0.5 / count) ** 0.5):
                    often = f"{own:.0%} of the time (a sound player: {by_skill:.0%})"
                    yield gap, f"This player {words} {often}."
