"""The benchmark command: choosing parts, and writing their tables into the page."""

import re
import sys

import pytest

if sys.platform == "win32":
    pytest.skip("the benchmarks need a pseudo-terminal", allow_module_level=True)

from benchmarks import __main__ as command
from benchmarks.page import PAGE, replace_table
from benchmarks.parts import Context, Part
from benchmarks.timing import show_seconds, side_by_side, summarize

OLD_PAGE = "Before.\n<!-- demo -->\nold\n<!-- /demo -->\nAfter.\n"
DEMO = Part("demo", ("A", "B"), {"one": lambda _: ["1", "2"], "two": lambda _: ["3", "4"]})


def page_after(tmp_path, monkeypatch, rows, *, is_smoke):
    (page := tmp_path / "page.md").write_text(OLD_PAGE)
    monkeypatch.setattr(command, "PAGE", page)
    monkeypatch.setattr(command, "provenance", lambda part, release: "Source.")
    command.run_part(DEMO, rows, Context(tmp_path, None, None, tmp_path, is_smoke))
    return page.read_text()


def test_the_page_has_one_place_for_each_part():
    places = re.findall(r"<!-- ([\w-]+) -->", PAGE.read_text(encoding="utf-8"))
    assert sorted(places) == sorted(command.PARTS)


def test_a_whole_part_replaces_only_its_table(tmp_path, monkeypatch):
    table = "| A | B |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n\nSource."
    page = page_after(tmp_path, monkeypatch, ["one", "two"], is_smoke=False)
    assert page == OLD_PAGE.replace("old", table)


@pytest.mark.parametrize(("rows", "is_smoke"), [(["one"], False), (["one", "two"], True)])
def test_one_row_or_a_smoke_run_only_prints(tmp_path, monkeypatch, capsys, rows, is_smoke):
    assert page_after(tmp_path, monkeypatch, rows, is_smoke=is_smoke) == OLD_PAGE
    assert "| 1 | 2 |" in capsys.readouterr().out


def test_a_part_without_a_place_is_an_error():
    with pytest.raises(ValueError, match="no place for the part other"):
        replace_table(OLD_PAGE, "other", "table")


def test_long_parts_run_only_by_name_and_the_comparison_only_with_a_release():
    alone, with_release = (
        {part.name for part, _ in command.select([], has_release=given)} for given in (False, True)
    )
    assert with_release - alone == {"release"}
    assert not with_release & {"strength", "verdicts", "chaos"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("speed", "unknown part"), ("runner:fast", "unknown row"), ("release", "needs --release")],
)
def test_a_bad_choice_names_its_cause(name, message):
    with pytest.raises(ValueError, match=message):
        command.select([name], has_release=False)


def test_the_two_sides_take_turns_going_first():
    clock = iter([1, 2, 4, 8, 9, 12])
    pairs = side_by_side(lambda: next(clock), lambda: next(clock), 3)
    assert pairs == [(1, 2), (8, 4), (9, 12)]
    assert summarize(pairs, show_seconds) == ["8.0 s", "4.0 s", "0.75× (0.50 to 2.00)"]
