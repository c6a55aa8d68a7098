import dataclasses

import pytest

from bots.analysis.method import Method
from bots.analysis.saved_reviews import review_record
from potion_ai import Game, GameRecord, Move, Position, Rules
from potion_ai.records import Annotation, Forfeit, Place, save_game
from potion_ai.records.record import Thought
from tests.support.fixtures import DECISIVE
from tournaments.reports.blocks import Board, Cell, Paragraph, Table, Variation
from tournaments.reports.page import Report

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

NAME, NOTE = "</script><img src=x onerror=alert(1)>", "<b>سلام</b>\n&amp;"
# Ada wins by brew29, and loses by brew1.
TOO_EARLY = "RB/GY/BP/GP/YB 26,27 RRRBBBBYYYYPPPP:1,29:2,3:0 -:-:28:0 1 brew"


def played(position, *moves, **fields):
    game = Game(start=Position.parse(position), seed=0)
    for move in moves:
        game.play(move)
    return GameRecord.of(game, ["Ada", "Bo"], **fields)


@pytest.fixture
def page_of(tmp_path):
    def write(record, *, is_reviewed=False, **fields):
        review = review_record(record, Method(0.01)) if is_reviewed else None
        return Report("t", [], game=Board(record, review, **fields)).write(tmp_path / "game.html")

    return write


def tracks_on(page):
    return tuple(text[1:] for text in page.locator(".track").all_text_contents())


def spots(page, mark):
    found = page.locator(f"#tracks .{mark}").evaluate_all("all => all.map(each => each.title)")
    return sorted(title[:2] for title in found)


def test_keys_step_through_the_game_and_peoples_text_stays_text(
    tmp_path, make_record, run_potion, visit
):
    game = make_record(3, players=[NAME, "/home/ada/my bots/mine.py:Mine"])
    other = next(move for move in game.start.legal_moves() if move != game.moves[0])
    notes = (
        Annotation("comment", Place(1), NOTE),
        Annotation("mark", Place(1), "!!"),
        Annotation("variation", Place(0, (other, Move.parse("end")))),
    )
    save_game(tmp_path / "game.potion", dataclasses.replace(game, annotations=notes))
    file = tmp_path / "a.html"
    assert run_potion("export", tmp_path / "game.potion", "--html", file)[0] == 0
    assert file.stat().st_size < 100_000
    assert "/home/ada" not in file.read_text(encoding="utf-8")

    page, positions = visit(file), game.positions()
    assert page.title() == page.text_content("h1") == f"{NAME} vs mine.py:Mine"
    for number, move in enumerate(game.moves[:12], 1):
        page.keyboard.press("ArrowRight")
        before = positions[number - 1]
        assert tracks_on(page) == (positions[number] if move.kind == "end" else before).tracks
        assert spots(page, "taken") == list(map(str, move.spots))
        assert len(spots(page, "explodes")) == 2 * len(before.explosions(move))
        expect(page.locator(".seat").nth(before.mover)).to_contain_class("to-move")
    page.click("#moves a:has-text('!!')")
    expect(page.locator(".comment")).to_have_text(NOTE)
    page.click("#moves .line a:last-child")
    expect(page.locator("#turn")).to_contain_text("Variation")
    assert tracks_on(page) == game.start.after(other).tracks
    assert not page.locator("#chances").is_visible()


def test_the_page_explains_the_rules_of_its_table(make_record, page_of, visit):
    rules = Rules(potions_to_end=2, hand_penalty=3, starting_points=(0, 4))
    page = visit(page_of(make_record(3, rules)), size="small")
    assert page.text_content(".rows") == "1234"
    page.tap("#explain")
    help_text = page.inner_text("#help")
    for words in ("A second potion", "−3 per card", "3 red marbles and scores 2 points", "star"):
        assert words in help_text
    page.keyboard.press("Escape")
    page.tap("#last")
    assert "+ 4 for seat bonus" in page.inner_text("#words")


def test_a_last_move_that_is_an_error_is_followed_by_the_final_position(page_of, visit, size):
    record = played(TOO_EARLY, "brew1")
    page = visit(page_of(record, is_reviewed=True), "#1", size)
    assert "Better was to brew Sun Elixir" in page.inner_text(".verdict")
    assert "Ember Tonic" in page.inner_text(".card.taken")
    page.tap("#next")
    assert page.url.endswith("#end")
    scores = page.locator(".seat > .row > :last-child").all_text_contents()
    assert scores == [f"score {score}" for score in record.scores]
    assert page.inner_text("#turn").startswith("Game over. Bo wins")
    assert "Ada reached 3 potions" in page.inner_text("#words")
    assert "Ada: 6 for potions + 1 for whites − 1 for cards in hand = 6" in page.inner_text(
        "#words"
    )


@pytest.mark.parametrize(
    ("position", "moves", "fields", "words"),
    [
        (DECISIVE, ["c2d3"], {}, "stops here, with Ada to move"),
        (DECISIVE, [], {"resigned": 1}, "Bo resigned"),
        (DECISIVE, [], {"forfeit": Forfeit(0, "timeout")}, "Ada forfeited: timeout"),
        (
            "-/-/-/-/- - WW:-:-:0 -:-:1:0 1 final1",
            ["end"],
            {},
            "whites win: 2 for Ada and 0 for Bo.",
        ),
        ("-/-/-/-/- - -:-:2:0 -:-:1:0 1 final1", ["end"], {}, "the win is shared"),
        ("-/-/-/-/- - -:-:2:0 -:-:-:0 1 final1", ["end"], {}, "last turn in the final round"),
    ],
)
def test_the_last_step_says_how_the_game_ended(page_of, visit, position, moves, fields, words):
    page = visit(page_of(played(position, *moves, **fields)), "#end")
    assert words in page.inner_text("#words")


def test_the_better_line_is_entered_and_left_with_the_keyboard_alone(page_of, visit, size):
    record = played(DECISIVE, "c2d3", "end", "a1b1", "brew6")
    page = visit(page_of(record, is_reviewed=True), size=size)

    def press(label):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(label):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {label}")

    press("Error")
    assert (spots(page, "taken"), spots(page, "better")) == (["c2", "d3"], ["a1", "b1"])
    press("Better line")
    expect(page.locator("#turn")).to_have_text("Variation, not played: Ada to move")
    assert "Ada would take 2 red (a1 b1)" in page.inner_text("#words")
    page.keyboard.press("End")
    page.reload()
    assert "Ada would win" in page.inner_text("#words")
    press("‹ Back to the game")
    expect(page.locator(".verdict")).to_contain_text("Blunder")
    page.keyboard.press("Enter")  # the focus stays on the button beside the board
    expect(page.locator("#turn")).to_contain_text("Variation")


def test_a_name_that_runs_from_right_to_left_does_not_reorder_a_sentence(
    make_record, page_of, visit
):
    page = visit(page_of(make_record(3, players=["سلام", "Bo"])), "#1")
    line, name = (page.locator(it).first.bounding_box() for it in ("#words p", "#words bdi"))
    assert line["x"] < name["x"] < line["x"] + 40  # just after the move's number


def test_a_hand_too_long_for_a_phone_says_that_it_goes_on(make_record, page_of, visit):
    page = visit(page_of(make_record(3, Rules(hand_size=10, depth=9))), "#1", "small")
    expect(page.locator("#seats")).to_contain_class("cut")
    expect(page.locator("#next")).to_be_in_viewport(ratio=1)
    assert page.locator(".seat").first.bounding_box()["width"] > 160


def test_a_costly_draw_says_why_it_hurt(make_record, page_of, visit):
    review = review_record(record := make_record(3), Method(0.01))
    draw = next(move for move in review.moves if move.luck_reason)
    page = visit(page_of(record, is_reviewed=True), f"#{draw.number}")
    assert draw.luck_reason.text(record.players) in page.inner_text("#words")


def test_the_address_follows_the_move(make_record, page_of, visit, size):
    page = visit(file := page_of(make_record(3)), "#5", size)
    words = page.locator("#words")
    page.tap("#next")
    page.tap("#next")
    page.reload()
    expect(words).to_contain_text("7. ")
    page.go_back()
    expect(words).to_contain_text("6. ")
    assert visit(file, "#" + page.url.partition("#")[2]).inner_text("#words") == words.inner_text()
    for address, text in (
        ("20", "20. "),
        ("9999", "Game over"),
        ("x%", "Players collect"),
        ("3v9", "3. "),
    ):
        page.goto(f"{file.as_uri()}#{address}")
        expect(words).to_contain_text(text)


_SURVEY = """() => {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const isWhole = ({left, top, right, bottom, height}, outer) => height > 0 &&
    left >= 0 && top >= 0 && right <= innerWidth && bottom <= (outer?.bottom ?? innerHeight) + 1;
  const places = new Set(), faults = [];
  for (const move of [...document.querySelectorAll("#moves a")]) {
    location.hash = move.hash;
    dispatchEvent(new Event("hashchange"));
    places.add(JSON.stringify(["#tracks", "#next", "#chances svg", "#moves"].map(box)));
    const shown = ["#tracks", ".seat.shown", "#words", "nav"].filter((each) => !isWhole(box(each)));
    const words = document.querySelector("#words");
    const isCut = words.scrollHeight > words.clientHeight + 8;
    if (isCut && !getComputedStyle(words, "::after").content.includes("more")) shown.push("cue");
    if (!isWhole(box(".seat.shown"), box("#seats"))) shown.push("the seat is cut");
    if (document.documentElement.scrollWidth > innerWidth) shown.push("too wide");
    faults.push(...shown.map((fault) => `${move.hash} ${fault}`));
  }
  return [places.size, faults, box("#tracks").width];
}"""


@pytest.mark.parametrize("players", [2, 4])
def test_board_seat_and_controls_stay_in_place_and_on_screen(
    make_record, page_of, visit, size, players
):
    record = make_record(3, Rules(players=players), ["a long name " * 4, *"BCD"][:players], 14)
    record = dataclasses.replace(
        record, annotations=(Annotation("comment", Place(2), "Oh. " * 300),)
    )
    page = visit(page_of(record, is_reviewed=True), size=size)
    places, faults, board_width = page.evaluate(_SURVEY)
    assert (places, faults) == (1, [])
    assert board_width > (330 if size == "desktop" else 140)
    page.tap("#chances svg", position={"x": 1, "y": 20})
    assert page.url.endswith("#0")


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_marbles_slide_unless_the_reader_prefers_no_motion(page_of, visit, motion):
    page = visit(page_of(played(DECISIVE, "c2d3", "end")), "#1", motion=motion)
    moving = page.evaluate(
        """() => { document.querySelector("#next").click();
        return document.getAnimations().map((each) => each.effect.target.title.slice(0, 2)) }"""
    )
    # The two taken marbles leave, and only the one above c2 falls.
    assert sorted(moving) == ([] if motion == "reduce" else ["", "", "c2"])


def test_a_cell_opens_its_board_and_the_way_back_leads_to_the_cell(tmp_path, visit, size):
    board = Board(
        played(DECISIVE, "c2d3", "end", "a1b1", "brew6"), number=7, remarks={3: "As told."}
    )
    trap = Variation("The trap", [Move.parse("a2b3"), Move.parse("end")])
    cells = Cell("error", board=board.at(1)), Cell("trap", board=board.at(3, "Watch Bo.", trap))
    blocks = [*[Paragraph("Filler")] * 60, Table(["", ""], [cells])]
    page = visit(Report("t", blocks).write(tmp_path / "a.html"), size=size)
    assert not page.locator("#viewer").is_visible()
    page.tap("text=error >> visible=true")
    expect(page.locator("#tracks")).to_be_in_viewport(ratio=1)
    assert page.url.endswith("#game7-1")
    assert "Better was to take 2 red (a1 b1)" in page.inner_text(".verdict")  # with no review
    page.go_back()
    expect(page.locator(".opens").first).to_be_in_viewport()
    page.tap(".opens >> text=trap")
    expect(page.locator(".remark")).to_have_text(["As told.", "Watch Bo."])
    page.tap("#offers >> text=The trap")
    expect(page.locator("#words")).to_contain_text("The trap, move 3. Bo would take 2 blue")
    page.tap("#leave")
    expect(page.locator(".opens").last).to_be_in_viewport()


def test_a_bots_plan_is_told_in_words_and_its_output_stays_private(page_of, visit):
    thought = Thought(0.8, (Move.parse("brew29"),), "my secret")
    file = page_of(played(TOO_EARLY, "brew1", said={0: thought}))
    body = visit(file, "#1").locator("body")
    expect(body).to_contain_text("The bot gave itself 80% winning chances.")
    expect(body).to_contain_text(f"Its plan: Brew {Rules().card(29).name} and win.")
    assert "my secret" not in file.read_text(encoding="utf-8")
