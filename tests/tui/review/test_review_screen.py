import threading

import pytest

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import is_forced
from bots.analysis.method import Method
from bots.analysis.saved_reviews import cached_review
from potion_ai import Game, Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, GameRecord, Place, save_game
from potion_ai.records.record import Thought
from tournaments import Plan, run_tournament
from tui.home.screen import HomeScreen
from tui.play.screen import PlayScreen
from tui.profile.screen import LuckScreen, ProfileScreen
from tui.puzzles.screen import PuzzleScreen
from tui.review.graph import Graph
from tui.review.screen import ReviewScreen


async def reviewed(user):
    screen = await user.reaches(ReviewScreen)
    await user.until(lambda: screen.review)
    await user.pause()
    return screen


async def test_the_next_mistake_shows_its_reason_and_its_better_line(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        screen = await reviewed(user)
        await user.press("n")
        await user.sees("a1b1 wins at once")
        assert (screen.place, screen.game.mark(screen.place)) == (Place(1), "??")
        assert (screen.board.position, "!R!" in user.text) == (record.start, True)
        assert "×Y×" in user.text
        await user.press("right_square_bracket", "right")
        await user.sees("The game, for")
        await user.until(lambda: screen.game.position(screen.place).winners() == [0])
        await user.press("home", "end", "N")
        await user.until(lambda: screen.place == Place(1))


async def test_a_review_leaves_the_file_and_a_persons_marks_alone(start_app, lost_game):
    path, record = lost_game
    notebook = Notebook(GameIndex(path), 0)
    notebook.mark(Place(1), "!")
    notebook.comment(Place(1), "my idea")
    saved = path.read_bytes()
    async with start_app(lambda: ReviewScreen(path, record.id, 1)) as user:
        screen = await reviewed(user)
        assert screen.game.mark(Place(1)) == "!"
        assert "my idea" in screen.notes_here().plain
    assert path.read_bytes() == saved


@pytest.mark.slow
async def test_a_click_in_the_graph_goes_to_that_move_at_any_size(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        screen = await reviewed(user)
        for size, move in (((80, 24), 4), ((140, 45), 1)):
            await user.resize_terminal(*size)
            await user.pause()
            (graph,) = (graph for graph in screen.query(Graph) if graph.display)
            column = int((move + 0.5) * graph.size.width / 5)
            await user.click(graph, offset=(graph.gutter.left + column, 2))
            await user.until(lambda move=move: screen.place == Place(move))
        await user.press("f")
        await user.until(lambda: (graph.values[0], graph.values[-1]) == (0, 1))
        await user.resize_terminal(40, 10)
        await user.sees("too small")


async def test_a_puzzle_refuses_another_blunder_and_accepts_the_win(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        await reviewed(user)
        await user.press("r")
        puzzles = await user.reaches(PuzzleScreen)
        await user.type_move("c2e1")
        await user.sees("Not c2e1")
        await user.sees("loss. Try again.")
        assert puzzles.solved == {}
        await user.type_move("a1b1")
        await user.sees("Solved")
        await user.press("enter")
        await user.reaches(ReviewScreen)
        await user.sees("You solved 1 of 1")


@pytest.mark.slow
async def test_a_puzzle_whose_answer_was_shown_is_not_solved(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        await reviewed(user)
        await user.press("r")
        puzzles = await user.reaches(PuzzleScreen)
        await user.press("i")
        await user.sees("a1b1 is best")
        assert puzzles.solved == {0: False}


@pytest.mark.slow
async def test_the_summary_and_the_report_keep_names_as_text(start_app, lost_game, home):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        await reviewed(user)
        await user.press("s")
        await user.sees("What decided the result")
        assert "[/x]<b>\ufffd[2J" in user.text
        await user.press("escape", "c", *"late", "ctrl+s")
        await user.reaches(ReviewScreen)
        await user.press("w")
        await user.sees("Report written")
    (report,) = (home / "reports").iterdir()
    assert all(text in report.read_text("utf-8") for text in ("[/x]&lt;b&gt;", ">late<"))


@pytest.mark.slow
async def test_leaving_stops_a_long_review_and_keeps_nothing(start_app, lost_game, monkeypatch):
    path, record = lost_game
    began, stopped = threading.Event(), threading.Event()

    def endless(analyzer, position, move, compare=Analyzer.compare):
        began.set()
        stopped.wait()
        return compare(analyzer, position, move)

    monkeypatch.setattr(Analyzer, "compare", endless)
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        await user.until(began.is_set)
        await user.press("escape")
        await user.reaches(HomeScreen)
        stopped.set()
        await user.until(lambda: all(t.name != "thinking" for t in threading.enumerate()))
    assert cached_review(record, Method()) is None


@pytest.mark.slow
async def test_a_deeper_review_is_the_one_shown_after_reopening(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        screen = await reviewed(user)
        await user.press("R")
        await user.until(lambda: screen.review and screen.method.effort == 4)
    async with start_app(lambda: ReviewScreen(path, record.id, 1)) as user:
        reopened = await reviewed(user)
        assert (reopened.method.effort, reopened.review) == (4, screen.review)
        await user.press("i")
        await user.until(lambda: reopened.best_moves.border_subtitle == "winning chances")
        grade, listed = reopened.review.moves[0].grade, reopened.best_moves.candidates
        assert (listed[0].move, listed[0].value) == (grade.best, pytest.approx(grade.best_value))


@pytest.mark.slow
async def test_the_first_moves_are_shown_while_later_ones_are_reviewed(
    start_app, tmp_path, monkeypatch
):
    game, go_on = Game(seed=1), threading.Event()
    while not any(move.drawn_marbles for move in game.moves):
        game.play(game.position.legal_moves()[0])
    last = game.position
    game.play(last.legal_moves()[0])
    save_game(tmp_path / "g.potion", GameRecord.of(game, ["Ada", "Bob"]))

    def slow_at_the_end(position):
        return go_on.wait() if position == last else is_forced(position)

    monkeypatch.setattr("bots.analysis.game_review.is_forced", slow_at_the_end)
    async with start_app(lambda: ReviewScreen(tmp_path / "g.potion", 0, 1)) as user:
        screen = await user.reaches(ReviewScreen)
        try:
            await user.sees("% for Ada")
            assert "Reviewing" not in screen.notes_here().plain
            await user.press("end", "n", "N", "end")
            await user.sees("Reviewing…")
            assert screen.review is None
        finally:
            go_on.set()
        await user.until(lambda: screen.review)


async def test_a_person_sees_their_history_and_the_luck_of_their_games(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ProfileScreen(path, record.players[0])) as user:
        await user.sees("Too few games")
        await user.sees("2030-01-02")
        await user.press("l")
        await user.reaches(LuckScreen)
        await user.sees("Standings after 1 game")


@pytest.mark.slow
async def test_an_unknown_player_gets_a_message_and_a_choice(start_app, lost_game):
    async with start_app(lambda: ProfileScreen(lost_game[0], "nobody")) as user:
        await user.sees("unknown player")
        await user.press("o")
        await user.sees("Whose profile?")
        await user.press("enter")
        await user.sees("Profile of =1+1")
        await user.sees("Too few games")


@pytest.mark.slow
async def test_a_weakness_opens_its_example_game_at_the_move(start_app, tmp_path, monkeypatch):
    run_tournament(Plan.of(["greedy", "random"], deals=20, seed=1), tmp_path, jobs=1, report=False)
    monkeypatch.setattr("tui.profile.screen.REVIEWED_GAMES", 0)
    async with start_app(lambda: ProfileScreen(tmp_path, "random")) as user:
        screen = await user.reaches(ProfileScreen)
        await user.until(lambda: screen.report)
        example = screen.profile.weaknesses[0].examples[0]
        await user.press("tab", "enter")
        review = await user.reaches(ReviewScreen)
        assert (review.notebook.row + 1, review.place) == (example.game, Place(example.move))


@pytest.mark.slow
async def test_all_four_seats_are_on_a_small_screen_and_a_bare_end_has_no_row(start_app, tmp_path):
    game = Game(Rules(players=4), seed=1)
    for _ in range(4):
        game.play(game.position.legal_moves()[0])
    record = GameRecord.of(game, ["Ada", "Bob", "Cyd", "Dee"], said={0: Thought(0.99)})
    save_game(tmp_path / "g.potion", record)
    async with start_app(lambda: ReviewScreen(tmp_path / "g.potion", 0, 1)) as user:
        screen = await reviewed(user)
        assert (screen.board.max_scroll_y, user.text.count("pts")) == (0, 4)
        rows = [screen.move_list.line_of(Place(number)) for number in range(5)]
        assert rows == [0, 1, 1, 2, 2]
        assert "•" in "".join(
            str(graph.render()) for graph in screen.query(Graph) if graph.size.width
        )
        assert "Ada rated its own chances at 99%, and the review gives" in screen.notes_here().plain


@pytest.mark.slow
async def test_one_key_in_a_profile_starts_a_game_against_the_clone(
    start_app, tmp_path, monkeypatch
):
    run_tournament(Plan.of(["greedy", "random"], deals=6, seed=1), tmp_path, jobs=1, report=False)
    monkeypatch.setattr("tui.profile.screen.REVIEWED_GAMES", 0)
    async with start_app(lambda: ProfileScreen(tmp_path, "greedy")) as user:
        await user.sees("A model from 12 games")
        await user.press("p")
        live = (await user.reaches(PlayScreen)).live
        assert [player.name for player in live.players][1] == "greedy clone"
        await user.type_move(live.position.legal_moves()[0])
        await user.until(lambda: len(live.game.moves) > 2)


async def test_a_long_remark_says_so_and_scrolls(start_app, lost_game):
    path, record = lost_game
    async with start_app(lambda: ReviewScreen(path, record.id)) as user:
        await reviewed(user)
        await user.sees("PgDn more")
        assert "n goes to the next error" not in user.text
        await user.press(*["pagedown"] * 5)
        await user.sees("n goes to the next error")
