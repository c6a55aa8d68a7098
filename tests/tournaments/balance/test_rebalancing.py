from dataclasses import replace

import numpy as np
import pytest

from potion_ai import Card, InputError, Rules
from potion_ai.rules.decks import standard_deck
from potion_ai.support.files.outputs import check_outputs
from tournaments.balance.cards import recipes
from tournaments.balance.rebalancing import report, search
from tournaments.balance.rebalancing.cards import Measured, Step, rebalance_cards
from tournaments.balance.rebalancing.search import rebalance
from tournaments.balance.rebalancing.seats import Bonuses, rebalance_seats
from tournaments.stats.intervals import Estimate


def test_the_seats_get_the_smallest_bonuses_that_level_a_known_table():
    def shares(bonuses):
        behind = np.array([0, 0.6, 1.4])  # a white is worth 0.6, and a point 0.2
        weights = np.exp(0.6 * np.array(bonuses.whites) + 0.2 * np.array(bonuses.points) - behind)
        return weights / weights.sum()

    found = rebalance_seats(
        [Bonuses((0, 0, 0), (0, 0, 0))], lambda trials: list(map(shares, trials))
    )
    assert found == [Bonuses((0, 1, 2), (0, 0, 1))]


def test_only_the_recipe_that_is_off_changes_and_no_more_than_it_must():
    deck, groups = standard_deck(), recipes(Rules())

    def effects(cards):  # the first recipe is worth 3 points of chances for each of its points
        lean = 0.03 * cards[0].points + 0.04 * cards[0].stars - 0.035
        return Measured(
            [[Estimate.around(lean * (group == groups[0]), 0.001)] for group in groups], 1
        )

    rebalanced = rebalance_cards(deck, deck, groups, lambda decks, what: list(map(effects, decks)))
    assert rebalanced[5:] == deck[5:]
    assert {(card.points, card.stars, sum(card.needs)) for card in rebalanced[:5]} == {(2, 0, 3)}


def test_the_judge_takes_back_a_change_that_it_finds_needless(in_process, monkeypatch):
    def even(decks, what):
        return [Measured([[Estimate.around(0, 0.001)]] * 6, 1) for _ in decks]

    searches = iter(
        [
            lambda deck, *_: (*map(Step(points=-2).apply, deck[:5]), *deck[5:]),
            lambda deck, given, groups, _: rebalance_cards(deck, given, groups, even),
        ]
    )
    monkeypatch.setattr(search, "rebalance_cards", lambda *given: next(searches)(*given))
    assert (
        rebalance([Rules()], bot="random", judge="greedy", deals=10).settings["deck"]
        == standard_deck()
    )


@pytest.mark.parametrize(
    ("effect", "advice"),
    [(0.039, "Changes"), (-0.06, "Chance could"), (-0.08, "Rebalance the result")],
)
@pytest.mark.slow
def test_the_report_tells_chance_from_a_recipe_that_is_surely_off(in_process, effect, advice):
    result = rebalance([Rules()], bot="greedy", judge="greedy", deals=10)
    ((before, after),) = result.pairs
    recipe = replace(after.recipes[0], effect=Estimate(effect, effect - 0.03, effect + 0.03))
    seats = dict.fromkeys(("seat_1", "seat_2"), Estimate(0.5, 0.49, 0.51))
    after = replace(after, recipes=[recipe], figures=after.figures | seats)
    result = replace(result, check=replace(result.check, rule_sets=[before, after]))
    assert report.rebalancing_report(result).blocks[1].text.startswith(advice)


@pytest.mark.parametrize("step", [Step(most=1), Step(most=-1), Step(least=2)])
def test_a_step_keeps_a_deck_even_in_its_colours(step):
    for deck in (standard_deck(), Rules(deck="apothecary").deck):
        assert len(set(np.sum([step.apply(card).needs for card in deck], axis=0))) == 1


@pytest.mark.slow
def test_a_planted_card_is_rebalanced_into_files_that_load_and_a_second_run_plays_nothing(
    in_process, tmp_path
):
    rules = Rules(deck=[Card((2, 0, 0, 0, 0), 40, 0, 'Gift "x"'), *standard_deck()[10:25]])
    settings = {"bot": "greedy", "judge": "greedy", "deals": 200}
    result = rebalance([rules], **settings)
    ((before, after),) = result.pairs
    assert before.recipes[0].effect.value > 0.2 > abs(after.recipes[0].effect.value)
    assert after.rules.deck[1:] == rules.deck[1:]
    report.write_rules(result, tmp_path / "rebalanced.toml")
    assert Rules.load(tmp_path / "rebalanced.toml") == after.rules
    report.write_rules(result, tmp_path / "rebalanced.toml")
    deck = tmp_path / "rebalanced-deck.toml"
    deck.write_text(deck.read_text().replace("Gift", "Present"))
    with pytest.raises(InputError, match=r"rebalanced-deck\.toml is not replaced: it was edited"):
        report.write_rules(result, tmp_path / "rebalanced.toml")
    in_process.clear()
    assert (rebalance([rules], **settings), in_process) == (result, [])


@pytest.mark.slow
def test_the_judge_rebalances_a_card_that_the_searching_bot_makes_nothing_of(
    in_process, monkeypatch
):
    rules = Rules(deck=[Card((2, 0, 0, 0, 0), 40, 0, "Gift"), *standard_deck()[10:25]])
    searches = iter([lambda deck, *_: deck, rebalance_cards])  # the first finds nothing
    monkeypatch.setattr(search, "rebalance_cards", lambda *given: next(searches)(*given))
    ((before, after),) = rebalance([rules], bot="random", judge="greedy", deals=100).pairs
    assert before.recipes[0].effect.value > 0.2 > abs(after.recipes[0].effect.value)


@pytest.mark.slow
def test_another_result_is_checked_on_other_deals(in_process):
    settings = {"bot": "greedy", "judge": "greedy", "deals": 10}
    checks = [
        rebalance([Rules(deck=deck)], **settings).check for deck in ("standard", "apothecary")
    ]
    assert checks[0].seed != checks[1].seed


def test_rebalancing_overwrites_no_users_file_and_takes_one_rule_set(tmp_path):
    (tmp_path / "my-deck.toml").write_text("mine")
    with pytest.raises(InputError, match=r"my-deck\.toml is not replaced"):
        check_outputs(*report.files_for(tmp_path / "my.toml"), force=False)
    with pytest.raises(InputError, match="one rule set"):
        rebalance([Rules(), Rules(depth=5)], bot="greedy", judge="greedy", deals=10)
