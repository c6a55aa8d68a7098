import pytest

from bots.analysis.game_review import review_moves
from bots.analysis.grades import grade_move
from bots.analysis.verdicts import BANDS
from potion_ai import IllegalMoveError, Move, Position, Rules

OPEN = Position.parse("RB/RG/BY/GP/YP 26,27 -:21,22:-:0 -:23,24:-:0 1 take")
CAN_BREW = Position.parse("RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 take")


def moves(words):
    return [Move.parse(word) for word in words.split()]


@pytest.mark.parametrize(
    ("loss", "verdict"),
    [
        (0.0, "best"),
        (BANDS["inaccuracy"] - 0.001, "good"),
        (BANDS["inaccuracy"] + 0.001, "inaccuracy"),
        (BANDS["mistake"] + 0.001, "mistake"),
        (BANDS["blunder"] + 0.001, "blunder"),
    ],
)
def test_the_loss_is_the_gap_to_the_best_move_and_names_the_verdict(scripted, loss, verdict):
    grade = grade_move(OPEN, "A2C1", scripted({"a1b1": 0.6, "a2c1": 0.6 - loss}))
    assert (grade.verdict, grade.loss) == (verdict, pytest.approx(loss))
    assert str(grade.best) == ("a1b1" if loss else "a2c1")


def test_a_loss_that_the_rollouts_do_not_see_is_unclear_and_no_error(scripted):
    analyzer = scripted({"a1b1": 0.6, "a2c1": 0.3}, rolled={"a1b1": 0.6, "a2c1": 0.6})
    grade = grade_move(OPEN, "a2c1", analyzer)
    assert (grade.verdict, grade.is_error, grade.mark) == ("unclear", False, "")
    assert grade.loss == pytest.approx(0.12)


@pytest.mark.parametrize(
    ("searched", "rolled", "last_step"), [(0.59, 0.59, 0), (0.3, 0.3, 1), (0.53, 0.58, 2)]
)
def test_effort_goes_to_a_suspect_until_its_verdict_is_clear(scripted, searched, rolled, last_step):
    analyzer = scripted({"a1b1": 0.6, "a2c1": searched}, rolled={"a1b1": 0.6, "a2c1": rolled})
    grade_move(OPEN, "a2c1", analyzer)
    assert max(analyzer.outcomes.steps) == last_step


def test_a_take_that_leads_where_the_best_one_does_is_best_whatever_the_search_says(scripted):
    position = Position.parse("RR/RB/BY/GP/YP 26,27 -:21,22:-:0 -:23,24:-:0 1 take")
    grade = grade_move(position, "a2b1", scripted({"a1b1": 0.9, "a2b1": 0.1}))
    assert (grade.verdict, grade.loss) == ("best", 0)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("RB/RG/BY/GP/YP 26,27 -:21,22:-:0 -:23,24:-:0 1 brew", "end"),
        ("RRR/-/-/-/- 26,27 -:21,22:-:0 -:23,24:-:0 1 take", "a1a3"),
    ],
)
def test_a_move_without_a_real_choice_is_forced(scripted, text, move):
    grade = grade_move(Position.parse(text), move, scripted())
    assert (grade.verdict, grade.loss) == ("forced", 0)


def test_an_end_is_graded_alike_whatever_it_drew(scripted):
    position = Position.parse("-/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew")
    search = {"brew1": 0.6, "end": 0.5}
    first, second = (
        grade_move(position, end, scripted(search)) for end in ("end:RRRR:-", "end:RGBY:-")
    )
    assert first == second
    assert str(first.move) == "end"


def test_an_illegal_move_is_refused(scripted):
    with pytest.raises(IllegalMoveError):
        grade_move(OPEN, "a1a2", scripted({}))


def review_of(start, words, analyzer, end):
    """`analyzer` has its searches in the order of play, and `end` is seat 0's last chances."""
    analyzer.chances = lambda position: [end, 1 - end]
    return review_moves(start, moves(words), analyzer)


def test_two_faults_of_one_turn_are_both_charged(scripted):
    analyzer = scripted({"a1b1": 0.7, "a2c1": 0.5}, {"brew1": 0.5, "end": 0.2})
    review = review_of(CAN_BREW, "a2c1 end", analyzer, 0.2)
    assert [move.grade.loss for move in review.errors()] == pytest.approx([0.2, 0.3])
    assert [chances[0] for chances in review.chances] == pytest.approx([0.7, 0.5, 0.2])


@pytest.mark.parametrize(("own", "is_free"), [(0.1, True), (0.0, False)])
def test_only_a_choice_that_costs_its_mover_nothing_is_kingmaking(scripted, own, is_free):
    position = Position.parse(
        "RB/RG/BY/GP/YP 25,26,27 -:21,22:-:0 -:23,24:-:0 -:28,29:-:0 1 take", Rules(players=3)
    )
    analyzer = scripted({"a1b1": (0.1, 0.7, 0.2), "a2c1": (own, 0.3, 0.7 - own)})
    analyzer.chances = lambda position: [own, 0.3, 0.7 - own]
    review = review_moves(position, moves("a2c1 end"), analyzer)
    harmed, helped = review.player(1), review.player(2)
    gifts = (-0.2, 0.2) if is_free else (-0.4, 0.5)  # a free choice counts from the mean of both
    assert (harmed.gifts, helped.gifts) == pytest.approx(gifts, abs=1e-4)
    assert helped.kingmaking == (helped.gifts if is_free else 0)
    assert helped.unexplained == pytest.approx(0)


def test_accuracy_leaves_out_forced_moves_and_is_none_without_a_decision(scripted):
    analyzer = scripted({"a1b1": 0.6, "a2c1": 0.6 - BANDS["mistake"]})
    review = review_of(OPEN, "a2c1 end", analyzer, 0.6 - BANDS["mistake"])
    assert review.player(0).accuracy == pytest.approx(0.5)
    assert review.player(1).accuracy is None


def test_moves_in_a_lost_position_do_not_raise_accuracy(scripted):
    analyzer = scripted({"a1b1": 0.6, "a2c1": 0.0}, {}, {})
    review = review_of(OPEN, "a2c1 end d2e2 end c1e1", analyzer, 0.0)
    assert review.player(0).verdicts["best"] == 1
    assert review.player(0).accuracy < 0.05
