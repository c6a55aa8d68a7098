from potion_ai import Position, Rules
from potion_ai.wording.threats import Threat, find_threats

# Cards 1 to 5 need three marbles of red, blue, green, yellow and purple, and have a star.
# Card 6 needs four red and two green.


def threats(text, **house_rules):
    return find_threats(Position.parse(text, Rules(**house_rules)))


def test_the_count_is_the_opponents_and_not_the_movers():
    [threat] = threats("B/B/G/Y/P 1,2 -:26:-:0 RRRB:3:-:0 1 take")
    assert threat == Threat(1, now=(1,), after_take=(2,), danger=0)
    assert threat.describe("Bo") == "Bo can brew ▲1 now, △2 after one take."
    assert threats("B/B/G/Y/P 1,2 RRRB:26:-:0 -:3:-:0 1 take") == ()


def test_a_take_counts_with_its_explosions():
    assert threats("RBR/B/G/Y/P 1,26 -:27:-:0 R:28:-:0 1 take")[0].after_take == (1,)


def test_two_market_brews_that_end_the_game_are_announced():
    # The white of card 1 completes card 2.
    [threat] = threats("R/R/G/Y/P 1,2 -:26:-:0 RBB:-:6:0 1 take")
    assert threat.describe("Bo") == "Bo could end the game and win! Can brew △1 after one take."
    [losing] = threats("R/R/G/Y/P 1,2 -:-:26,27:0 RBB:-:6:0 1 take")
    assert losing.describe("Bo").startswith("Bo could end the game! ")


def test_a_brew_that_empties_the_deck_is_announced():
    hand = ",".join(map(str, range(4, 31)))
    one_card_left = f"G/Y/P/B/R 1,2 -:-:-:0 RRR:{hand}:-:0 1 take"
    assert "could start the final round" in threats(one_card_left)[0].describe("Bo")


def test_the_final_round_has_no_takes_and_no_market_and_spares_those_who_are_done():
    dealt = ",".join(map(str, range(6, 31)))
    table = f"-/-/-/-/- 1 -:{dealt}:-:0 RRRBBB:2:-:0 GGG:3:-:0 1"
    assert threats(f"{table} final2", players=3) == (Threat(1, (2,), (), 0),)
    assert threats(f"{table} final1", players=3) == ()
