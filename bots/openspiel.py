"""The game for OpenSpiel, and OpenSpiel's algorithms as bots. Needs the `openspiel` extra.

Importing this module registers the game as `potion_explosion`. Set-up is a chance node of `deals`
equal outcomes, and each marble or card that an `end` draws is a chance node of its own.
"""

import functools
import inspect
import random
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from potion_ai import Game, Move, Position, Rules
from potion_ai.engine.constants import END_MOVE, MAX_CARDS
from potion_ai.env.encoding import Encoding
from potion_ai.internal import engine_code
from potion_ai.moves import end_with, move_of
from potion_ai.rules.cards import LETTERS, Card, colour_counts, needs_as_letters
from potion_ai.rules.house_rules import CHOICES, RANGES
from potion_ai.rules.seat_bonuses import BONUS_LIMITS
from potion_ai.rules.stored_rules import rule_text, stored_rules
from potion_ai.support.extras import missing

try:
    import pyspiel
except ImportError:
    raise ImportError(missing("openspiel", "OpenSpiel")) from None

_DEALS = 1000
_BY_PLAYERS = -1  # the default hand and market size, which depends on the players
_PARAMETERS = {key: getattr(Rules(), key) for key in (*RANGES, *CHOICES)} | {
    "hand_size": _BY_PLAYERS,
    "market_size": _BY_PLAYERS,
    **dict.fromkeys(BONUS_LIMITS, "none"),
    "deck": "standard",
    "cards": "",  # a whole deck as text, so that a game's string needs no file
    "deals": _DEALS,
    "compact": False,  # number the actions as `potion_ai.env` does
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
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


_encoding_of = functools.lru_cache(maxsize=16)(Encoding)


class PotionGame(pyspiel.Game):  # type: ignore[misc]
    """The game, with the house rules as parameters. A sole winner gets 1; returns add up to 0."""

    def __init__(self, params: dict[str, Any] | None = None, rules: Rules | None = None) -> None:
        given = {key: value for key, value in (params or {}).items() if value != _BY_PLAYERS}
        self.deals = given.pop("deals", _DEALS)
        self.is_compact = given.pop("compact", False)
        if cards := given.pop("cards", ""):
            given["deck"] = list(map(_read_card, cards.split("|")))
        self.rules = rules = rules or Rules.from_settings(given)
        self.encoding = _encoding_of(rules)
        self._parameters = _parameters_of(rules) | {"deals": self.deals, "compact": self.is_compact}
        potions = rules.players * rules.potions_to_end
        turns = len(LETTERS) * rules.marbles_per_colour + 30 * potions + rules.players
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.encoding.moves) if self.is_compact else END_MOVE + 1,
            max_chance_outcomes=max(self.deals, MAX_CARDS),
            num_players=rules.players,
            min_utility=-1 / (rules.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=2 * turns + potions,
        )
        super().__init__(_TYPE, info, self._parameters)

    def new_initial_state(self, position: Position | None = None) -> "PotionState":
        return PotionState(self, position)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.encoding)

    def __reduce__(self) -> tuple[Any, ...]:
        return PotionGame, (self._parameters,)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length()) + MAX_CARDS


def _parameters_of(rules: Rules) -> dict[str, Any]:
    parameters = stored_rules(rules)
    for key in parameters.keys() & BONUS_LIMITS:
        text = rule_text(parameters[key])
        parameters[key] = f"{text}/0" if text.isdecimal() else text  # or it is read as a number
    if "deck" in rules.differences():
        parameters["cards"] = "|".join(map(_write_card, rules.deck))
    return parameters


def _write_card(card: Card) -> str:
    return f"{needs_as_letters(card)}:{card.points}:{card.stars}:{quote(card.name, safe='')}"


def _read_card(text: str) -> Card:
    needs, points, stars, name = text.split(":")
    return Card(colour_counts(needs), int(points), int(stars), unquote(name))


class _Observer:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(encoding.size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: "PotionState", player: int) -> None:
        self.tensor[:] = self._encoding.observation(state.position, player) if state.position else 0

    def string_from(self, state: "PotionState", player: int) -> str:
        return str(state)


class PotionState(pyspiel.State):  # type: ignore[misc]
    """A `Position`, plus what has been drawn so far while an `end` is drawing."""

    def __init__(self, game: PotionGame, position: Position | None = None) -> None:
        super().__init__(game)
        self.position = position
        self._rules, self._deals, self._is_compact = game.rules, game.deals, game.is_compact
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
        if self.position and self._is_compact:
            actions: list[int] = np.flatnonzero(self._encoding.mask(self.position)).tolist()
            return actions
        return [engine_code(move) for move in self.position.legal_moves()] if self.position else []

    def move(self, action: int) -> Move:
        """What a player's action stands for."""
        return self._encoding.move(action) if self._is_compact else move_of(action)

    @property
    def _encoding(self) -> Encoding:
        return _encoding_of(self._rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return _read_state, (self.get_game(), self.serialize())

    def _apply_action(self, action: int) -> None:
        if self.position is None:
            self.position = Game(self._rules, seed=action).position
            return
        if self._drawn is None and self.move(action).kind != "end":
            self.position = self.position.after(self.move(action))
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
        return f"outcome {action}" if player == pyspiel.PlayerId.CHANCE else str(self.move(action))

    def _draws_marble(self) -> bool:
        if self.position is None or self._drawn is None:
            return False
        return len(self._drawn[0]) < self.position.draws_due()[0]

    def __str__(self) -> str:
        drawing = "" if self._drawn is None else f" drawing {end_with(*self._drawn)}"
        return f"{self.position or 'not dealt'}{drawing}"


def _read_state(game: PotionGame, text: str) -> Any:
    return game.deserialize_state(text)


class OpenSpielBot:
    """Wraps any `pyspiel.Bot`, so that it can play in a tournament.

    `make(game)` or `make(game, seat)` builds the bot once the rules and its seat are known. With
    `compact`, the game numbers its actions as `potion_ai.env` does.
    """

    def __init__(self, make: Callable[..., Any], compact: bool = False) -> None:
        self._make, self._is_compact = make, compact
        self._game: PotionGame | None = None
        self._bots: dict[int, Any] = {}
        self._can_restart = True

    def choose(self, position: Position) -> Move:
        moves = position.legal_moves()
        if len(moves) == 1:
            return moves[0]
        if self._game is None or self._game.rules != position.rules:
            self._game, self._bots = PotionGame({"compact": self._is_compact}, position.rules), {}
        if position.mover not in self._bots:
            seat = [position.mover] if _takes_seat_argument(self._make) else []
            self._bots[position.mover] = self._make(self._game, *seat)
        bot, state = self._bots[position.mover], self._game.new_initial_state(position)
        if self._can_restart and hasattr(bot, "restart_at"):
            try:
                bot.restart_at(state)  # the bot has not seen the moves since its last one
            except (pyspiel.SpielError, NotImplementedError):  # a stateless bot needs no restart
                self._can_restart = False
        # The `step` of pyspiel.MCTSBot releases the GIL, and then crashes on a game in Python.
        is_native = isinstance(bot, pyspiel.Bot) and not inspect.isfunction(type(bot).step)
        return state.move(int(pyspiel.Bot.step(bot, state) if is_native else bot.step(state)))


def _takes_seat_argument(make: Callable[..., Any]) -> bool:
    try:
        inspect.signature(make).bind(None)
    except TypeError:
        return True
    except ValueError:  # a C++ function may have no signature
        pass
    return False


class OpenSpielMcts(OpenSpielBot):
    """OpenSpiel's Python MCTS with random rollouts: the spec `openspiel-mcts:sims=100`."""

    def __init__(self, sims: int = 100, exploration: float = 1.4) -> None:
        from open_spiel.python.algorithms import mcts  # only this bot needs it

        rng = np.random.RandomState(random.getrandbits(32))
        rollouts = mcts.RandomRolloutEvaluator(random_state=rng)
        super().__init__(
            lambda game: mcts.MCTSBot(game, exploration, sims, rollouts, random_state=rng)
        )


pyspiel.register_game(_TYPE, PotionGame)
