"""The game for OpenSpiel, and OpenSpiel's algorithms as bots. Needs the `openspiel` extra.

Importing this module registers the game as `potion_explosion`. Set-up is a chance node of `deals`
equal outcomes, and each marble or card that an `end` draws is a chance node of its own.
"""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from potion_ai import Game, Move, Position, Rules
from potion_ai.cards import LETTERS
from potion_ai.engine.constants import END_MOVE, MAX_CARDS
from potion_ai.moves import end_with, move_of
from potion_ai.rules import CHOICES, RANGES

try:
    import pyspiel
except ImportError:
    raise ImportError('OpenSpiel is missing: run pip install ".[openspiel]"') from None

_DEALS = 1000
_BY_PLAYERS = -1  # for hand and market: follow the number of players
_PARAMETERS = {key: getattr(Rules(), key) for key in (*RANGES, *CHOICES)} | {
    "hand_size": _BY_PLAYERS,
    "market_size": _BY_PLAYERS,
    "starting_whites": "none",
    "deck": "standard",
    "deals": _DEALS,
}
_TYPE = pyspiel.GameType(
    short_name="potion_explosion",
    long_name="Potion Explosion (tutorial rules)",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
    parameter_specification=_PARAMETERS,
)


class PotionGame(pyspiel.Game):  # type: ignore[misc]
    """Its parameters are the house rules. A sole winner gets 1, and the returns add up to 0."""

    def __init__(self, params: dict[str, Any] | None = None, rules: Rules | None = None) -> None:
        given = {key: value for key, value in (params or {}).items() if value != _BY_PLAYERS}
        self.deals = given.pop("deals", _DEALS)
        self.rules = rules = rules or Rules.from_settings(given)
        potions = rules.players * rules.potions_to_end
        turns = len(LETTERS) * rules.marbles_per_colour + 30 * potions + rules.players
        info = pyspiel.GameInfo(
            num_distinct_actions=END_MOVE + 1,
            max_chance_outcomes=max(self.deals, MAX_CARDS),
            num_players=rules.players,
            min_utility=-1 / (rules.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=2 * turns + potions,
        )
        super().__init__(_TYPE, info, params or {})

    def new_initial_state(self, position: Position | None = None) -> "PotionState":
        return PotionState(self, position)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length()) + MAX_CARDS


class PotionState(pyspiel.State):  # type: ignore[misc]
    """A `Position`, and while an `end` is drawing, what it has drawn so far."""

    def __init__(self, game: PotionGame, position: Position | None = None) -> None:
        super().__init__(game)
        self.position = position
        self._rules, self._deals = game.rules, game.deals
        self._drawn: tuple[str, tuple[int, ...]] | None = None

    def current_player(self) -> int:
        if self.position is None or self._drawn is not None:
            return int(pyspiel.PlayerId.CHANCE)
        return int(pyspiel.PlayerId.TERMINAL) if self.position.is_over else self.position.mover

    def is_terminal(self) -> bool:
        return self.position is not None and self.position.is_over

    def returns(self) -> list[float]:
        players = self._rules.players
        winners = self.position.winners() if self.position else []
        if not winners:
            return [0.0] * players
        return [
            (players * (s in winners) / len(winners) - 1) / (players - 1) for s in range(players)
        ]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self.position is None or self._drawn is None:
            return [(deal, 1 / self._deals) for deal in range(self._deals)]
        marbles, cards = self._drawn
        if self._draws_marble():
            bag = Counter(self.position.bag) - Counter(marbles)
            return [(LETTERS.index(letter), n / bag.total()) for letter, n in bag.items()]
        deck = [card - 1 for card in self.position.deck if card not in cards]
        return [(card, 1 / len(deck)) for card in deck]

    def _legal_actions(self, player: int) -> list[int]:
        return [move._code for move in self.position.legal_moves()] if self.position else []

    def _apply_action(self, action: int) -> None:
        if self.position is None:
            self.position = Game(self._rules, seed=action).position
            return
        if self._drawn is None and action != END_MOVE:
            self.position = self.position.after(move_of(action))
            return
        marbles, cards = self._drawn or ("", ())
        if self._draws_marble():
            marbles += LETTERS[action]
        elif self._drawn is not None:
            cards += (action + 1,)
        self._drawn = marbles, cards
        if (len(marbles), len(cards)) == self.position.draws_due():
            self.position, self._drawn = self.position.after(end_with(marbles, cards)), None

    def _action_to_string(self, player: int, action: int) -> str:
        return f"outcome {action}" if player == pyspiel.PlayerId.CHANCE else str(move_of(action))

    def _draws_marble(self) -> bool:
        if self.position is None or self._drawn is None:
            return False
        return len(self._drawn[0]) < self.position.draws_due()[0]

    def __str__(self) -> str:
        drawing = "" if self._drawn is None else f" drawing {end_with(*self._drawn)}"
        return f"{self.position or 'not dealt'}{drawing}"


class OpenSpielBot:
    """Enters any `pyspiel.Bot` in a tournament. `make(game)` builds it once the rules are known."""

    def __init__(self, make: Callable[[PotionGame], Any]) -> None:
        self._make = make
        self._game: PotionGame | None = None

    def choose(self, position: Position) -> Move:
        moves = position.legal_moves()
        if len(moves) == 1:
            return moves[0]
        if self._game is None or self._game.rules != position.rules:
            self._game = PotionGame(rules=position.rules)
            self._bot = self._make(self._game)
        return move_of(int(self._bot.step(self._game.new_initial_state(position))))


class OpenSpielMcts(OpenSpielBot):
    """OpenSpiel's Python MCTS with random rollouts: the spec `openspiel-mcts:sims=100`."""

    def __init__(self, sims: int = 100, exploration: float = 1.4) -> None:
        from open_spiel.python.algorithms import mcts

        dice = np.random.RandomState(random.getrandbits(32))
        rollouts = mcts.RandomRolloutEvaluator(random_state=dice)
        super().__init__(
            lambda game: mcts.MCTSBot(game, exploration, sims, rollouts, random_state=dice)
        )


pyspiel.register_game(_TYPE, PotionGame)
