import threading

import pytest

from potion_ai.support.progress import no_progress, showing_waits, waiting_for
from tui.cli import output


@pytest.fixture
def lines(monkeypatch):
    """The printed lines, with an event that is set by the first."""
    told, is_told = [], threading.Event()
    monkeypatch.setattr(output, "tell", lambda line: (told.append(line), is_told.set()))
    return told, is_told


def test_a_short_wait_shows_nothing(lines):
    with output.progress_line("Counting", delay=3600) as report:
        report(1, 2)
    assert lines[0] == []


def test_a_long_wait_shows_one_line_and_none_for_its_parts(lines):
    with output.progress_line("Counting", delay=0) as report:
        report(0, 2)
        with output.progress_line("Indexing", delay=0) as inner:
            inner(0, 9)
            assert lines[1].wait(60)
    assert lines[0][0] == "Counting…" and "Indexing…" not in lines[0]


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    pace, ended = output._Pace(), threading.Event()
    pace.update(3, 8)
    ended.set()
    output._draw_bar("Counting", pace, ended)
    shown = capsys.readouterr().err
    assert "Counting" in shown and "━" in shown and "3 of 8" in shown


def test_the_time_left_follows_the_pace_of_the_current_stage(monkeypatch):
    pace = output._Pace()
    for now, done, total in [(0, 0, 5), (500, 5, 5), (600, 10, 100), (620, 20, 100)]:
        monkeypatch.setattr(output.time, "monotonic", lambda now=now: now)
        pace.update(done, total)
    assert str(pace) == "20%, 2m 40s left"  # 80 more, at 2 seconds each


def test_shared_steps_are_shown_only_where_that_is_asked_for():
    with showing_waits(output.progress_line):
        with waiting_for("Indexing") as progress:
            assert progress is not no_progress
        with showing_waits(None), waiting_for("Indexing") as progress:
            assert progress is no_progress
