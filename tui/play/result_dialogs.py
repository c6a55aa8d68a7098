"""The dialogs at the end of a game, and for a bot that has failed."""

from rich.table import Table
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Button, Static

from bots.specs.kinds import LEVELS
from potion_ai import InputError
from potion_ai.records import GameRecord
from potion_ai.records.app_tags import PERSON
from potion_ai.support.display_text import printable
from potion_ai.wording import describe_result, score_parts
from tournaments.practice.matches import judge_match
from tournaments.practice.rating import standing_of
from tui.common import Dialog, destinations, safe_content, theme
from tui.common.background import with_progress
from tui.common.dialogs import buttons
from tui.common.settings import games_folder
from tui.play import advice
from tui.play.live_game import LiveGame


def result_line(record: GameRecord) -> str:
    result = describe_result(record.players, record.winners)
    if record.forfeit is None:
        return result
    how = "resigned" if record.ending == "resigned" else f"forfeited ({record.forfeit.reason})"
    return f"{result}: {record.players[record.forfeit.seat]} {how}"


class ResultDialog(Dialog[str | destinations.NewGame]):
    """Shows the result and the rating. Returns a play screen's action, or a game to set up."""

    KEY_HINTS = "n new game · esc see the board"
    DEFAULT_CSS = """
    ResultDialog #dialog { width: 78; padding: 0 2; }
    ResultDialog #headline { margin-top: 1; text-align: center; color: $accent; text-style: bold; }
    ResultDialog #sheet { margin: 1 0; }
    ResultDialog #rating { margin-top: 1; }
    ResultDialog #next_level { display: none; }
    """
    BINDINGS = [
        Binding("v", "choose('review')", "Review"),
        Binding("m", "choose('rematch')", "Rematch"),
        Binding("t", "choose('next_level')", "Try the next level"),
        Binding("f", "choose('fair')", "Try the fair rules"),
        Binding("o", "choose('send')", "Send"),
        Binding("n", "answer('new_game')", "New game"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, live: LiveGame) -> None:
        self._live, self.record = live, live.record()
        self._ends_match = live.match is not None and not live.has_next_game
        super().__init__("Match over" if self._ends_match else "Game over")
        self._next_level = ""

    def compose_body(self) -> ComposeResult:
        live = self._live
        yield Static(safe_content(f"♛  {result_line(self.record)}  ♛"), id="headline")
        yield Static(self._sheet(), id="sheet")
        style = "" if live.match is None else "bold"
        yield Static(safe_content(advice.closing_remark(live), style))
        if self._ends_match:
            yield Static("Reviewing the match…", id="verdict")
        yield Static(safe_content(advice.rating_notice(live)), id="rating", classes="muted")
        labels = {"review": "v Review", "next_level": "", "rematch": "m Rematch"}
        if live.has_next_game:
            labels = {"rematch": "m Next game", "review": "v Review"}
        elif live.is_by_message:
            labels = {"send": "o Send"} | labels
        elif "lesson" in live.aids:
            labels = {"fair": "f Fair match"} | labels
        yield buttons(**labels, back="Home")

    def on_mount(self) -> None:
        if len(self._live.people) == 1 and not self._live.is_by_message:
            self._show_standing()
        if self._ends_match:
            self._show_verdict()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_choose(str(event.button.id))

    def action_choose(self, button: str) -> None:
        tables = {
            "fair": destinations.NewGame(seats=(PERSON, LEVELS[0].name), rules=["fair"]),
            "next_level": destinations.NewGame(seats=(PERSON, self._next_level)),
        }
        if any(found.display for found in self.query(f"#{button}")):
            self.answer(tables.get(button, button))

    @work(group="standing")
    async def _show_standing(self) -> None:
        live, line = self._live, self.query_one("#rating", Static)
        name, notice = live.names[live.people[0]], advice.rating_notice(live)
        try:
            standing = await with_progress(
                lambda stage: standing_of(games_folder(), name, live.id, stage("Rating")),
                lambda step: line.update(safe_content(f"{notice} {step}")),
            )
        except (InputError, OSError) as error:
            line.update(safe_content(f"{notice} Your rating cannot be read: {error}"))
            return
        text = f"{standing}."
        if not live.has_next_game and "lesson" not in live.aids:
            self._next_level = standing.next_level.name
            text += f" Next level to try: {self._next_level}."
            button = self.query_one("#next_level", Button)
            button.label, button.display = f"t Try {self._next_level}", True
        line.update(Content.assemble(safe_content(notice), "\n", (text, "bold $foreground")))

    @work(group="verdict")
    async def _show_verdict(self) -> None:
        games, line = [*self._live.earlier, self.record], self.query_one("#verdict", Static)
        verdict = await with_progress(
            lambda stage: judge_match(games, stage("Reviewing each game's moves")),
            lambda step: line.update(safe_content(step, "$text-muted")),
        )
        line.update(safe_content(verdict, lines=True))

    def _sheet(self) -> Table:
        record, rules = self.record, self.record.rules
        points = score_parts(record.positions()[-1])
        parts = {part.capitalize(): points[part] for part in points} | {"Score": record.scores}
        if not rules.marker_points:
            del parts["Markers"]
        if not any(parts["Start"]):
            del parts["Start"]
        sheet = Table(box=None, expand=True, header_style=theme.MUTED, pad_edge=False)
        sheet.add_column(ratio=1, no_wrap=True)
        for heading in parts:
            sheet.add_column(heading, justify="right")
        for seat in sorted(range(rules.players), key=lambda seat: -record.scores[seat]):
            numbers = (str(column[seat]).replace("-", "−") for column in parts.values())
            style = f"bold {theme.ACCENT}" if seat in record.winners else ""
            sheet.add_row(Text(printable(record.players[seat])), *numbers, style=style)
        return sheet


class FaultDialog(Dialog[str]):
    """Shows a bot's error. Returns "retry", "forfeit", or None to leave the game unfinished."""

    AUTO_FOCUS = "#retry"
    DEFAULT_CSS = """
    FaultDialog #dialog { width: 100; border: round $error; }
    FaultDialog #detail { height: auto; max-height: 55vh; margin-top: 1; background: $background; }
    """

    def __init__(self, name: str, error: Exception) -> None:
        super().__init__(
            f"{name} cannot move",
            Static("The bot has been stopped. Trying again reloads its code."),
            VerticalScroll(Static(safe_content(error, lines=True)), id="detail"),
            buttons(retry="Try again", forfeit="Bot forfeits", leave="Leave the game"),
        )

    def on_mount(self) -> None:
        self.query_one("#detail").scroll_end(animate=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(None if event.button.id == "leave" else event.button.id)
