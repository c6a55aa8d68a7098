import random
import textwrap

import pytest

from tui.play.lesson import advise, begin_lesson


@pytest.mark.parametrize("seed", range(8))
def test_the_coach_follows_any_play_in_three_lines(seed):
    game, rng, topics = begin_lesson("You").game, random.Random(seed), []
    while not game.position.is_over:
        if game.position.mover == 0:
            topic, text, move = advise(game)
            topics.append(topic)
            assert move is None or move in game.position.legal_moves()
            assert len(textwrap.wrap(f"{topic}. {text}", 77)) <= 3
        game.play(rng.choice(game.position.legal_moves()))
    assert topics[0] == "Take"
    assert {"Your cards", "Explosions", "The end"} <= set(topics)
