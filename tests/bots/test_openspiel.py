import pytest

from potion_ai import Game, Position, Rules

pyspiel = pytest.importorskip("pyspiel")

from bots.openspiel import OpenSpielMcts, PotionGame  # noqa: E402


@pytest.mark.parametrize("rules", ["", "(players=3,explosions=collision)", "(players=4,depth=6)"])
def test_openspiel_finds_the_rules_consistent(rules):
    game = pyspiel.load_game(f"potion_explosion{rules}")
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    assert game.new_initial_state().is_chance_node()


def test_a_refill_is_drawn_marble_by_marble_and_then_the_card():
    position = Position.parse("Y/BG/BR/R/- 1 RRYYW:17,22:25:3 BGGGGYYPPW:16,19:2:3 1 brew")
    state = PotionGame().new_initial_state(position)
    state.apply_action(state.legal_actions()[-1])
    assert dict(state.chance_outcomes())[0] == pytest.approx(8 / 41)
    state.apply_action(0)
    assert dict(state.chance_outcomes())[0] == pytest.approx(7 / 40)
    for outcome in (2, 1, 3, 11):
        state.apply_action(outcome)
    assert state.position == position.after("end:RGBY:12")


def test_its_mcts_plays_a_whole_game_through_the_adapter():
    game, bot = Game(Rules(potions_to_end=1, deck="apothecary"), seed=1), OpenSpielMcts(sims=4)
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    assert game.position.winners()
