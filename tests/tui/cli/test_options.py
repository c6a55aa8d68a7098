"""How every command reads its options, and what it says of a machine that lacks something."""

import errno
import multiprocessing
import os
import subprocess
import sys

import pytest
import typer

import tui.cli
from potion_ai import InputError
from tournaments import Plan, run_tournament
from tournaments.planning.sprt import Sprt
from tournaments.planning.times import parse_clock

COMMANDS = typer.main.get_command(tui.cli.app).commands


def parsed(command, *words):
    return COMMANDS[command].make_context(command, list(words)).params


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        (name, option.opts[0])
        for name, command in COMMANDS.items()
        for option in command.params
        if option.param_type_name == "option" and not (option.is_flag or option.multiple)
    ],
)
def test_two_values_for_an_option_that_takes_one_are_refused(command, flag):
    with pytest.raises(InputError, match=f'{flag} takes one value.* "1" and as "2"'):
        parsed(command, flag, "1", f"{flag}=2")


def test_one_value_may_be_repeated_and_rules_add_up():
    words = ["--seed", "1", "--seed", "1", "--rule", "depth=4", "--rule", "tracks=4"]
    given = parsed("tournament", "quick", *words)
    assert (given["seed"], list(given["rule"])) == (1, ["depth=4", "tracks=4"])


def test_numbers_are_read_as_pasted_and_other_text_stays_as_it_is():
    given = parsed("tournament", "quick", "--seed", "−5", "--move-timeout=۱٫۵", "--out", "−5")
    assert (given["seed"], given["move_timeout"], str(given["out"])) == (-5, 1.5, "−5")
    assert Sprt.parse("−5,5") == Sprt.parse("–۵،۵") == Sprt(-5, 5)


def test_a_clock_that_starts_at_zero_is_refused_with_its_cause():
    with pytest.raises(InputError, match="no time for the first move"):
        parse_clock("0+5")


def test_arguments_are_not_expanded_as_globs_on_windows(monkeypatch):
    settings = {}
    monkeypatch.setattr(tui.cli, "_prepare_streams", lambda: None)
    monkeypatch.setattr(typer.core, "_main", lambda command, **given: settings.update(given))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    tui.cli.main()
    assert settings["windows_expand_args"] is False


@pytest.mark.slow
def test_a_disabled_compiler_is_named_without_a_traceback():
    command = [sys.executable, "-c", "from tui.cli import main; main()", "bench"]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    ended = subprocess.run(command, env=env, capture_output=True, text=True)
    assert ended.returncode == 2
    assert "NUMBA_DISABLE_JIT" in ended.stderr and "Traceback" not in ended.stderr


@pytest.mark.slow
def test_read_only_shared_memory_is_named(monkeypatch, tmp_path):
    def refuse(size):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(multiprocessing, "Queue", refuse)
    with pytest.raises(OSError, match=r"Read-only file system.*/dev/shm"):
        run_tournament(Plan.of(["greedy", "random"], deals=1), tmp_path, jobs=1)
