import numpy as np
import pytest

from bots import create_bot
from bots.analysis.luck import was_dealt
from bots.analysis.method import Method
from bots.analysis.saved_reviews import review_record
from potion_ai import Game
from potion_ai.records import GameIndex, GameRecord, save_game
from potion_ai.records.rows import ROW
from tournaments import Plan, run_tournament
from tournaments.analysis.reviews.choosing import with_opening_tag
from tournaments.analysis.reviews.luck_standings import adjusted_shares, luck_by_row
from tournaments.stats.luck import luck_weights


def simulated(tables, deals=2000):
    """Games whose result follows their luck by a known slope for each pair of players."""
    rng, count = np.random.default_rng(0), 2 * deals * len(tables)
    rows, (shares, luck) = np.zeros(count, ROW), np.zeros((2, count, 4))
    rows["players"] = [[*pair[::way], -1, -1] for pair in tables for way in (1, -1)] * deals
    rows["deal"], rows["winners"] = np.repeat(np.arange(deals), 2 * len(tables)), 1
    slopes = np.tile(np.repeat(list(tables.values()), 2), deals)
    luck[:, 0] = rng.uniform(-0.45, 0.45, count)
    shares[:, 0] = rng.random(count) < 0.5 + slopes * luck[:, 0]
    luck[:, 1], shares[:, 1] = -luck[:, 0], 1 - shares[:, 0]
    return rows, shares, luck, slopes


def test_each_table_is_weighted_by_what_its_players_make_of_luck():
    rows, shares, luck, slopes = simulated({(0, 1): 1.0, (0, 2): 0.4, (1, 2): 0.0})
    assert luck_weights(rows, shares, luck) == pytest.approx(slopes, abs=0.08)


def test_a_deals_weight_does_not_depend_on_its_own_luck():
    rows, shares, luck, _ = simulated({(0, 1): 0.5}, deals=200)
    before = luck_weights(rows, shares, luck)
    luck[0] *= -1
    after = luck_weights(rows, shares, luck)
    assert after[0] == pytest.approx(before[0])
    assert after[2] != pytest.approx(before[2])


@pytest.mark.usefixtures("fresh_cache")
@pytest.mark.parametrize("most_moves", [1000, 9], ids=["finished", "unfinished"])
@pytest.mark.slow
def test_standings_use_the_luck_that_reviews_show_and_keep_one_win_a_game(tmp_path, most_moves):
    for seed in range(3):
        game, bot = Game(seed=seed), create_bot("greedy", seed=0)
        while not game.position.is_over and len(game.moves) < most_moves:
            game.play(bot.choose(game.position))
        save_game(tmp_path / f"{seed}.potion", GameRecord.of(game, "ab"))
    index = GameIndex(tmp_path)
    shown = [review_record(record, Method(0.1)).player(1).luck for record in index.games()]
    assert luck_by_row(index)[:, 1] == pytest.approx(shown)
    assert adjusted_shares(index).sum(axis=1) == pytest.approx(int(most_moves > 9), abs=1e-5)


@pytest.mark.parametrize("is_tagged", [True, False], ids=["tagged", "as the release stored it"])
@pytest.mark.slow
def test_a_start_from_a_suite_is_nobodys_luck(tmp_path, is_tagged):
    run_tournament(Plan.of(["greedy", "random"], deals=1, openings="even-2"), tmp_path, jobs=1)
    record = GameIndex(tmp_path).load(0)
    assert record.tags["opening"] == 1
    if not is_tagged:
        del record.tags["opening"]
        assert was_dealt(record)
    record = with_opening_tag(record, tmp_path / ("elsewhere/" * is_tagged + "games.potion"))
    assert review_record(record, Method(effort=0.01)).deal_luck == (0, 0)
