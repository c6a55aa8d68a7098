"""Inside a bot's own process: loads its class, and answers the questions of `class_host`.

The engine and NumPy are imported late, after `Link` has turned the garbage collector off.
"""

import functools
import itertools
import json
import math
import os
import random
import threading
import time
from typing import TYPE_CHECKING, Any

from bots.external import faults
from bots.external.classes import Loaded, load_class, own_folder, stated_version
from bots.external.early_moves import EARLY_SECONDS, MAX_EARLY_MOVES, note_move
from bots.external.host import Clock
from bots.external.opened_files import Opened, watch_files
from bots.external.protocol import thought_line
from bots.processes.link import Link
from bots.processes.system import native
from bots.specs.sources import Installed, PythonFile
from potion_ai.errors import IllegalMoveError
from potion_ai.internal import engine_rules, engine_state
from potion_ai.moves import Candidate, Move
from potion_ai.rules.house_rules import Rules

if TYPE_CHECKING:
    from potion_ai import Position


@functools.cache
def warm_up() -> type["Position"]:
    """Load the engine's kernels now, so that the time is not charged to a bot."""
    import numpy.random  # noqa: F401

    from potion_ai import Game, Position

    for seed in range(8):  # playing some games also fills the caches of moves
        game = Game(seed=seed)
        while moves := game.position.legal_moves():
            game.play(moves[seed % len(moves)])
    position = game.start
    move = position.with_draw(position.legal_moves()[0], random.Random(0))
    position.explosions(move), position.draws_due(), position.scores(), position.missing(1)
    return Position


class _Server:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._loaded: Loaded
        self._bot: Any = None
        self._rules: Rules
        self._bots_rules: Rules | None = None  # a copy for one game, in case the bot changes it
        self._output, self._pid = os.dup(2), os.getpid()  # the bot may redirect standard error
        self._games = self._threads = 0

    def warm_up(self) -> str:
        warm_up()
        self._link.imports_are_done()
        return "ready"

    def load(self, source: PythonFile | Installed) -> str:
        _seed_globals(0)
        folder, named = own_folder(source), source.named_paths
        own_file = source.path if isinstance(source, PythonFile) else None
        watch_files(named | {".": folder} if folder else named, own_file, self._report_opened)
        self._loaded = load_class(source)
        identity = self._loaded.identity
        return json.dumps([identity.version, str(identity.folder), identity.files])

    def clear(self) -> str:
        """Clean up after the last game, and ask for a restart if the bot leaks threads."""
        native.cancel_alarms()
        self._bot = self._bots_rules = None
        # Threads from the first game may be a library's pool, so only later growth counts.
        before, self._threads = self._threads, threading.active_count()
        self._games += 1
        return "restart" if self._games > 2 and self._threads > before else "ready"

    def game(self, seed: int) -> str:
        _seed_globals(seed)
        self._bot = self._loaded.build()
        stated = stated_version(self._bot)
        if stated and not self._loaded.identity.version.startswith(f"{stated} "):
            self._report_opened(Opened("self.version", value=stated))
        return "ready"

    def move(self, state: bytes, rules: Rules | None, clock: Clock | None, is_turn: bool) -> str:
        """Return the bot's move. With `is_turn`, a quick bot makes early moves before that one."""
        self._rules, position_of = rules or self._rules, warm_up()
        if rules or not self._bots_rules:
            self._bots_rules = _copy_rules(self._rules)
        asked = start = time.perf_counter()
        for early_moves in itertools.count():
            if clock and hasattr(self._bot, "set_clock"):
                self._bot.set_clock(*clock)
            reply = self._bot.choose(position_of(state, self._bots_rules))
            end = time.perf_counter()
            if isinstance(reply, Candidate):
                self._link.write(thought_line(reply).encode())
                is_turn = False  # the thought belongs to the answer
            move = faults.parse_reply(reply)
            is_quick = 0 <= end - start <= end - asked < EARLY_SECONDS
            if not (is_turn and is_quick and move.kind != "end" and early_moves < MAX_EARLY_MOVES):
                break
            after = _same_turn_after(position_of(state, self._rules), move)
            if after is None or os.getpid() != self._pid:
                break
            os.write(self._output, note_move(str(move), end - start))
            state, start = engine_state(after), time.perf_counter()
        return str(move)

    def _report_opened(self, opened: Opened) -> None:
        """Report a file at once, so that the host learns of it even if the bot then crashes."""
        self._link.write(opened.line())


def _same_turn_after(position: "Position", move: Move) -> "Position | None":
    """The position after a move, if the move is legal and its player moves again."""
    try:
        after = position.after(move)
    except IllegalMoveError:
        return None
    return after if after.mover == position.mover and not after.is_over else None


def _copy_rules(rules: Rules) -> Rules:
    """Copy rules without checking or packing them again, as `copy.copy` would."""
    engine_rules(rules)
    copy = object.__new__(Rules)
    vars(copy).update(vars(rules))
    return copy


def _seed_globals(seed: int) -> None:
    """Make a bot that uses `random` or `numpy.random` play the same games in any process."""
    import numpy as np

    random.seed(seed)
    np.random.seed(seed % 2**32)


def main() -> None:
    link = Link()
    server, pid, number = _Server(link), os.getpid(), 0
    handlers: dict[str, Any] = {
        "warm up": server.warm_up,
        "load": server.load,
        "clear": server.clear,
        "game": server.game,
        "move": server.move,
    }
    try:
        while True:
            number, seconds, kind, *arguments = link.receive()
            try:
                native.print_stack_after(seconds)
                answer = handlers[kind](*arguments)
            except BaseException as error:
                answer = faults.encode_fault(faults.fault_from_exception(error))
            native.print_stack_after(math.inf)
            if os.getpid() != pid:
                break  # the bot has forked, and this is its copy
            link.write(f"{number} {answer}\n".encode())
    except BaseException as error:  # raised between questions, by the bot's signal handler
        link.write(f"0 {faults.encode_fault(faults.fault_from_exception(error))}\n".encode())
    os._exit(0)  # a bot's threads and exit handlers are not waited for
