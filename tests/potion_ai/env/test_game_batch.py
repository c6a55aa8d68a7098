import numpy as np
import pytest

from potion_ai import Game, IllegalMoveError, InputError, Position, Rules
from potion_ai.env import Encoding, GameBatch, pettingzoo_env

LARGEST = Rules(players=4, tracks=8, depth=9, marbles_per_colour=40, explosions="collision")
RULE_SETS = [Rules(), Rules(players=3, starting_whites=(0, 1, 2), marker_points=1), LARGEST]


def at_random(batch, dice):
    return (batch.masks * dice.random(batch.masks.shape)).argmax(axis=1)


def described(position, seat):
    """An observation, from the position's public attributes alone."""
    rules, players = position.rules, position.rules.players
    order = [(seat + turn) % players for turn in range(players)]
    seats, cards = [position.seats[s] for s in order], range(1, len(rules.deck) + 1)
    tracks = (track.ljust(rules.depth) for track in position.tracks)
    return [
        *(marble == colour for track in tracks for marble in track for colour in "RBGYP"),
        *map(position.bag.count, "RBGYP"),
        *(card in pile for pile in (position.market, position.deck) for card in cards),
        *(position.phase == "take", position.phase == "brew", position.last_turns),
        order.index(position.mover),
        *(each.cauldron.count(colour) for each in seats for colour in "RBGYP"),
        *(each.whites for each in seats),
        *(len(each.brewed) for each in seats),
        *(position.scores()[s] for s in order),
        *(each.markers for each in seats),
        *(card in each.hand for each in seats for card in cards),
        *(
            len(position.missing(card, s)) * (card in position.seats[s].hand + position.market)
            for s in order
            for card in cards
        ),
    ]


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
@pytest.mark.slow
def test_a_batch_shows_and_plays_what_positions_do(rules):
    batch, dice, endings = GameBatch(4, rules, seed=1), np.random.default_rng(0), 0
    for _ in range(130):
        before, actions = [batch.position(row) for row in range(4)], at_random(batch, dice)
        for row, position in enumerate(before):
            assert batch.observations[row].tolist() == described(position, position.mover)
            legal = [batch.encoding.moves[action] for action in np.flatnonzero(batch.masks[row])]
            assert (set(legal), batch.movers[row]) == (set(position.legal_moves()), position.mover)
        moves = [batch.move(row, action) for row, action in enumerate(actions)]
        rewards, ended = batch.step(actions)
        for row, position in enumerate(before):
            after = position.after(position.with_draw(moves[row]))
            winners, endings = after.winners(), endings + after.is_over
            shares = [(seat in winners) / max(len(winners), 1) for seat in range(rules.players)]
            assert (ended[row], rewards[row].tolist()) == (after.is_over, pytest.approx(shares))
            if after.is_over:
                assert not any(seat.brewed for seat in batch.position(row).seats)
            elif moves[row].kind != "end":
                assert batch.position(row) == after
    assert endings >= 4


def test_any_seat_can_observe_and_the_parts_have_their_documented_places(random_game):
    encoding = Encoding(Rules(players=3))
    for position in random_game(encoding.rules, 2):
        assert encoding.observation(position, 2).tolist() == described(position, 2)
    standard = Encoding()
    assert (standard.version, standard.size, len(standard.moves)) == (1, 307, 241)
    assert [str(standard.move(action)) for action in (0, 1, 2, 210, 240)] == [
        *("a1", "a1a2", "a2", "brew1", "end")
    ]
    assert encoding.observation(position, 0)[encoding.parts["scores"]].tolist() == position.scores()


@pytest.mark.parametrize("bad", [240, 241, -1])
def test_an_illegal_action_is_refused_and_changes_nothing(bad):
    batch, twin = GameBatch(3, seed=2), GameBatch(3, seed=2)
    actions = batch.masks.argmax(axis=1)
    with pytest.raises(IllegalMoveError, match=f"row 2, action {bad}"):
        batch.step([*actions[:2], bad])
    with pytest.raises(InputError, match="3 whole numbers"):
        batch.step(actions.astype(float))
    batch.step(actions), twin.step(actions)
    assert np.array_equal(batch.observations, twin.observations)


def test_only_the_flagged_games_move_and_a_game_does_not_depend_on_the_others():
    batch, larger = GameBatch(2, seed=3), GameBatch(5, seed=3)
    waiting = batch.position(1)
    for _ in range(60):
        batch.step([batch.masks[0].argmax(), -1], where=[True, False])
        larger.step(larger.masks.argmax(axis=1))
    assert [batch.position(0), batch.position(1)] == [larger.position(0), waiting]


def test_a_position_under_other_rules_is_refused():
    with pytest.raises(InputError, match="is played under"):
        Encoding().mask(Game(Rules(players=3)).position)


@pytest.mark.filterwarnings("ignore::UserWarning")  # of a dictionary as the observation
@pytest.mark.parametrize("players", [2, 4])
def test_the_environment_passes_pettingzoos_own_tests(players):
    checks = pytest.importorskip("pettingzoo.test")
    checks.api_test(pettingzoo_env(Rules(players=players)), 300)
    checks.seed_test(lambda: pettingzoo_env(Rules(players=players)))
    env, rewards = pettingzoo_env(Rules(players=players), "ansi"), {}
    env.reset(seed=4)
    assert Position.parse(env.render()) == Game(Rules(players=players), 4).position
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, *_ = env.last()
        env.step(None if is_over else seen["action_mask"].argmax())
    assert [seat for seat in range(players) if rewards[f"player_{seat}"]] == env.position.winners()


def test_the_environment_renders_in_each_mode_of_pettingzoos_test(capsys):
    pytest.importorskip("pettingzoo.test").render_test(pettingzoo_env)
    assert Position.parse(capsys.readouterr().out.splitlines()[0]).rules == Rules()


def test_truncated_agents_leave_by_stepping_with_none():
    pytest.importorskip("pettingzoo")
    env = pettingzoo_env(Rules(players=3))
    env.reset(seed=1)
    env.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter(3):
        env.step(None)
    assert env.agents == []
