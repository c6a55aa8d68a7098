"""Bots that misbehave once: on their second turn from the first seat."""

import ctypes
import faulthandler
import os
import signal
import sys
import time
from pathlib import Path


def pause():
    """In native code that keeps the interpreter's lock."""
    return ctypes.PyDLL(None).pause() if os.name == "posix" else ctypes.PyDLL("kernel32").Sleep(-1)


class Unruly:
    moves = 0

    def choose(self, position):
        self.moves += position.phase == "take"
        if position.mover == 0 and self.moves == 2:
            print(f"last words of {type(self).__name__}")
            return self.misbehave(position)
        return position.legal_moves()[-1]


class Raises(Unruly):
    def misbehave(self, position):
        raise KeyError("no such potion \ud800")


class Interrupts(Unruly):
    def misbehave(self, position):
        raise KeyboardInterrupt


class Exits(Unruly):
    def misbehave(self, position):
        sys.exit(0)


class Vanishes(Unruly):
    def misbehave(self, position):
        os._exit(0)


class Crashes(Unruly):
    def misbehave(self, position):
        faulthandler._sigsegv()


class KillsItself(Unruly):
    def misbehave(self, position):
        os.kill(os.getpid(), signal.SIGTERM)


class Babbles(Unruly):
    def misbehave(self, position):
        return {"move": 3}


class Cheats(Unruly):
    def misbehave(self, position):
        return "end"


class Eats(Unruly):
    def misbehave(self, position):
        self.eaten = b"x" * (200 << 20)
        time.sleep(1000)


class Gulps(Unruly):
    def misbehave(self, position):
        self.eaten = b"x" * (100 << 20)
        return position.legal_moves()[0]


class Floods(Unruly):
    def misbehave(self, position):
        while True:
            os.write(1, b"flood\n" * 1000)


class Loops(Unruly):
    def misbehave(self, position):
        while True:
            time.sleep(0.01)


class LoopsNatively(Unruly):
    def misbehave(self, position):
        while True:
            pause()


class WakesTooLate(Unruly):
    def misbehave(self, position):
        return pause()


class Waits(Unruly):
    """Says that it is on move by a file, and moves once that file is gone."""

    def __init__(self, flag):
        self.flag = Path(flag)

    def misbehave(self, position):
        if not self.flag.with_suffix(".done").exists():
            self.flag.with_suffix(".done").touch()
            self.flag.touch()
        while self.flag.exists():
            time.sleep(0.01)
        return position.legal_moves()[-1]


class SpendsItsClock:
    def set_clock(self, move, game, increment):
        self.told = move, game, increment

    def choose(self, position):
        print("told", *self.told)
        time.sleep(0.4)
        return position.legal_moves()[-1]
