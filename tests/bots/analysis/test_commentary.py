from bots.analysis.commentary import summarize_review
from bots.analysis.game_review import Review, ReviewedMove
from bots.analysis.grades import Grade
from bots.analysis.reasons.draws import DrawReason
from potion_ai import Game, GameRecord, Move


def lost_by_ada(loss, luck, rest=0, why=None, **ending):
    take, end = Move.parse("a1b1"), Move.parse("end")
    error = Grade(
        take,
        Move.parse("c1d1"),
        0.1,
        loss,
        "blunder" if loss > 0.15 else "good",
        "",
        cause="refill",
    )
    moves = (
        ReviewedMove(1, 0, take, "early", error, None, (-loss, loss)),
        ReviewedMove(
            2, 0, end, "late", Grade(end, end, 0.1, 0, "forced", ""), (luck, -luck), (0, 0), why
        ),
    )
    chances = [(chance, 1 - chance) for chance in (loss - luck - rest, -luck - rest, 0)]
    record = GameRecord.of(Game(seed=0), ["Ada", "Bob"], **ending)
    return summarize_review(Review(moves, chances, (0, 0), chances[0]), record)


def test_a_game_lost_by_a_move_names_the_move_and_its_cause():
    assert lost_by_ada(0.4, -0.1) == (
        "Ada lost most at move 1: taking a1b1 cost 40% in winning chances, "
        "by a refill handed over. "
        "Next time, avoid being the one who empties a track, because the next player gets the "
        "refill. At move 1, taking c1d1 was better. "
        "Summed over the game, own moves cost Ada 40% in winning chances, "
        "the others' moves gave 0%, and luck cost 10%."
    )


def test_a_game_lost_by_a_draw_says_so():
    assert lost_by_ada(0.02, -0.5).startswith("Ada lost mostly by luck: the draw at move 2 cost 50")


def test_a_costly_draw_is_explained_by_name_and_an_invited_one_is_the_lesson():
    why = DrawReason(1, "won", 0, "invited the draw", is_invited=True)
    assert (
        "cost 50%. After this draw, Bob won. Ada invited the draw. Next time, consider a move that "
        "draws nothing"
    ) in lost_by_ada(0.02, -0.5, why=why)


def test_a_fall_that_neither_moves_nor_luck_explain_is_owned_up_to():
    assert lost_by_ada(0.01, 0.06, rest=-0.41) == (
        "The review cannot say what decided this game. No move was a clear error. "
        "Summed over the game, own moves cost Ada 1% in winning chances, the "
        "others' moves gave 0%, and luck gave 6%. A fall of 41% is unexplained."
    )
    assert lost_by_ada(0.4, -0.1, rest=0.12).endswith(
        "luck cost 10%. A gain of 12% is unexplained."
    )


def test_an_even_split_is_not_put_down_to_luck():
    assert lost_by_ada(0.26, -0.27).startswith("Ada lost most at move 1: taking a1b1 cost 26")


def test_a_player_who_resigns_while_ahead_is_the_one_who_lost():
    assert lost_by_ada(0.4, -0.1, resigned=1).startswith("Bob resigned after move 0, with 100% ")
