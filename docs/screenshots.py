"""Make the pictures in docs/images by driving the real app: `python docs/screenshots.py`."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from picture import picture_of
from playwright.async_api import async_playwright
from textual.pilot import Pilot

from bots import create_bot
from bots.analysis.method import Method
from bots.kernels import prepare
from potion_ai import Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, Place
from tournaments import Plan, run_tournament
from tournaments.analysis.reviews.report import review_report
from tournaments.analysis.reviews.summary import analyze
from tui.app import PotionApp
from tui.navigation import MakeScreen
from tui.play.lesson import begin_lesson
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.play.screen import PlayScreen
from tui.replay.screen import ReplayScreen
from tui.review.screen import ReviewScreen
from tui.watch.screen import WatchScreen

IMAGES = Path(__file__).resolve().parent / "images"
LARGE, SMALL = (128, 36), (80, 24)


@contextlib.asynccontextmanager
async def scene(
    name: str, first_screen: MakeScreen | None, size: tuple[int, int] = LARGE
) -> AsyncIterator[Pilot[None]]:
    """Open a screen, let the caller press keys, and save the picture."""
    app = PotionApp(first_screen)
    async with app.run_test(size=size) as pilot:
        await until(pilot, lambda: app.engine_is_ready and len(app.screen_stack) > 1)
        yield pilot
        await pilot.pause(0.5)
        (IMAGES / f"{name}.svg").write_text(picture_of(app), encoding="utf-8")
    print(f"{name}.svg")


async def until(pilot: Pilot[None], condition: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not condition():
            await pilot.pause(0.05)
    await pilot.pause(0.2)


def game_until(is_enough: Callable[[LiveGame], bool], seed: int) -> LiveGame:
    """A game in which a simple bot stands in for the person."""
    live = LiveGame.begin(seat_players(["person", "Alchemist"], "You"), Rules(), seed)
    bots = create_bot("novice:care=0.7", seed), create_bot("mcts:sims=100", seed)
    while not live.is_over and not is_enough(live):
        live.play(bots[live.position.mover].choose(live.position), 1.0)
    return live


def looks_lively(live: LiveGame) -> bool:
    position = live.position
    return (
        (position.mover, position.phase) == (0, "take")
        and len("".join(position.tracks)) >= 12
        and len(live.game.moves) >= 4
        and any(map(position.explosions, position.legal_moves()))
    )


async def shared_page(games: Path) -> None:
    """The page of a game in Chromium, at its costliest take."""
    summary = analyze(GameIndex(games), 1, Method(), most=1)
    takes = (move for move in summary.games[0].review.errors() if move.move.spots)
    worst = max(takes, key=lambda move: move.grade.loss)
    file = review_report(summary).write(Path("game.html").absolute())
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1280, "height": 800})
        await page.goto(f"{file.as_uri()}#{worst.number}")
        await page.locator("#viewer").screenshot(path=IMAGES / "page.png")


async def main() -> None:
    async with scene("home", None, SMALL):
        pass
    async with scene("lesson", lambda: PlayScreen(begin_lesson("You")), SMALL) as pilot:
        await pilot.press(*"a2c2")

    lively = next(s for seed in range(99) if not (s := game_until(looks_lively, seed)).is_over)
    position = lively.position
    take = max(position.legal_moves(), key=lambda move: len(position.explosions(move)))
    async with scene("play", lambda: PlayScreen(lively)) as pilot:
        await pilot.press(*str(take))

    whole = game_until(lambda _: False, lively.game.seed)
    whole.save()
    async with scene("review", lambda: ReviewScreen(whole.path, whole.id)) as pilot:
        await until(pilot, lambda: pilot.app.screen.review)
        await pilot.press("n")
    await shared_page(whole.path)

    here = next(n for n, move in enumerate(whole.game.moves) if n >= 6 and move.kind == "take")
    position = whole.record().positions()[here]
    notebook = Notebook(GameIndex(whole.path), 0)
    notebook.comment(Place(here), "A hard choice.\nWhich take leaves the least behind?")
    notebook.mark(Place(here + 1), "!?")
    other = next(move for move in position.legal_moves() if move != whole.game.moves[here])
    notebook.play(Place(here), str(other))
    async with scene("replay", lambda: ReplayScreen(whole.path, whole.id, here)) as pilot:
        await pilot.press("i")
        await pilot.pause(3)

    folder = Path("night")
    plan = Plan.of(["mcts:sims=300", "expectimax:depth=2", "greedy"], deals=100)
    await asyncio.to_thread(run_tournament, plan, folder, report=False)
    async with scene("watch", lambda: WatchScreen(folder)) as pilot:
        await until(pilot, lambda: pilot.app.screen.snapshot)


if __name__ == "__main__":
    prepare()
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        os.environ["POTION_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        asyncio.run(main())
