from tui.common.background import Step


def test_a_noticeable_step_shows_a_bar_and_the_time_left():
    assert str(Step("Reading", 1, 4, 0.5)) == "Reading… 1 of 4"
    assert str(Step("Reading", 1, 4, 2.0)) == "Reading… 1 of 4 ━━━───────── 6s left"
