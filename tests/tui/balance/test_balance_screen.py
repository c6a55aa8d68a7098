import threading

import psutil
import pytest
from textual.widgets import Input

from tui.balance.screen import BalanceForm, BalanceScreen


async def fill(user, **values):
    form = await user.reaches(BalanceForm)
    for key, value in values.items():
        form.query_one(f"#{key}", Input).value = value
    await user.press("enter")


@pytest.mark.slow
async def test_two_rule_sets_are_studied_side_by_side(start_app, in_process, home):
    async with start_app(BalanceScreen) as user:
        await fill(user, second="[/x]", bot="greedy", deals="20")
        await user.sees('unknown rule set "[/x]"')
        await fill(user, second="short")
        await user.sees("Findings: short")
        assert [balance.rules.potions_to_end for balance in user.screen.study.rule_sets] == [3, 2]
        screen = user.screen
        await user.press("end")
        await user.sees("30 Dusk Elixir")
        await user.press("w")
        await user.sees("Report written")
        await user.press("enter", "enter")
        await fill(user, second="")
        await user.until(lambda: (study := screen.study) and len(study.rule_sets) == 1)
        await user.press("w")
        await user.until(lambda: len(list(home.glob("reports/balance-*.html"))) == 2)


@pytest.mark.slow
async def test_leaving_ends_the_workers(start_app):
    before = set(psutil.Process().children())
    async with start_app() as user:
        await user.press("b")
        await fill(user, bot="mcts:sims=100000", deals="1000")
        await user.until(lambda: set(psutil.Process().children()) - before)
        await user.press("escape")
        await user.until(lambda: not set(psutil.Process().children()) - before)
        await user.until(
            lambda: "thinking" not in {thread.name for thread in threading.enumerate()}
        )
        assert not isinstance(user.screen, BalanceScreen)


async def test_cancelling_the_first_form_goes_back(start_app):
    async with start_app() as user:
        home = user.screen
        await user.press("b")
        await user.reaches(BalanceForm)
        await user.press("escape")
        await user.until(lambda: user.screen is home)
