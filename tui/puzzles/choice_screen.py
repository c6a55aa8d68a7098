"""The menu of puzzles: the user's own errors, or rated puzzles by theme."""

from textual import getters, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from bots.analysis.reasons import CAUSES
from potion_ai import InputError
from potion_ai.records.decisions import Decision
from potion_ai.support.display_text import counted
from tournaments.practice.puzzles import Practice, rated_puzzles
from tui.common import PotionScreen, destinations, safe_content
from tui.common.background import Stage, with_progress
from tui.common.settings import games_folder

_OWN, _ANY = "own", "any"
_BATCH_SIZE = 10  # rated puzzles; the next batch is chosen for the new rating


class PracticeScreen(PotionScreen):
    HELP = """\
The errors in your finished games come back as puzzles. A puzzle returns soon if your first try was
wrong, and after longer and longer gaps if it was right. Rated puzzles come from games between bots,
and are checked by rollouts. Only your first try changes your puzzle rating.
"""
    DEFAULT_CSS = """
    PracticeScreen #status { margin: 1 2; }
    PracticeScreen OptionList { height: auto; max-width: 72; margin: 0 2; background: $background; }
    """
    menu = getters.query_one(OptionList)

    def __init__(self) -> None:
        super().__init__()
        self.title = "Puzzles"
        self.practice: Practice | None = None
        self._rated: list[Decision] = []
        self._sets: dict[str, tuple[str, list[Decision]]] = {}
        self._unreviewed = 0

    def compose_body(self) -> ComposeResult:
        yield Static("Looking through your games…", id="status", classes="muted")
        yield OptionList(compact=True)

    @work(exclusive=True, group="training")
    async def on_mount(self) -> None:
        status, name = self.query_one("#status", Static), self.app.settings.name

        def gather(stage: Stage) -> Practice:
            practice, self._rated = Practice.load(), rated_puzzles()
            self._unreviewed = practice.gather(games_folder(), name, stage("Reviewing your games"))
            return practice

        try:
            self.practice = await with_progress(
                gather, lambda step: status.update(safe_content(step))
            )
        except (InputError, OSError) as error:
            status.update(safe_content(error, "$error", lines=True))
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if (practice := self.practice) is None:
            return
        due, fresh = practice.due(), practice.fitting(self._rated)
        self._sets = {_OWN: ("Your errors", due), _ANY: ("Rated: any theme", fresh)} | {
            cause: (f"Rated: {words}", themed)
            for cause, words in CAUSES.items()
            if (themed := [puzzle for puzzle in fresh if puzzle.cause == cause])
        }
        later = len(practice.open_errors()) - len(due)
        options = []
        for key, (label, puzzles) in self._sets.items():
            about = (
                f"{len(puzzles)} due, {later} for later" if key == _OWN else f"{len(puzzles)} new"
            )
            line = Content.assemble((f"{label:<38}", "bold"), (about, "$text-muted"))
            options.append(Option(line, key, disabled=not puzzles))
        self.menu.set_options(options)
        self.menu.highlighted = 0 if due else 1
        status = f"Your puzzle rating is {practice.rating:.0f}."
        if self._unreviewed:
            status += f" Your next visit will review {counted(self._unreviewed, 'earlier game')}."
        self.query_one("#status", Static).update(status)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        label, puzzles = self._sets[str(event.option_id)]
        chosen = puzzles if event.option_id == _OWN else puzzles[:_BATCH_SIZE]
        self.app.open(destinations.Puzzles(label, chosen, self._record_try), at_once=True)

    def _record_try(self, puzzle: Decision, is_solved: bool) -> str:
        assert self.practice is not None
        self.practice.note(puzzle, is_solved)
        return "" if puzzle.rating is None else f"your rating is {self.practice.rating:.0f}"
