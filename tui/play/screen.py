"""The screen on which a game is played."""

import asyncio
import time
from typing import Any

from textual import events, getters, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from bots import BotError
from potion_ai import InputError, Move, Position
from potion_ai.records import Forfeit
from potion_ai.records.app_tags import FRIEND, PERSON
from potion_ai.rules.descriptions import name_of_rules
from potion_ai.wording import split_turns
from tournaments.practice.matches import match_wins
from tui.board import Board
from tui.common import Confirm, PotionScreen, destinations, safe_content
from tui.common.settings_dialog import SettingsDialog
from tui.play import advice, lesson
from tui.play.live_game import LiveGame, has_nothing_to_brew
from tui.play.messages import SendDialog
from tui.play.players import Opponent
from tui.play.result_dialogs import FaultDialog, ResultDialog, result_line
from tui.play.turn_log import LogDialog, TurnLog


class PlayScreen(PotionScreen):
    HELP = """\
Click two marbles, use the arrows and Enter, or type a move and Enter: `a1c3`, `17` (or
`brew17`), `end`. A marble shows `[R]` when picked, `(R)` when it could be the partner, `*R*` when
it would explode and `!R!` when suggested.

A card shows its points, its stars, and `○4` if four marbles are missing once your whites are
counted. On a crowded table it shows only what is missing: `○R2B1` is two red and one blue.

An opponent can brew a card marked `▲` now, and one marked `△` after one take. While you point at a
take, these marks show what it would leave.
"""
    HELP_PAGE = "card"
    DEFAULT_CSS = """
    PlayScreen { align-horizontal: center; }
    PlayScreen Board { max-width: 170; }
    PlayScreen #coach {
        height: 3;
        max-width: 170;
        padding: 0 1;
        background: $panel;
        border-left: outer $accent;
    }
    """
    BINDINGS = [
        Binding("o", "send", "Send", tooltip="Copy or save your move, to send it to your friend"),
        Binding("p", "receive", "Paste", tooltip="Paste or open your friend's move"),
        Binding("i", "hint", "Hint"),
        Binding("u", "undo", "Undo", tooltip="Undo your last choice; the draws stay the same"),
        Binding("x", "resign", "Resign"),
        Binding("v", "review", "Review"),
        Binding("m", "rematch", "Next game", tooltip="The next game of the match, or a rematch"),
        Binding("n", "new_game", "New", tooltip="New game"),
        Binding("l", "log", "Log", tooltip="Every turn so far, in words"),
        Binding("t", "tutor", "Tutor", tooltip="Turn the tutor on or off, for this game only"),
        Binding("s", "settings", "Settings", show=False),
        Binding("r", "help('rules')", "Rules"),
        Binding("y", "copy_position", "Copy the position", show=False),
    ]

    board = getters.query_one(Board)

    def __init__(self, live: LiveGame) -> None:
        super().__init__()
        live.claim()
        self.live = live
        self._opponents = {
            seat: Opponent(player.spec, live.folder, live.move_timeout)
            for seat, player in enumerate(live.players)
            if player.spec not in (PERSON, FRIEND)
        }
        self._is_lesson = "lesson" in live.aids and str(live.game.start) in lesson.STARTS
        self._asked_at = time.monotonic()
        self._warned_at: Position | None = None
        self._skips_animations = self._save_has_failed = False

    def compose_body(self) -> ComposeResult:
        yield Board(self.live.position, self.live.names)
        if self._is_lesson:
            yield Static(id="coach")
        yield TurnLog()

    def on_mount(self) -> None:
        self.title = " vs ".join(self.live.names)
        if len(self.live.people) == 1:
            self.board.viewer = self.live.people[0]
        if self._is_lesson:
            self.app.remember(has_learned=True)
        if self.live.is_by_message and not self.live.path.exists():
            self._save()
        self.board.shows_threats = True
        log, names = self.query_one(TurnLog), self.live.names
        self.watch(self.board, "threats", lambda threats: log.show_threats(threats, names))
        self._advance()

    def on_unmount(self) -> None:
        self._close_opponents()
        self.live.release()

    def on_resize(self, event: events.Resize) -> None:
        """The board takes the rows that it can use, and the turn log gets the rest."""
        width, height = event.size
        rows = height - 2 - 3 * self._is_lesson
        self.board.styles.height = used = self.board.rows_used(width, rows - 3 + self._is_lesson)
        self.query_one(TurnLog).set_class(rows - used >= 6, "panel")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        live = self.live
        match action:
            case "review" | "rematch":
                return live.is_over
            case "hint" | "tutor" | "resign":
                return bool(live.people) and not live.is_over and not live.awaits_friend
            case "send":
                return live.awaits_friend or (live.is_by_message and live.is_over)
            case "receive":
                return live.awaits_friend
            case "undo":
                return not live.is_by_message and (live.can_undo or None)
        return True

    def unsaved_work(self) -> str:
        if self._save_has_failed:
            self._save()  # the disk may have room again
        return "The last moves of the game could not be saved." if self._save_has_failed else ""

    def on_board_chosen(self, chosen: Board.Chosen) -> None:
        if chosen.position is self.live.position and not self.live.is_over:
            self._advance(chosen.move)

    @work(exclusive=True, group="hint")
    async def action_hint(self) -> None:
        if entry := self.board.entry:
            self.board.suggest(None, "Looking for a good move…")
            move, caption, ranked = await advice.hint(entry.position)
            if self.board.entry is entry:
                self.live.aids.add("hint")
                self._save()
                self.board.suggest(move, caption)
                self.query_one(TurnLog).show_lines(ranked)

    def action_undo(self) -> None:
        self.live.undo()
        self._save()
        self._advance()

    @work(exclusive=True, group="question")
    async def action_resign(self) -> None:
        live, mover = self.live, self.live.position.mover
        seat = min(live.people, key=lambda seat: (seat - mover) % len(live.players))
        question = Confirm("Resign", f"{live.names[seat]}: end this game as a loss?", "Resign")
        if await self.app.push_screen_wait(question) and not live.is_over:
            live.forfeit = Forfeit(seat, "resigned")
            self._save()
            self._advance()

    def action_review(self) -> None:
        self.app.open(destinations.Review(self.live.path, self.live.id))

    def action_rematch(self) -> None:
        self.leave(lambda: self.app.open(destinations.Rematch(), replace=True))

    def action_send(self) -> None:
        self.app.push_screen(SendDialog(self.live.record(), self.live.path))

    def action_receive(self) -> None:
        self.leave(lambda: self.app.open(destinations.Message(), replace=True))

    def action_tutor(self) -> None:
        self.live.has_tutor = not self.live.has_tutor
        state = "on: a game with it is not rated" if self.live.has_tutor else "off"
        self.notify(f"The tutor is {state}.", timeout=3)
        self._show_heading()

    def action_new_game(self, table: destinations.NewGame | None = None) -> None:
        form = table or destinations.NewGame()
        self.leave(lambda: self.app.open(form, replace=True, at_once=True))

    def action_log(self) -> None:
        self.app.push_screen(LogDialog(self.live.game, self.live.names))

    def action_settings(self) -> None:
        self.app.push_screen(SettingsDialog())

    def action_copy_position(self) -> None:
        self.app.copy_position(self.live.position)

    @work(exclusive=True, group="game")
    async def _advance(self, chosen: Move | None = None) -> None:
        """Play a person's move, then all moves up to the next choice of a person, or the end."""
        live, self._skips_animations = self.live, False
        self.workers.cancel_group(self, "hint")
        if chosen:
            seconds = time.monotonic() - self._asked_at
            if await self._passes_tutor(chosen):
                await self._play(chosen, seconds)
        while not live.is_over:
            if live.awaits_friend:
                self._show(caption="Press o to send the game, and p to paste your friend's reply.")
                return
            if live.position.mover in self._opponents:
                if not await self._let_bot_move():
                    return
            elif has_nothing_to_brew(live.position) and not self._is_first_lesson_turn():
                await self._play(Move.parse("end"), 0.0)
            else:
                self._ask_for_move()
                return
        await self._finish()

    def _ask_for_move(self) -> None:
        self._show(ask=True)
        self._asked_at = time.monotonic()
        if self._is_lesson:
            topic, text, move = lesson.advise(self.live.game)
            content = Content.assemble((f"{topic}. ", "bold $accent"), safe_content(text))
            self.query_one("#coach", Static).update(content)
            self.board.suggest(move)

    async def _passes_tutor(self, move: Move) -> bool:
        if not self.live.has_tutor:
            return True
        self.live.aids.add("tutor")
        self._show(caption="The tutor is checking your move…")
        position = self.live.position
        warning = await advice.warning(position, move, is_second=position == self._warned_at)
        self._warned_at = position if warning else None
        return warning is None or bool(
            await self._ask_in_dialog(
                Confirm("Are you sure?", warning, "Play it anyway", "Think again", careful=True)
            )
        )

    async def _let_bot_move(self) -> bool:
        """Play the bot's move. Return False if the bot failed and the user chose to leave."""
        live, seat = self.live, self.live.position.mover
        self._show(caption=f"{live.names[seat]} is thinking…")
        began = time.monotonic()
        try:
            move = await self._opponents[seat].choose(live.position, live.bot_seed())
        except InputError as error:
            answer = await self._ask_in_dialog(FaultDialog(live.names[seat], error))
            if answer == "forfeit":
                reason = error.reason if isinstance(error, BotError) else "exception"
                live.forfeit = Forfeit(seat, reason, str(error))
                self._save()
            elif answer is None:
                self.call_later(self.action_back)
            return answer is not None
        await self._play(move, time.monotonic() - began)
        return True

    async def _play(self, move: Move, seconds: float) -> None:
        before = self.live.position
        played = self.live.play(move, seconds)
        self._save()
        self.refresh_bindings()
        if self.app.settings.animations and not self._skips_animations:
            # One key skips everything up to a person's next choice.
            is_skipped = not await self.board.animate_move(before, played)
            self._skips_animations = is_skipped and bool(self.live.people)

    async def _finish(self) -> None:
        record = self.live.record()
        self._close_opponents()
        self._show(caption=f"{result_line(record)}.")
        answer = await self._ask_in_dialog(ResultDialog(self.live))
        if isinstance(answer, destinations.NewGame):
            self.call_later(self.action_new_game, answer)
        elif answer:
            self.call_later(getattr(self, f"action_{answer}"))

    async def _ask_in_dialog(self, dialog: Screen[Any]) -> Any:
        while not self.is_active:  # the person is reading the help, or filling in a form
            await asyncio.sleep(0.05)
        return await self.app.push_screen_wait(dialog)

    def _show(self, *, caption: str = "", ask: bool = False) -> None:
        game = self.live.game
        turns = split_turns(game.start, game.moves)
        last = turns[-1].moves if turns else []
        self.query("#coach").set(display=not self.live.is_over)
        self.board.show(game.position, last=last, caption=caption, ask=ask)
        self._show_heading()
        self.refresh_bindings()

    def _show_heading(self) -> None:
        """Update the subtitle and the log."""
        live, game = self.live, self.live.game
        parts = ["game over" if live.is_over else f"move {len(game.moves) + 1}"]
        if live.match is not None:
            wins = match_wins([*live.earlier, live.record()], live.names).values()
            score = "–".join(f"{won:g}" for won in wins)
            parts.insert(0, f"game {len(live.match) + 1} of {len(live.players)}, match {score}")
        if self._is_lesson:
            parts.insert(0, "lesson")
        elif (rules := name_of_rules(game.rules)) != "standard":
            parts.append(f"{rules} rules")
        self.sub_title = " · ".join([*parts, "tutor on"] if live.has_tutor else parts)
        is_first_round = sum(move.kind == "end" for move in game.moves) < len(live.players)
        opening = advice.opening_remark(live) if is_first_round else ""
        self.query_one(TurnLog).show_turns(game, live.names, opening)

    def _save(self) -> None:
        old_id = self.live.id
        try:
            self.live.save()
        except (InputError, OSError) as error:
            if not self._save_has_failed:
                self.notify(str(error), title="The game is not saved", severity="error", timeout=15)
            self._save_has_failed = True
        else:
            self._save_has_failed = False
        if self.live.id != old_id:
            self.notify("The saved game stays as it was. From here on, this is a new game.")

    def _is_first_lesson_turn(self) -> bool:
        return self._is_lesson and all(move.kind != "end" for move in self.live.game.moves)

    def _close_opponents(self) -> None:
        for opponent in self._opponents.values():
            opponent.close()
