import pickle

import pytest

from potion_ai import Game, Position, Rules
from potion_ai.env import Encoding

pyspiel = pytest.importorskip("pyspiel")

from bots.openspiel import OpenSpielBot, OpenSpielMcts, PotionGame  # noqa: E402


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


@pytest.mark.parametrize("compact", [False, True])
def test_a_game_and_its_states_survive_pickling_and_serialising_with_their_rules(compact):
    rules = Rules(players=3, deck="apothecary", starting_whites=[1])
    game = PotionGame({"compact": compact}, rules)
    for again in (pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert (again.rules, again.is_compact) == (rules, compact)
    state = game.new_initial_state()
    for _ in range(9):
        state.apply_action(state.legal_actions()[-1])
    text = pyspiel.serialize_game_and_state(game, state)
    for again in (pickle.loads(pickle.dumps(state)), pyspiel.deserialize_game_and_state(text)[1]):
        assert (again.position, again.legal_actions()) == (state.position, state.legal_actions())


def test_the_learning_environment_has_our_observations_and_actions():
    from open_spiel.python import rl_environment

    env, encoding = rl_environment.Environment("potion_explosion", compact=True), Encoding()
    step = env.reset()
    while not step.last():
        position, seen = env.get_state.position, step.observations
        assert seen["info_state"][1] == encoding.observation(position, 1).tolist()
        actions = seen["legal_actions"][position.mover]
        assert set(map(encoding.move, actions)) == set(position.legal_moves())
        step = env.step(actions[:1])
    assert sum(step.rewards) == 0


def test_a_wrapped_bot_is_told_its_seat():
    seats = []

    def make(game, seat):
        seats.append(seat)
        return pyspiel.make_uniform_random_bot(seat, 0)

    game, bot = Game(seed=1), OpenSpielBot(make)
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    assert seats == [0, 1]


class OnlySteps(pyspiel.Bot):
    def step(self, state):
        return state.legal_actions()[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda game: pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, 3, 100, False, 0, False
        ),
        lambda game, seat: pyspiel.make_stateful_random_bot(game, seat, 0),
        lambda game: OnlySteps(),
    ],
    ids=["native mcts", "stateful", "without restart_at"],
)
def test_native_stateful_and_minimal_bots_play_a_whole_game(make):
    game, bot = Game(Rules(potions_to_end=1, deck="apothecary"), seed=1), OpenSpielBot(make)
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    assert game.position.winners()
