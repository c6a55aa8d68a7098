"""The home screen: the logo and the main menu."""

import contextlib
from datetime import date

from rich.text import Text
from textual import getters, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Center, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from potion_ai import InputError
from potion_ai.records.app_tags import PERSON
from potion_ai.records.places import has_records
from tui.common import PotionScreen, destinations, off_thread, safe_content, theme
from tui.common.background import Stage, with_progress
from tui.common.dialogs import ChoiceDialog
from tui.common.settings import Settings, games_folder
from tui.home.unfinished import Unfinished, find_unfinished

_LETTERS = {
    "P": ("█▀▀▀▄", "█▄▄▄▀", "█    "),
    "O": ("▄▀▀▀▄", "█   █", "▀▄▄▄▀"),
    "T": ("▀▀█▀▀", "  █  ", "  █  "),
    "I": ("▀█▀", " █ ", "▄█▄"),
    "N": ("█▄  █", "█ ▀▄█", "█   █"),
    "A": ("▄▀▀▀▄", "█▄▄▄█", "█   █"),
    " ": (" ", " ", " "),
}


def logo() -> Text:
    """The product's name in large letters, in the marbles' colours."""
    colours = [*map(theme.MARBLES.get, "RYGBPR"), *[theme.TEXT] * 3]
    rows = (
        Text(" ").join(
            Text(_LETTERS[letter][row], str(colour))
            for letter, colour in zip("POTION AI", colours, strict=True)
        )
        for row in range(3)
    )
    return Text("\n").join(rows)


MENU = {
    "resume": ("c", "Continue", "No unfinished game"),
    "play": ("p", "Play", "A match or one game, for 2 to 4 players"),
    "next": ("n", "Next level", "The level that suits your rating"),
    "friend": ("f", "By message", "Play a friend by chat or email"),
    "learn": ("l", "Learn", "New here? A guided game, in five minutes"),
    "games": ("g", "Saved games", "Replay, review and annotate"),
    "daily": ("d", "Daily puzzle", "A new one every day"),
    "puzzles": ("z", "Puzzles", "Your own errors, and rated puzzles"),
    "analysis": ("a", "Analysis board", "Set up a position, or enter a game"),
    "tournaments": ("t", "Tournaments", "Let bots compete, and watch them"),
    "profile": ("o", "Your profile", "Your rating, accuracy and habits"),
    "balance": ("b", "Balance", "Is a deck or a house rule fair?"),
    "settings": ("s", "Settings", "Your name, and animations"),
}


class HomeScreen(PotionScreen):
    HELP_PAGE = "card"
    DEFAULT_CSS = """
    HomeScreen #page { align: center middle; }
    HomeScreen #logo { width: auto; }
    HomeScreen #motto { text-align: center; margin: 1 0; }
    HomeScreen #menu {
        width: 66;
        height: auto;
        padding: 0 1;
        background: $background;
        border: round $border-blurred;
        border-title-color: $accent;
        border-title-align: center;
        text-wrap: nowrap;
        text-overflow: ellipsis;
    }
    HomeScreen #menu:focus { background-tint: $background 0%; border: round $border-blurred; }
    HomeScreen #menu > .option-list--option-highlighted {
        background: $border-blurred;
        color: $foreground;
    }
    HomeScreen #engine { height: 1; text-align: center; }
    """
    BINDINGS = [
        *(
            Binding(key, f"go('{name}')", label, show=False)
            for name, (key, label, _) in MENU.items()
        ),
        Binding("r", "help('rules')", "Rules"),
        Binding("q", "app.quit", "Quit"),
        Binding("escape", "back", show=False),
    ]

    menu = getters.query_one(OptionList)

    def __init__(self) -> None:
        super().__init__()
        self.title = "Home"
        self.unfinished: list[Unfinished] = []
        self._damage: list[str] = []
        self._about: dict[str, str] = {}  # the menu's descriptions that show the user's progress
        self._next_table: tuple[str, ...] = ()

    def compose_body(self) -> ComposeResult:
        with Vertical(id="page"):
            yield Center(Static(logo(), id="logo"))
            yield Static(
                "Take marbles. Set off explosions. Brew potions.", id="motto", classes="muted"
            )
            options = (Option("", name, disabled=name == "resume") for name in MENU)
            yield Center(OptionList(*options, id="menu"))
            yield Static(id="engine", classes="muted")

    def on_mount(self) -> None:
        self._highlight_default()
        self.set_interval(0.25, self._show_compile_progress)

    @work(exclusive=True, group="unfinished")
    async def on_screen_resume(self) -> None:
        try:
            found, damage = await off_thread(find_unfinished)
        except (InputError, OSError) as error:
            found, damage = [], [str(error)]
        if damage and damage != self._damage:
            self.notify("\n".join(damage[:3]), title="Damaged saved games", severity="warning")
        was_untouched = self.menu.highlighted == self._default_choice or found != self.unfinished
        self.unfinished, self._damage = found, damage
        (self.menu.enable_option if found else self.menu.disable_option)("resume")
        if was_untouched:
            self._highlight_default()
        self._show_progress()

    @work(exclusive=True, group="progress")
    async def _show_progress(self) -> None:
        """Show the rating, the next level, and whether the daily puzzle is done."""

        def read(stage: Stage) -> str:
            # These load the engine, which the first frame does not wait for.
            from tournaments.practice.puzzles import Practice
            from tournaments.practice.rating import standing_of

            standing = standing_of(games_folder(), self.app.settings.name, "", stage(""))
            self._next_table = PERSON, (level := standing.next_level).name
            self._about["next"] = f"Try {level.name}, rated {level.rating}"
            with contextlib.suppress(InputError):  # the puzzles report it
                self._about["daily"] = Practice.load().describe_daily(date.today())
            return "" if standing.rating is None else str(standing)

        await self.app.engine_loaded.wait()
        with contextlib.suppress(InputError, OSError):  # `on_screen_resume` reports it
            self.menu.border_title = await with_progress(read, lambda step: None)
        self._draw_menu()

    def on_option_list_option_highlighted(self) -> None:
        self._draw_menu()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_go(str(event.option_id))

    def action_back(self) -> None:
        """Do nothing: the home screen is the first screen."""

    def action_go(self, item: str) -> None:
        # Reload only here, so that another window's changes do not reach into a running game.
        with contextlib.suppress(InputError):
            self.app.settings = Settings.load()
        if item == "settings":
            from tui.common.settings_dialog import SettingsDialog  # it would slow the start

            self.app.push_screen(SettingsDialog())
        elif item == "resume" and len(self.unfinished) > 1:
            games = self.unfinished
            dialog = ChoiceDialog("Continue which game?", list(map(str, games)), width=76)
            self.app.ask(dialog, lambda number: self._resume(games[number]))
        elif item == "resume":
            if self.unfinished:
                self._resume(self.unfinished[0])
        elif item in ("games", "profile") and not has_records(games_folder()):
            self.notify("There are no saved games yet. Play one first: it is saved as you go.")
        else:
            self.app.open(self._destination(item))

    def _destination(self, item: str) -> destinations.Destination:
        items: dict[str, destinations.Destination] = {
            "play": destinations.NewGame(),
            "next": destinations.NewGame(seats=self._next_table),
            "friend": destinations.Message(),
            "learn": destinations.Lesson(),
            "daily": destinations.DailyPuzzle(),
            "games": destinations.GameList(games_folder()),
            "puzzles": destinations.Practice(),
            "analysis": destinations.AnalysisBoard(),
            "tournaments": destinations.Tournaments(),
            "profile": destinations.Profile(games_folder(), self.app.settings.name),
            "balance": destinations.Balance(),
        }
        return items[item]

    def _resume(self, game: Unfinished) -> None:
        self.app.open(destinations.UnfinishedGame(game.path, game.id))

    def _highlight_default(self) -> None:
        settings = self.app.settings
        new_game = "play" if settings.has_learned or settings.seats else "learn"
        self._default_choice = self.menu.get_option_index("resume" if self.unfinished else new_game)
        self.menu.highlighted = self._default_choice
        self._draw_menu()

    def _draw_menu(self) -> None:
        for index, (name, (key, label, about)) in enumerate(MENU.items()):
            about = self._about.get(name, about)
            is_disabled = name == "resume" and not self.unfinished
            if name == "resume" and self.unfinished:
                count = len(self.unfinished)
                about = self.unfinished[0].summary if count == 1 else f"{count} unfinished games"
            pointer = "▶" if index == self.menu.highlighted else " "
            line = Content.assemble(
                (f"{pointer} {key}  ", "" if is_disabled else "bold $accent"),
                (f"{label:<16}", "" if is_disabled else "bold"),
                safe_content(about, "" if is_disabled or pointer == "▶" else "$text-muted"),
            )
            self.menu.replace_option_prompt(name, line)

    def _show_compile_progress(self) -> None:
        line, progress = self.query_one("#engine", Static), self.app.compile_progress
        text = ""
        if progress:
            filled = 20 * progress[0] // max(1, progress[1])
            text = f"Compiling the engine, once only  {'█' * filled}{'░' * (20 - filled)}"
        if text != line.content:
            line.update(text)
