import json

import numpy as np
import pytest

from bots.play.lineup import FinishedGame
from bots.specs.parsing import built_in
from potion_ai import Card, Game, InputError, Position, Rules
from potion_ai.rules.decks import standard_deck
from potion_ai.support.files.folders import seeds_folder
from tournaments.balance.cards import card_figures
from tournaments.balance.report import balance_blocks, findings
from tournaments.balance.rule_sets import read_rule_set, read_rule_sets, ready_rule_sets
from tournaments.balance.sample import DEAL, ENDINGS, Entrant, Sample, count_game
from tournaments.balance.study import study_balance
from tournaments.reports.page import render_page
from tournaments.running.self_play import play_all
from tui.cli.options import rules_from

GREEDY = built_in("greedy")


def study(*rules, deals=10, **options):
    named = [(f"set {number}", one) for number, one in enumerate(rules)]
    return study_balance(named, bot="greedy", deals=deals, **options)


def cards_in(bits):
    return {number for number in range(1, 65) if int(bits) >> number - 1 & 1}


@pytest.mark.parametrize("players", [2, 4])
def test_a_games_counts_agree_with_its_moves(players):
    for seed in range(8):
        game = Game(Rules(players=players), seed)
        (outcome,) = play_all([(game, [GREEDY] * players)])
        positions = [
            game.start,
            *(game.play(move) and game.position for move in outcome.moves.split()),
        ]
        row, steps = count_game(outcome), list(zip(positions, game.moves, strict=False))
        ends = sum(move.kind == "end" for move in game.moves)
        assert row["turns"] == ends + (game.moves[-1].kind == "brew")
        assert row["explosions"] == sum(len(before.explosions(move)) for before, move in steps)
        for seat in range(players):
            brewed = {move.card for before, move in steps if before.mover == seat} - {None}
            assert cards_in(row["brewed"][seat]) == brewed
        dealt = {card for seat in game.start.seats for card in seat.hand} | {*game.start.market}
        assert cards_in(row["seen"]) == dealt.union(*(move.drawn_cards for move in game.moves))


@pytest.mark.parametrize(
    ("start", "moves", "ending"),
    [
        ("RR/B/-/-/- 5 R:1:2,3:0 -:6:-:0 1 take", "a1a2 brew1", "potions"),
        ("RR/B/G/G/Y 1 R:-:-:0 -:2:-:0 1 take", "a1a2 brew1 end end end", "deck"),
        (f"RR/-/-/-/- 5 {'R' * 2}{'BGYP' * 4}:1:-:0 -:6:-:0 1 take", "a1a2 end end end", "tracks"),
    ],
)
def test_an_ending_is_booked_to_what_brought_it_on(start, moves, ending):
    deck = standard_deck()[:3] if ending == "deck" else standard_deck()
    rules = Rules(deck=deck, hand_size=0, market_size=1, marbles_per_colour=4, potions_to_end=3)
    game = Game(seed=0, start=Position.parse(start, rules))
    game = FinishedGame(
        game.start, " ".join(str(game.play(move)) for move in moves.split()), [], [], [0, 0], 1
    )
    assert game.end.is_over
    assert ENDINGS[count_game(game)["ending"]] == ending


def test_planted_cards_are_found_and_fair_ones_are_not_blamed(in_process):
    gift, dud = Card((1, 0, 0, 0, 0), 60, 0, "Gift"), Card((15, 15, 0, 0, 0), 1, 0, "Dud")
    (balance,) = study(Rules(deck=[gift, dud, *standard_deck()[5:15]]), deals=150).rule_sets
    assert balance.cards[0].effect.low > 0.15
    assert (balance.cards[0].brew_rate.value > 0.7, balance.cards[1].brew_rate.value) == (True, 0)
    said = {line.text.split()[0]: line.text for line in findings(balance)}
    assert said["Helps"].startswith("Helps whoever is dealt it: 1 Gift (+")
    assert said["Hardly"] == "Hardly ever brewed: 2 Dud."
    assert [recipe.numbers for recipe in balance.recipes][2:] == [
        (3, 4, 5, 6, 7),
        (8, 9, 10, 11, 12),
    ]


def test_a_cards_effect_is_not_its_holders_seat():
    deals = np.zeros(1000, DEAL)
    deals["shares"][:, 0] = np.arange(1000) % 10 < 8
    deals["shares"][:, 1] = 1 - deals["shares"][:, 0]
    deals["hands"][:500, 0] = 1
    first, second, *_ = card_figures(Rules(), deals)
    assert (first.effect.value, second.effect) == (pytest.approx(0), None)


def test_two_rule_sets_differ_where_the_rules_say_they_must(in_process):
    both = study(Rules(), Rules(potions_to_end=1), deals=60)
    standard, short = both.rule_sets
    assert short.figures["potions"].value == 1
    assert both.differences["turns"].high < 0
    assert both.differences["turns"].value == pytest.approx(
        short.figures["turns"].value - standard.figures["turns"].value
    )
    assert sum(standard.figures[f"ends_by_{ending}"].value for ending in ENDINGS) == pytest.approx(
        1
    )
    assert standard.figures["over_random"].low > 0.7


@pytest.mark.parametrize(
    "other",
    [
        Rules(players=4),
        Rules(hand_size=0, market_size=0),
        Rules(deck=[Card((1, 1, 1, 0, 0), n, 0, "<b>") for n in range(64)]),
    ],
)
def test_odd_rules_give_a_whole_report(in_process, other):
    both = study(Rules(), other)
    json.dumps(both.as_dict(), allow_nan=False)
    assert ("seat_1" in both.differences) == (other.players == 2)
    assert "<b>" not in render_page("t", balance_blocks(both))


def test_a_second_look_plays_nothing_and_more_deals_play_only_what_is_new(in_process):
    first = study(Rules(), deals=20)
    in_process.clear()
    assert study(Rules(), deals=20, prepare=lambda: pytest.fail("compiled")) == first
    study(Rules(), deals=25)
    assert study(Rules(), deals=20) == first
    assert in_process == [(sample, range(20, 25)) for sample in range(3)]


def test_other_cards_or_seeds_and_a_damaged_file_are_played_anew(in_process, fresh_cache):
    first = study(Rules())
    path = next(file for file in (fresh_cache / "balance").rglob("*") if file.is_file())
    study(Rules(deck=[*standard_deck()[:-1], Card((1, 0, 0, 0, 0), 1)]))
    assert study(Rules(), seed=1).rule_sets != first.rule_sets
    whole = path.read_bytes()
    for damaged in b"", whole[:-50], whole[:-50] + b"\x55" + whole[-49:]:
        path.write_bytes(damaged)
        assert study(Rules()) == first
    assert len(in_process) == 3 * 3 + 3


def test_an_interrupted_study_keeps_its_deals(in_process):
    def interrupt(done, total):
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(Rules(), deals=40, progress=interrupt)
    assert len(Sample(Rules(), Entrant.of("greedy"), 0).cached()) == 20


@pytest.mark.parametrize("name", ready_rule_sets())
def test_every_ready_rule_set_seats_four(name):
    rules = rules_from([*read_rule_set(name)[1], "players=4"])
    assert (rules == Rules(players=4)) == (name == "standard")


def test_the_second_deck_favours_no_colour_and_has_shapes_of_its_own():
    deck = Rules(deck=seeds_folder() / "decks" / "apothecary.toml").deck
    assert len(set(np.sum([card.needs for card in deck], axis=0))) == 1
    shapes = [{tuple(sorted(card.needs)) for card in cards} for cards in (deck, standard_deck())]
    assert not shapes[0] & shapes[1]


@pytest.mark.slow
def test_somebodys_bot_plays_in_a_process_of_its_own_and_its_fault_stops_the_study(tmp_path):
    code = "class Bot:\n    def choose(self, position):\n        return position.legal_moves()[-1]"
    (tmp_path / "bot.py").write_text(code)
    found = study_balance([("a", Rules())], bot=f"{tmp_path}/bot.py:Bot", deals=10, jobs=1)
    assert found.rule_sets[0].figures["potions"].value == 0
    (tmp_path / "bot.py").write_text(code.replace("-1", "1000"))
    with pytest.raises(InputError, match=r"(?s)the bot failed.*IndexError"):
        study_balance([("a", Rules())], bot=f"{tmp_path}/bot.py:Bot", deals=10, jobs=1)


@pytest.mark.parametrize(
    ("words", "flags", "names"),
    [
        (["hand_size=3,4,depth=5"], [], ["hand_size=3,depth=5", "hand_size=4,depth=5"]),
        (["short"], ["players=2,3"], ["short,players=2", "short,players=3"]),
        ([], ["starting_whites=0/1,0/2"], ["starting_whites=0/1", "starting_whites=0/2"]),
        ([], ["starting_whites=0,1"], ["house rules"]),
    ],
)
def test_a_list_of_values_is_a_sweep(words, flags, names):
    found = read_rule_sets(words, flags)
    assert [name for name, _ in found] == names
    assert len({rules for _, rules in found}) == len(names)


def test_too_wide_a_sweep_is_refused_before_it_is_made():
    with pytest.raises(InputError, match="1 to 24 rule sets, not 27"):
        read_rule_sets(["hand_size=1,2,3,depth=2,3,4,tracks=2,3,4"])


def test_a_budget_is_measured_against_greedy(in_process):
    (balance,) = study(Rules.load("fair"), deals=40, budgets=[5]).rule_sets
    assert balance.figures["over_greedy_at_5"].low > 0.5 > balance.figures["over_greedy"].low
