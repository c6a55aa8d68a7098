import pytest

from bots.analysis.analyzer import Analyzer
from bots.analysis.game_review import review_moves
from bots.analysis.grades import grade_move, is_forced
from bots.analysis.method import Method
from potion_ai import Position, Rules

QUICK = Method(effort=0.02)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.slow
def test_the_review_the_tutor_and_the_best_moves_give_a_move_the_same_loss(greedy_game, players):
    game = greedy_game(Rules(players=players), seed=4)
    review, position = review_moves(game.start, game.moves, Analyzer(QUICK)), game.start
    assert review.errors()
    for move in review.moves:
        if not is_forced(position):
            alone = grade_move(position, move.move, Analyzer(QUICK))
            assert (alone.verdict, alone.best) == (move.grade.verdict, move.grade.best)
            listed = {c.move: c.value for c in Analyzer(QUICK).candidates(position, [alone.move])}
            losses = alone.loss, max(listed.values()) - listed[alone.move]
            assert losses == pytest.approx((move.grade.loss,) * 2)
        position = position.after(move.move)


@pytest.mark.slow
def test_a_review_arrives_in_parts_whose_grades_are_final_on_any_number_of_threads(greedy_game):
    game, parts = greedy_game(Rules(), seed=4), []
    review = review_moves(game.start, game.moves, Analyzer(QUICK), threads=3, on_part=parts.append)
    assert review == review_moves(game.start, game.moves, Analyzer(QUICK))
    assert [len(part.moves) for part in parts] == [m.number for m in review.moves if m.luck]
    assert all(part.moves == review.moves[: len(part.moves)] for part in parts)


def test_a_certain_result_is_exact_for_every_seat():
    position = Position.parse(
        "RB/RG/BY/GP/YP 25,26,27 -:21,22:-:0 R:1,24:29,30:0 -:23:-:0 2 take", Rules(players=3)
    )
    analyzer = Analyzer(QUICK)
    assert analyzer.chances(position) == pytest.approx([0, 1, 0], abs=1e-12)
    best = analyzer.best(position)
    assert (best.value, " ".join(map(str, best.line))) == (1, "a1b1 brew1")


def test_every_line_of_the_candidates_can_be_played():
    """Takes that leave the same tracks in another order share a value, but not a line."""
    position = Position.parse("RGB/GB/RGB/YP/PY 26,27 -:21,22:-:0 -:23,24:-:0 1 take")
    found = Analyzer(QUICK).candidates(position, checked=100)
    assert sorted(str(each.move) for each in found) == sorted(map(str, position.legal_moves()))
    assert [each.value for each in found] == sorted((each.value for each in found), reverse=True)
    for candidate in found:
        reached = position
        for move in candidate.line[:-1]:
            reached = reached.after(move)
        assert candidate.line[0] == candidate.move
        assert candidate.line[-1] in reached.legal_moves()


def test_a_small_position_of_two_players_gets_exact_values():
    rules = Rules(
        tracks=3, depth=3, marbles_per_colour=4, hand_size=2, market_size=0, potions_to_end=2
    )
    position = Position.parse("Y/Y/YR - BBGGGG:2,15:-:0 RRPPP:7,27:-:0 1 take", rules)
    found = Analyzer().candidates(position)
    assert [each.value for each in found] == pytest.approx([0.85, 0.85, 0.5])
    assert Analyzer().chances(position) == pytest.approx([0.85, 0.15])
