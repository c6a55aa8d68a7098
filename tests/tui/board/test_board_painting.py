import random

import pytest
from rich.cells import cell_len

from potion_ai import Card, Game, Position, Rules
from potion_ai.moves import Move, Spot
from potion_ai.wording import describe_turn
from tui.board.animation import frames_of
from tui.board.layout import paint
from tui.board.view import BoardView, Mark
from tui.common.text import shorten_name

BIG_CARDS = [Card((15, 6, 3, 3, 3), 99, 5, "魔法の薬 [/x] " * 5)] * 64
TABLES = {
    "standard": Rules(),
    "three": Rules(players=3),
    "four": Rules(players=4),
    "deep": Rules(tracks=8, depth=9, marbles_per_colour=40, hand_size=10, market_size=9),
    "tiny": Rules(tracks=2, depth=2, hand_size=0, market_size=0),
    "extreme": Rules(
        players=4,
        tracks=8,
        depth=9,
        marbles_per_colour=40,
        hand_size=10,
        market_size=10,
        potions_to_end=10,
        deck=BIG_CARDS,
    ),
}
NAMES = ["[/x]", "آرش کمانگیر", "玩家👩‍🔬" * 20, "\x1b[31mred"]
MIDGAME = "YGRG/RB/P/BY/- 1,13 RRBW:2,11,26:3,4:5 GG:21,22:-:0 1 take"


def lines_of(position, width=80, height=18, **more):
    canvas = paint(BoardView(position, NAMES, position.tracks, **more), width, height)
    return canvas, [canvas.strip(y).text for y in range(canvas.height)]


@pytest.mark.parametrize("size", [(80, 18), (56, 15), (120, 32), (230, 60)])
@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_every_marble_and_card_has_a_place_of_its_own(rules, size):
    position = Game(rules, 1).position
    canvas, lines = lines_of(position, *size)
    assert {cell_len(line) for line in lines} == {size[0]}
    assert "\x1b" not in "".join(lines)
    cards = [*position.market, *(card for seat in position.seats for card in seat.hand)]
    assert len(canvas.targets) == rules.tracks * rules.depth + len(cards)
    for target, area in canvas.targets.items():
        x, y = map(int, area.center)
        assert area.right <= size[0] and canvas.target_at(x, y) == target
        if isinstance(target, Spot):
            assert lines[y][x] == position.tracks[target.track][target.place]


@pytest.mark.parametrize("name", ["standard", "three", "four", "deep"])
def test_usual_tables_need_no_scrolling_at_80_by_24(name):
    assert lines_of(Game(TABLES[name], 1).position)[0].height == 18


def test_the_board_shows_needs_scores_supplies_and_who_is_close():
    text = "\n".join(lines_of(Position.parse(MIDGAME))[1])
    assert "Ember Philtre R●●○○ B●○○○" in text
    assert "6★  ○4" in text  # five are missing, and a white covers one
    assert "◆◆◇! 2 pts" in text  # 2 + 2 for potions, 1 for the white, 3 cards in hand
    assert "next potion ends the game" in text
    assert "Bag 46 R8 B9 G8 Y10 P11" in text
    assert "Deck 21" in text


def test_marks_cursor_and_last_move_show_without_colour():
    marks = {Spot(0, 0): Mark.PICKED, Spot(0, 1): Mark.EXPLODES, Spot(3, 1): Mark.PARTNER}
    view = {"marks": marks, "cursor": Spot(2, 0), "last": [Move.parse("b1d1")]}
    text = "\n".join(lines_of(Position.parse(MIDGAME), **view)[1])
    assert all(sign in text for sign in ["[Y]", "*G*", "(Y)", "▶  P  ◀", "‹b›", "‹d›"])


@pytest.mark.parametrize("explosions", ["sweep", "collision"])
def test_an_animation_ends_on_the_tracks_of_the_next_position(explosions):
    game, rng = Game(Rules(depth=7, explosions=explosions), 2), random.Random(2)
    for _ in range(80):
        before = game.position
        if before.is_over:
            break
        frames = list(frames_of(before, game.play(rng.choice(before.legal_moves()))))
        last = frames[-1].tracks if frames else before.tracks
        assert tuple(track.replace(" ", "") for track in last) == game.position.tracks


def test_a_turn_in_words():
    moves = map(Move.parse, ["a3b1", "brew1", "end:RGBY:30"])
    assert describe_turn(Position.parse(MIDGAME, Rules(potions_to_end=4)), list(moves), "Ada") == (
        "Ada took 2 red (a3 b1) and exploded 2 green, then brewed Ember Tonic (+2); "
        "track e refilled; the market got Dusk Elixir."
    )


def test_a_shortened_name_keeps_the_end_that_tells_bots_apart():
    names = ["Alchemist", "Alchemist 2", "mcts:sims=100", "mcts:sims=400#2", "魔法の薬の瓶です"]
    short = ["Alchemist", "Alche…t 2", "mcts:…100", "mcts:…0#2", "魔…瓶です"]
    assert [shorten_name(name, 9) for name in names] == short
