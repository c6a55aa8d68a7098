from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import Game, InputError, Rules
from tournaments import openings as making
from tournaments.planning.suites import load_openings

STORED = Path(__file__).with_name("suite-1.txt")
LINES = STORED.read_text().splitlines()[2:]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_suite_opens_however_it_was_saved(tmp_path, encoding):
    messy = STORED.read_text().upper().replace("\n", "  # note\r\n\r\n")
    (tmp_path / "a.txt").write_bytes(messy.encode(encoding))
    for path in STORED, tmp_path / "a.txt":
        assert list(map(str, load_openings(path, Rules()))) == LINES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "1 to 10,000 positions, not 0"),
        (f"{LINES[0]}\n" * 10_001, "not 10,001"),
        (f"{LINES[0]}\n\nnonsense", "line 3"),
        (LINES[0].replace("take", "over"), "line 1"),
        (LINES[0].replace(" 1 take", " -:1:-:0 1 take"), "for 3 players, not 2"),
        (f"# potion openings 2\n{LINES[0]}", "newer"),
    ],
    ids=range(6),
)
def test_a_bad_suite_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_openings(tmp_path / "a.txt", Rules())


@given(st.integers(0, 200), st.integers(0, 9), st.binary(max_size=4))
def test_any_bytes_give_positions_or_an_input_error(tmp_path, at, cut, noise):
    data = STORED.read_bytes()
    (tmp_path / "a.txt").write_bytes(data[:at] + noise + data[at + cut :])
    try:
        openings = load_openings(tmp_path / "a.txt", Rules())
    except InputError:
        return
    assert all(opening.legal_moves() for opening in openings)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_ready_suites_hold_distinct_first_positions(players):
    openings = load_openings(f"even-{players}", Rules(players=players))
    assert len(set(openings)) == len(openings) == 100
    assert {(opening.mover, len(opening.bag)) for opening in openings} == {(0, 40)}


def test_the_even_openings_are_the_ones_kept(in_process, monkeypatch):
    def planted(bot, games, trial):
        first = trial[0].market[0] / 30
        return [games * first, games * (1 - first)]

    monkeypatch.setattr(making, "_wins", planted)
    suite = making.make_suite(Rules(), 10)
    dealt = sorted(abs(start.market[0] - 15) for start, _ in in_process[:80])
    assert sorted(abs(opening.market[0] - 15) for opening in suite.openings) == dealt[:10]
    assert len({seed for _, seed in in_process}) == len(in_process)


def test_a_made_suite_opens_again(run_potion, in_process, tmp_path):
    words = ["openings", "--count", 2, "--games", 2, "--rule", "players=3"]
    assert run_potion(*words, "--out", tmp_path / "a.txt")[0] == 0
    assert run_potion(*words)[1] == (tmp_path / "a.txt").read_text("utf-8")
    openings = load_openings(tmp_path / "a.txt", Rules(players=3))
    assert [len(Game(start=opening).position.seats) for opening in openings] == [3, 3]


def test_a_suite_that_was_dealt_without_starting_whites_gets_them():
    for opening in load_openings("even-3", Rules(players=3, starting_whites=(0, 2))):
        assert [seat.cauldron for seat in opening.seats] == ["", "WW", ""]
