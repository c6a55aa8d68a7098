import pytest

from bots.analysis.method import Method
from potion_ai import InputError
from potion_ai.records import GameIndex
from tests.support.planted_bots import play_table
from tournaments.analysis.profiles.profile import build_profile

PLANTABLE = ("ignores_market", "hoards_", "ends_while_behind")


def profile_of(path, name, reviews=0):
    return build_profile(GameIndex(path), name, Method(effort=0.01), reviews=reviews, jobs=1)


def habits_of(path, name):
    weaknesses = profile_of(path, name).weaknesses
    return {found.key: found for found in weaknesses if found.key.startswith(PLANTABLE)}


def shows_an_open_market(position, move):
    return any(other.card in position.market for other in position.legal_moves())


def shows_a_red_take(position, move):
    return all(position.tracks[track][place] == "R" for track, place in move.spots)


def shows_a_losing_end(position, move):
    return position.after(move).is_over and position.mover not in position.after(move).winners()


@pytest.mark.parametrize(
    ("name", "habit", "shows", "opponent", "deals", "house_rules"),
    [
        ("homebody", "ignores_market", shows_an_open_market, "sound", 30, {}),
        ("hoarder", "hoards_red", shows_a_red_take, "sound", 15, {}),
        # When markers score, a hasty player is behind often enough for a small test.
        ("rusher", "ends_while_behind", shows_a_losing_end, "banker", 45, {"marker_points": 10}),
    ],
)
def test_a_planted_habit_is_found_with_examples_and_not_claimed_of_the_opponent(
    tmp_path, name, habit, shows, opponent, deals, house_rules
):
    path = tmp_path / "games.potion"
    play_table(path, (opponent, name), deals, **house_rules)
    found = habits_of(path, name)
    assert list(found) == [habit]
    assert habits_of(path, opponent) == {}
    assert found[habit].examples
    for example in found[habit].examples:
        record = GameIndex(path).load(example.game - 1)
        position = record.positions()[example.move - 1]
        assert record.players[position.mover] == name
        assert shows(position, record.moves[example.move - 1])


@pytest.mark.slow
def test_too_few_games_are_said_to_be_too_few(tmp_path):
    play_table(tmp_path / "g.potion", ("sound", "hoarder"), 4)
    profile = profile_of(tmp_path, "HOARDER", reviews=8)
    assert (profile.name, profile.games, profile.weaknesses) == ("hoarder", 8, [])
    assert profile.conclusion.startswith("Too few games")
    errors = next(figure for figure in profile.figures if figure.key == "errors_take")
    assert errors.own().value > errors.field().value


def test_a_bot_that_only_met_itself_has_no_field_and_keeps_its_habit(tmp_path):
    play_table(tmp_path / "g.potion", ("hoarder", "hoarder"), 10)
    profile = profile_of(tmp_path, "hoarder")
    assert all(figure.field() is None for figure in profile.figures)
    assert "hoards_red" in [weakness.key for weakness in profile.weaknesses]


def test_an_unknown_name_is_refused_with_a_hint(tmp_path):
    play_table(tmp_path / "g.potion", ("sound", "hoarder"), 1)
    with pytest.raises(InputError, match='did you mean "hoarder"'):
        profile_of(tmp_path, "horder")


@pytest.mark.parametrize(("name", "cause"), [("gentle", "explosions"), ("dawdler", "missed_win")])
@pytest.mark.slow
def test_a_planted_flaw_tops_the_causes_and_its_bot_is_not_cleared(tmp_path, name, cause):
    play_table(tmp_path / "g.potion", ("sound", name), 10, "champion:depth=1")
    profile = build_profile(GameIndex(tmp_path), name, Method(effort=0.01), reviews=10, jobs=1)
    top = profile.losses[0]
    assert (top.cause, top.own.value > top.field.value) == (cause, True)
    assert top.words in profile.conclusion
    assert "No weakness" not in profile_of(tmp_path, name).conclusion
    record = GameIndex(tmp_path).load(top.examples[0].game - 1)
    assert record.players[record.positions()[top.examples[0].move - 1].mover] == name
    assert all(figure.own().low >= 0 for figure in profile.figures if figure.key != "luck")
