import itertools
from collections import Counter

import numpy as np
import pytest

from bots.external.identity import Identity
from potion_ai import Rules
from potion_ai.records.rows import ROW
from tournaments import Plan
from tournaments.planning.schedule import Schedule, count_games
from tournaments.results.ids import GameIds
from tournaments.results.plans import Run
from tournaments.running.agenda import Agenda
from tournaments.running.match import Match

SIZES = list(itertools.product(range(2, 7), range(2, 5)))


def schedule_of(names, seats, roster=None, gauntlet=False):
    return Schedule(names, roster or names, seats, gauntlet)


def seated(names, fixture):
    return "".join(names[bot] for bot in fixture.seats)


@pytest.mark.parametrize(("bots", "seats"), SIZES)
def test_in_every_deal_each_bot_has_each_seat_equally_often(bots, seats):
    schedule = schedule_of("abcdef"[:bots], seats)
    for deal in range(7):
        fixtures = schedule.deal(deal)
        counts = Counter(pair for fixture in fixtures for pair in enumerate(fixture.seats))
        assert len(counts) == bots * seats
        assert len(set(counts.values())) == 1
        assert len({(fixture.seats, fixture.repeat) for fixture in fixtures}) == len(fixtures)
        assert [fixture.slot for fixture in fixtures] == sorted(set(schedule.slots))


@pytest.mark.parametrize("gauntlet", [False, True])
@pytest.mark.parametrize(("bots", "seats"), SIZES)
def test_the_count_of_games_is_that_of_the_schedule(bots, seats, gauntlet):
    fixtures = schedule_of("abcdef"[:bots], seats, gauntlet=gauntlet).deal(0)
    assert count_games(bots, seats, gauntlet) == len(fixtures)


@pytest.mark.parametrize(("names", "deals"), [("abc", 2), ("abcd", 6)])
def test_a_cycle_of_deals_has_every_order_of_the_table_once(names, deals):
    schedule = schedule_of(names, len(names))
    orders = [seated(names, fixture) for deal in range(deals) for fixture in schedule.deal(deal)]
    assert sorted(orders) == sorted(map("".join, itertools.permutations(names)))


def test_two_bots_take_the_spare_seat_in_turn():
    orders = {seated("ab", fixture) for fixture in schedule_of("ab", 3).deal(0)}
    assert orders == {"aab", "aba", "baa", "abb", "bab", "bba"}


def test_a_gauntlet_has_only_the_tables_of_its_first_bot():
    fixtures = schedule_of("cab", 2, gauntlet=True).deal(0)
    assert [seated("cab", fixture) for fixture in fixtures] == ["ca", "ac", "cb", "bc"]


@pytest.mark.parametrize(("bots", "seats"), SIZES[:-3])
def test_an_added_bot_leaves_each_slot_with_its_seating(bots, seats):
    old = "fedcb"[:bots]
    new = "a" + old[::-1]
    for deal in range(6):
        before = {f.slot: seated(old, f) for f in schedule_of(old, seats).deal(deal)}
        after = {f.slot: seated(new, f) for f in schedule_of(new, seats, old + "a").deal(deal)}
        fresh = [seated(new, fixture) for fixture in schedule_of(new, seats).deal(deal)]
        kept = before.keys() & after.keys()
        assert all(before[slot] == after[slot] for slot in kept)
        assert len(kept) == (len(before) if bots >= seats else 0)
        assert sorted(after.values()) == sorted(fresh)


def agenda_of(saved=(), **settings):
    plan = Plan.of(["greedy", "random"], **settings)
    schedule = schedule_of(plan.names, 2)
    rows = np.zeros(len(saved), ROW)
    for row, (deal, game) in zip(rows, saved, strict=True):
        row["deal"], row["slot"], row["winners"] = deal, schedule.slots[game], 1 << game
    return Agenda(plan, schedule, rows)


def places(fixtures):
    return [(fixture.deal, fixture.seats[0]) for fixture in fixtures]


def test_a_billion_deals_are_not_written_out():
    assert places(agenda_of(deals=10**9).take(3)) == [(0, 0), (0, 1), (1, 0)]


def test_only_the_gaps_are_played():
    agenda = agenda_of([(0, 0), (0, 1), (1, 1), (2, 0), (2, 1), (2, 1), (9, 0)], deals=4)
    assert agenda.done == 5
    assert places(agenda.take(99)) == [(1, 0), (3, 0), (3, 1)]


@pytest.mark.parametrize(("taken", "rest"), [(2, []), (3, [(1, 1)])])
def test_a_stop_completes_the_deal_that_has_begun_and_no_other(taken, rest):
    agenda = agenda_of(deals=50)
    for fixture in agenda.take(taken):
        agenda.finish(fixture, 1)
    assert not agenda.is_finished
    agenda.stop_after_this_deal()
    assert places(agenda.take(99)) == rest


def test_an_sprt_leaves_the_same_games_however_many_are_played_at_once():
    def run(at_once, saved=()):
        agenda = agenda_of(saved, sprt="0,50")
        while not agenda.is_finished:
            for fixture in reversed(agenda.take(at_once)):
                agenda.finish(fixture, 1 << fixture.seats.index(0))
        assert agenda.has_verdict
        return agenda.done

    assert run(1) == run(7) == run(1000) == run(3, [(0, 0), (0, 1), (2, 1)])
    assert run(1) % 2 == 0


def match_of(plan, version="1"):
    return Match(plan, GameIds(Run(None, plan, [Identity(version), Identity("1")]).as_dict()))


def test_ids_differ_with_all_that_makes_another_game():
    def first_id(bots=("a=greedy", "b=random"), version="1", **settings):
        plan = Plan.of(bots, **settings)
        match, fixture = match_of(plan, version), schedule_of(plan.names, 2).deal(0)[0]
        return match.id_of(fixture)

    others = [
        first_id(seed=1),
        first_id(rules=Rules(depth=5)),
        first_id(["a=mcts", "b=random"]),
        first_id(["c=greedy", "b=random"]),
        first_id(version="2"),
        first_id(clock="10"),
    ]
    assert len({first_id(), *others}) == 7
    assert first_id(deals=7) == first_id()


def test_no_bot_gets_the_seed_of_the_deal_and_all_seats_meet_one_deal():
    plan = Plan.of(["greedy", "random"], seed=5)
    match, schedule = match_of(plan), schedule_of(plan.names, 2)
    fixtures = [*schedule.deal(0), *schedule.deal(1)]
    deals = [match.deal(fixture).seed for fixture in fixtures]
    bots = {match.seed_for(fixture, seat) for fixture in fixtures for seat in (0, 1)}
    assert deals[0] == deals[1] != deals[2] == deals[3]
    assert len(bots) == 8
    assert not bots & {5, *deals}
