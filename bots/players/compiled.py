"""The base class of the built-in bots: a `Player` record and the compiled entry that uses it."""

import copy
import threading
from typing import Any, Self, cast

import numpy as np

from bots.evaluation.inputs import Features
from bots.evaluation.weights import Weights
from bots.search.context import UNLIMITED
from bots.search.player import CHOOSE, Player, ask, ask_without_gil, start_game
from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.addresses import address_of
from potion_ai.engine.state import State
from potion_ai.errors import IllegalMoveError
from potion_ai.internal import engine_rules, engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

_CACHE_LINE = 64
_POSITION_AT = cast(Any, Player.dtype.fields)["position"][1]


class CompiledBot:
    """A built-in bot. Python and the compiled game loop call the same entry to get its move.

    A search writes to the record without the GIL, so `choose` and `candidates` hold `lock`. The
    record contains addresses, so a copy is rebuilt from the same arguments and then given the
    random state.
    """

    lock: threading.RLock
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        bot = super().__new__(cls)
        bot.lock, bot._arguments = threading.RLock(), (arguments, options)
        return bot

    def __init__(self, entry: Any, weights: Weights | None = None, **fields: Any) -> None:
        self._ask = ask_without_gil if jit.is_long(entry) else ask
        jit.load(start_game, self._ask)
        space = np.zeros(Player.dtype.itemsize + _CACHE_LINE, np.uint8)
        block = space[-space.ctypes.data % _CACHE_LINE :][: Player.dtype.itemsize]
        self.address, self.size = block.ctypes.data, block.nbytes
        self._player: Player = block.view(Player.dtype)[0]
        self._position = block.data[_POSITION_AT:][: State.dtype.itemsize]
        self.search = self._player["search"]
        self.weights = weights
        if weights:
            from bots.evaluation.network_entry import network_entry  # importing it registers it

            self.search["evaluation"]["network_entry"] = address_of(network_entry)
        self._helper: CompiledBot | None = None
        self._table: Any = np.zeros(0, np.uint8)
        self._rules: Rules | None = None
        defaults = {"entry": address_of(entry), "nanoseconds": UNLIMITED, "work": UNLIMITED}
        for name, value in (defaults | fields).items():
            self._player[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (type(self), *self._arguments), self.__getstate__()

    def __getstate__(self) -> tuple[Any, ...] | None:
        with self.lock:
            return self.search["chance"].copy(), self.search["seed"]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.search["chance"], self.search["seed"] = state

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # two bots must not share a helper

    def seeds_from(self, seed: int) -> tuple[int, int]:
        """The seeds for the bot's random choices, and for the cards that its search samples."""
        return derive_seed(seed, "search"), derive_seed(seed, "cards")

    def new_game(self, seed: int) -> None:
        """Reset the bot to the state of one built with this seed."""
        start_game(self.address, *self.seeds_from(seed))
        for bot in filter(None, (self, self._helper)):
            bot.search["stopped"] = 0

    def use_rules(self, rules: Rules) -> None:
        """Prepare to play under these rules. A change of rules clears the caches."""
        if rules is self._rules or rules == self._rules:
            return
        evaluation = self.search["evaluation"]
        if self.weights:  # do this first, because it fails if there is no network for these players
            evaluation["network"] = self.weights.network(rules.players)
            evaluation["uses_network"] = 1
        if self._rules is not None:
            context = evaluation["context"]
            context["cached_races"]["key"] = context["cached_outlooks"]["race"]["key"] = 0
            context["outlooks"]["race"]["key"], evaluation["features"] = 0, Features.new()
            if self.weights:
                evaluation["cached_logits"]["key"] = 0
            self.clear_table()
        self.search["rules"] = engine_rules(rules)
        if self._helper:
            self._helper.use_rules(rules)
        self._rules = rules

    def choose(self, position: Position) -> Move:
        if position.is_over:
            raise IllegalMoveError("there is no move to choose: the game is over")
        with self.lock:
            return move_of(self.run_task(CHOOSE, position))

    def stop(self) -> None:
        self.search["stopped"] = 1
        if self._helper:
            self._helper.stop()

    def run_task(self, task: int, position: Position) -> int:
        self.use_rules(position.rules)
        self._position[:] = engine_state(position)
        self._player["task"] = task
        return self._ask(self.address)

    def _use_helper(self, helper: "CompiledBot") -> None:
        self._helper, self._player["helper"] = helper, helper.address
        self.size += helper.size

    def _use_table(self, table: Any) -> None:
        self._table, player = table, self._player
        player["table"], player["table_size"] = table.ctypes.data, len(table)
        player["table_bytes"] = table.nbytes
        self.size += table.nbytes

    def clear_table(self) -> None:
        """Discard the results of earlier searches."""
        self._table.view(np.uint8).fill(0)
        self._player["tree"]["nodes_used"] = self._player["tree"]["edges_used"] = 0


def _build(kind: type[CompiledBot], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return kind(*arguments, **options)


def nanoseconds(ms: float | None) -> int:
    return UNLIMITED if ms is None else int(ms * 1e6)
