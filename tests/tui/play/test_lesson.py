import random
import textwrap

import pytest

from tui.play.lesson import advise, begin_lesson


@pytest.mark.parametrize("seed", range(8))
def test_the_coach_follows_any_play_in_three_lines(seed):
    game, rng, topics = begin_lesson("You", is_fair=seed > 5).game, random.Random(seed), []
    while not game.position.is_over:
        if game.position.mover == 0:
            topic, text, move = advise(game)
            topics.append(topic)
            assert move is None or move in game.position.legal_moves()
            assert len(textwrap.wrap(f"{topic}. {text}", 77)) <= 3
        game.play(rng.choice(game.position.legal_moves()))
    assert topics[0] == "Take"
    assert {"Your cards", "Explosions", "The end"} <= set(topics)


@pytest.mark.parametrize(("is_fair", "words"), [(False, "side by side"), (True, "slide together")])
def test_the_first_take_teaches_the_explosions_of_its_rules_and_pays_for_a_card(is_fair, words):
    game = begin_lesson("You", is_fair).game
    game.play(advise(game).move)
    assert words in advise(game).text
