import pickle

import numpy as np
import pytest

from potion_ai import Card, Game, Rules, RulesError
from potion_ai.records import GameRecord, codec, read_games, save_game
from potion_ai.records.frames import HEAD_SIZE
from potion_ai.rules.house_rules import rules_from
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.writer import write_game

DECK = """cards = [
  { name = "Épice", needs = { red = 2, purple = 1 }, points = 4, stars = 1 },

  { needs = { blue = 15 }, points = 0 },
]
"""
CARDS = (Card((2, 0, 0, 0, 1), 4, 1, "Épice"), Card((0, 15, 0, 0, 0), 0))


def deck_from(tmp_path, data):
    path = tmp_path / "deck.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return Rules(deck=path, hand_size=0, market_size=1).deck


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"players": 5}, "players must be a whole number from 2 to 4, not 5"),
        ({"depth": 4.0}, "depth must be a whole number"),
        ({"potions_to_end": True}, "potions_to_end must be a whole number"),
        ({"tracks": 10**5000}, "not a huge number"),
        ({"explosions": "big"}, 'sweep or collision, not "big"'),
        ({"marbles_per_colour": 4, "depth": 5}, "20 marbles, too few to fill 5 tracks"),
        ({"players": 4, "market_size": 6}, "take 30 cards, which leaves none"),
        ({"deck": "nowhere.toml"}, "nowhere.toml: cannot be read"),
        ({"deck": [1, 2]}, "a deck file or a list of cards"),
        ({"deck": CARDS * 33}, "from 1 to 64, not 66"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_house_rule_is_refused_with_its_cause(rules, cause):
    with pytest.raises(RulesError, match=cause):
        Rules(**rules)


def test_equal_rules_behave_equally():
    stored = codec.decode_header(codec.encode_header(Rules(), {})[HEAD_SIZE:])[1]
    for rules in Rules(), Rules(hand_size=4), stored, pickle.loads(pickle.dumps(stored)):
        assert rules.replace(players=4) == Rules(players=4, hand_size=6, market_size=4)
    assert Rules(hand_size=3).replace(players=4).hand_size == 3
    assert Rules(starting_whites=[0, 0]) == Rules()


def test_a_size_that_a_flag_states_holds_for_any_number_of_players():
    assert rules_from(["players=3"], {"hand_size": 4}).hand_size == 4


@pytest.mark.parametrize("typed", ["0/2", " 0 / 2 ", [0, 2], "0/2/0"])
def test_starting_whites_lie_in_the_cauldrons_and_change_nothing_else(typed):
    start = Game(Rules.from_settings({"players": 3, "starting_whites": typed}), 5).position
    assert [seat.cauldron for seat in start.seats] == ["", "WW", ""]
    assert str(start).replace("WW", "-") == str(Game(Rules(players=3), 5).position)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("0/6", "seat 2 must be"), ("0/1/1", "more seats than the 2"), (1, "a number for each seat")],
)
def test_impossible_starting_whites_are_refused(typed, cause):
    with pytest.raises(RulesError, match=cause):
        Rules.from_settings({"starting_whites": typed})


def test_typed_settings_are_read_in_any_spelling():
    typed = {"Hand-Size": " 3", "OPENING": "As_Drawn"}
    assert Rules.from_settings(typed) == Rules(hand_size=3, opening="as-drawn")
    with pytest.raises(RulesError, match='did you mean "tracks"'):
        Rules.from_settings({"track": 3})


@pytest.mark.parametrize(
    "saved",
    [
        DECK,
        DECK.replace("\n", "\r\n").encode("utf-8-sig"),
        DECK.encode("utf-16"),
        DECK.replace("cards", "Cards").replace("red", "RED"),
    ],
)
def test_a_deck_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert deck_from(tmp_path, saved) == CARDS


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (DECK.replace("purple", "purpel"), 'cards #1, needs: unknown key "purpel" .did you mean'),
        (DECK.replace(", points = 0", ""), 'cards #2: the key "points" is missing'),
        (DECK.replace("15", "16"), "card 2: the need for blue must be a whole number from 0 to 15"),
        (DECK.replace("15", "0"), "card 2: the marbles needed must be a whole number from 1 to 30"),
        (DECK.replace("= 4", '= "four"'), 'points: should be a valid integer, not "four"'),
        (DECK.replace("red = 2", "red = 2, Red = 1"), 'the key "Red" is given twice'),
        (DECK.replace("},\n\n", "}\n\n"), "line 4"),
        (DECK.encode("cp1252"), "line 2 is not UTF-8"),
        ("cards = " + "[" * 5000, "nested too deeply"),
        ("#" * 2**21, "larger than the limit"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_deck_is_refused_with_its_place(tmp_path, saved, cause):
    with pytest.raises(RulesError, match=cause):
        deck_from(tmp_path, saved)


def test_a_later_file_or_flag_overrides_even_with_a_standard_value(tmp_path):
    (tmp_path / "usual.toml").write_text('explosions = "sweep"\nhand_size = 4')
    flags = ["collision", str(tmp_path / "usual.toml"), "players=3"]
    assert rules_from(flags) == Rules(players=3, hand_size=4)
    with pytest.raises(RulesError, match="KEY=VALUE or a file"):
        rules_from(["colision"])


def test_numpys_whole_numbers_are_whole_numbers_and_other_things_are_no_rules():
    three, card = np.int64(3), Card(np.arange(5), np.int8(2))
    rules = Rules(players=three, starting_whites=np.arange(3), deck=[card] * 30)
    assert repr(rules) == "Rules(players=3, starting_whites=(0, 1, 2), deck=<30 cards>)"
    assert repr(card) == repr(Card((0, 1, 2, 3, 4), 2))
    with pytest.raises(RulesError, match="made by Rules"):
        Game(7)


def test_a_bonus_by_table_size_follows_the_players_and_survives_being_stored(tmp_path):
    rules = Rules.from_settings({"starting_whites": "0/1:0/1/2", "starting_points": "0/0/3:"})
    for players, whites, points in (
        (2, [0, 1], [0, 0]),
        (3, [0, 1, 2], [0, 0, 3]),
        (4, [0] * 4, [0] * 4),
    ):
        game = Game(rules.replace(players=players, hand_size=0), seed=0)
        assert [seat.whites for seat in game.start.seats] == whites
        assert game.start.scores() == [a + b for a, b in zip(whites, points, strict=True)]
        save_game(tmp_path / f"{players}.potion", GameRecord.of(game, "abcd"[:players]))
        (record,) = read_games(tmp_path / f"{players}.potion")
        assert record.rules == parse_game(write_game(record)).rules == game.rules


@pytest.mark.parametrize("typed", ["0/1:1/0", "1:0/1", "0/21", [[0, 1], 2]])
def test_impossible_starting_points_are_refused(typed):
    with pytest.raises(RulesError, match="starting_points"):
        Rules.from_settings({"starting_points": typed})


def test_the_fair_rules_are_still_the_tutorials_game_at_every_table():
    for players in (2, 3, 4):
        rules = Rules.load("fair").replace(players=players)
        assert (len(rules.deck), rules.potions_to_end, rules.hand_size) == (30, 3, players + 2)
        assert len({sum(card.needs[colour] for card in rules.deck) for colour in range(5)}) == 1
        first, *_, last = Game(rules, seed=0).start.scores()
        assert first < last
