import contextlib
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import InputError, Rules
from potion_ai.support.files.folders import seeds_folder
from tournaments import Plan
from tournaments.planning import times

BOTS = ["greedy", "random"]
FILE = 'bots = ["greedy", "fast=mcts:sims=10"]\ndeals = 7\nmove_timeout = 2\n[rules]\nplayers = 3\n'


def test_a_spec_that_is_entered_again_gets_a_name_of_its_own():
    assert Plan.of(["greedy", "random", "greedy"]).names == ["greedy", "random", "greedy#2"]


@pytest.mark.parametrize(
    "bots", [["a=greedy", "a=random"], ["greedy=random", "greedy"], ["greedy", "greedy=random"]]
)
def test_two_bots_under_one_name_are_refused(bots):
    with pytest.raises(InputError, match="two bots are named"):
        Plan.of(bots)


def test_time_or_an_sprt_lifts_the_default_number_of_deals():
    assert Plan.of(BOTS).games == 200
    assert Plan.of(BOTS, duration="1h").games is Plan.of(BOTS, sprt="0,5").games is None
    assert Plan.of(BOTS, until="07:00", deals=3).games == 6


@pytest.mark.parametrize(
    ("bots", "settings", "message"),
    [
        (["greedy"], {}, "two bots or more"),
        (["greedy"] * 65, {}, "at most 64 bots"),
        (["greedy"] * 64, {"rules": Rules(players=4)}, "2,541,504 games of each deal"),
        (BOTS, {"deals": 0}, "deals must be a whole number from 1"),
        (BOTS, {"deals": True}, "deals must be"),
        (BOTS, {"seed": 10**5000}, "the seed must be"),
        (BOTS, {"move_timeout": float("nan")}, "the move timeout must be"),
        (BOTS, {"move_timeout": 0}, "the move timeout must be"),
        (BOTS, {"clock": "0+1"}, "no time for the first move"),
        (BOTS, {"duration": "8 hours or so"}, "a duration is"),
        (BOTS, {"duration": "1h30"}, "a duration is"),
        (BOTS, {"until": "24:00"}, "a time of day"),
        ([*BOTS, "mcts"], {"sprt": "0,5"}, "takes two bots"),
    ],
)
def test_an_impossible_plan_is_refused_with_its_cause(bots, settings, message):
    with pytest.raises(InputError, match=message):
        Plan.of(bots, **settings)


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode(),
        FILE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("deals", "Deals")
        .replace("move_t", "MOVE-T")
        .replace("rules", "Rules")
        .encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "night.toml").write_bytes(data)
    expected = Plan.of(
        ["greedy", "fast=mcts:sims=10"], deals=7, move_timeout=2, rules=Rules(players=3)
    )
    assert Plan.load(tmp_path / "night.toml") == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deals", "deal", r'night.toml: unknown key "deal" \(did you mean "deals"\?\)'),
        ("players", "player", 'night.toml: unknown house rule "player"'),
        ("players = 3", "seed = 3", r'"seed" belongs above \[rules\]'),
        ("deals = 7", "players = 3", r'"players" belongs under \[rules\]'),
        ("= 7", "= ", "night.toml: .*line 2"),
        ("= 7", '= "many"', "night.toml, deals: should be a valid integer"),
        ("= 7", "= -7", "night.toml: deals must be"),
        ("greedy", "gredy", 'night.toml: unknown bot "gredy"'),
        ("deals", "#" * 2**20, "larger than the limit"),
    ],
    ids=range(9),
)
def test_a_fault_in_a_file_names_its_key_or_line(write, old, new, message):
    with pytest.raises(InputError, match=message):
        Plan.load(write("night.toml", FILE.replace(old, new)))


def test_a_file_finds_its_bots_beside_it_and_takes_tomls_own_forms(write):
    bot = write("club/mine.py", "class Mine: ...")
    text = """
        bots = ["mine.py:Mine", "greedy"]
        for = "1h30m"
        until = 07:00:00
        clock = 10
        sprt = { elo0 = 0, elo1 = 5, model = "logistic" }
    """
    plan = Plan.load(write("club/night.toml", text), seed=4)
    assert plan.bots[0].source.path == bot
    assert (plan.duration, plan.until, plan.clock) == (5400, datetime.time(7), (10, 0))
    assert (plan.sprt.elo1, plan.sprt.model, plan.seed) == (5, "logistic", 4)


def test_a_flag_overrides_a_file_and_answers_for_its_own_faults():
    plan = Plan.load("overnight", until="07:00")
    assert (plan.duration, plan.until) == (None, datetime.time(7))
    with pytest.raises(InputError, match=r"^deals must be"):
        Plan.load("quick", deals=0)


def test_the_ready_files_load_by_name():
    plans = {file.stem: Plan.load(file.stem) for file in (seeds_folder() / "tournaments").iterdir()}
    assert {name.split(":")[0] for name in plans["quick"].names} == {"mcts", "expectimax", "greedy"}
    assert plans["overnight"].duration == 8 * 3600
    assert plans["four-players"].rules.players == 4


def test_times_as_people_write_them():
    spans = ["8h", "1H 30M", "0.5s", "90", "2 days", "45min"]
    assert list(map(times.parse_duration, spans)) == [28800, 5400, 0.5, 90, 172800, 2700]
    hours = [times.parse_time_of_day(text).hour for text in ("7:00", "7pm", "12am", "12:30 PM")]
    assert hours == [7, 19, 0, 12]
    assert times.parse_clock("10+0.1") == (10, 0.1)
    assert list(map(times.format_duration, (0, 59.2, 25500))) == ["0s", "1m 00s", "7h 05m"]


def test_until_is_the_next_time_that_the_clock_shows():
    midnight = datetime.datetime(2030, 6, 1, 23, 30).timestamp()
    assert times.next_time(datetime.time(7), midnight) - midnight == 7.5 * 3600
    assert times.next_time(datetime.time(23, 45), midnight) - midnight == 900


@given(st.text("0123456789.:+ hmsdap٣e-", max_size=30) | st.text())
def test_any_text_is_a_time_or_bad_input(text):
    with contextlib.suppress(InputError):
        assert 0 < times.parse_duration(text) <= times.MAX_SECONDS
    with contextlib.suppress(InputError):
        assert times.parse_clock(text).seconds > 0
    with contextlib.suppress(InputError):
        assert isinstance(times.parse_time_of_day(text), datetime.time)


KEYS = "deals seed rules gauntlet openings move_timeout clock memory_limit sprt for until out jobs"
VALUES = [
    "1",
    "-1",
    "1e999",
    "nan",
    "true",
    '""',
    '"\\u0000"',
    '"8h"',
    "[]",
    "[[1]]",
    "{}",
    "{a=1}",
]


@given(st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(VALUES), max_size=2))
def test_any_file_is_a_plan_or_bad_input(write, entries):
    lines = [f"bots = {BOTS}", *(f"{key} = {value}" for key, value in entries.items())]
    with contextlib.suppress(InputError):
        assert Plan.load(write("any.toml", "\n".join(lines))).names == BOTS
