"""The analysis board's screen."""

from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from potion_ai import Game, InputError, Move, Position
from potion_ai.notation.positions import Seat
from potion_ai.wording import describe_move
from tui.analysis import position_editing as edit
from tui.analysis.board import SetupBoard
from tui.analysis.entered_games import EnteredGames
from tui.analysis.forms import CARDS_HELP, FieldsForm, TableForm, draw_form
from tui.analysis.position_editing import read_cards, write_cards
from tui.board import Board
from tui.board.view import EditTarget
from tui.common import PotionScreen, destinations, safe_content
from tui.common.text import as_sentence
from tui.replay.best_moves import BestMoves

_SET_UP_KEYS = """\
Click a marble, a
cauldron's colour, a
card or a panel. A
right click removes.

arrows  move cursor
r b g y p  set marble
1-4  edit a seat
m  edit the market
t  change whose turn"""


class AnalysisScreen(PotionScreen):
    """`positions` are the start, and the position after each of `moves`."""

    HELP = """\
**Set up** a position with the mouse, or with the keys beside the board. Then **play** it, for every
seat. When marbles or cards are drawn, you choose them. So you can explore "what if", or enter a
game that was played at a real table. `v` saves that game with your other games, and reviews it. If
you then undo and play differently, `v` saves a second game.
"""
    AUTO_FOCUS = "SetupBoard"
    DEFAULT_CSS = """
    AnalysisScreen #side { width: 24; }
    AnalysisScreen.-wide #side { width: 34; }
    AnalysisScreen #side .panel { padding: 0; }
    AnalysisScreen #guide { height: 1fr; color: $text-muted; }
    """
    BINDINGS = [
        Binding("s", "switch", "Set up/Play", tooltip="Switch between setting up and playing"),
        Binding("u", "undo", "Undo", tooltip="Take back the last move or change"),
        Binding("v", "review", "Review", tooltip="Save the moves as a game, and review it"),
        Binding("n", "new_table", "New", tooltip="Change players or rules, or paste a position"),
        Binding("o", "copy_position", "Copy the position", show=False),
        Binding("m", "market", "Set up the market", show=False),
        Binding("t", "turn", "Set up whose turn it is", show=False),
        *(Binding(str(n), f"seat({n - 1})", f"Set up seat {n}", show=False) for n in range(1, 5)),
    ]

    def __init__(self, start: Position | None) -> None:
        super().__init__()
        self.title = "Analysis board"
        self.positions, self.moves = [start or Game().position], list[Move]()
        self.names = [f"Seat {seat + 1}" for seat in range(4)]
        self.board = SetupBoard(self.position, self.names)
        self.board.is_setting_up, self.board.allows_draws = start is None, True
        self.best_moves = BestMoves(self.names)
        self._undo_stack: list[tuple[list[Position], list[Move]]] = []
        self._saved = EnteredGames()

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield self.board
            with Vertical(id="side"):
                yield self.best_moves
                yield Static(id="guide", classes="panel")

    def on_mount(self) -> None:
        self.best_moves.display = True
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("market", "turn", "seat"):
            return self.board.is_setting_up
        is_possible = {"undo": bool(self._undo_stack), "review": bool(self.moves)}
        return is_possible.get(action, True) or None

    def action_switch(self) -> None:
        self.board.is_setting_up = not self.board.is_setting_up
        self._show()

    def action_undo(self) -> None:
        self.positions, self.moves = self._undo_stack.pop()
        self._show()

    def unsaved_work(self) -> str:
        if not self._saved.is_saved(self.positions[0], self.moves):
            return "The moves on the analysis board are not saved; v saves them."
        if not all(self._saved.is_saved(line[0], moves) for line, moves in self._undo_stack):
            return (
                "The moves from before you changed the analysis board are not saved; "
                "u brings them back, and v saves them."
            )
        return ""

    def action_new_table(self) -> None:
        self.app.push_screen(TableForm(self.position.rules.players), self._set_up)

    def action_copy_position(self) -> None:
        self.app.copy_position(self.position)

    def action_turn(self) -> None:
        self._change(edit.with_next_mover)

    def action_market(self) -> None:
        position, rules = self.position, self.position.rules

        def make(cards: str) -> Position:
            return edit.with_market(position, read_cards(cards, rules))

        fields = {"Cards": write_cards(position.market, rules)}
        self.app.push_screen(FieldsForm("The market", fields, make, rules), self._set_up)

    def action_seat(self, number: int) -> None:
        position, rules = self.position, self.position.rules
        if number >= rules.players:
            return
        old = position.seats[number]

        def make(name: str, cauldron: str, hand: str, potions: str) -> Position:
            cards = [read_cards(text, rules) for text in (hand, potions)]
            seat = Seat("".join(cauldron.split()), cards[0], cards[1], old.markers)
            changed = edit.with_seat(position, number, seat)
            self.names[number] = name[:60] or f"Seat {number + 1}"
            return changed

        fields = {"Name": self.names[number], "Cauldron": old.cauldron}
        fields["Hand"] = write_cards(old.hand, rules)
        fields["Potions"] = write_cards(old.brewed, rules)
        about = f"Marbles are letters of RBGYPW. {CARDS_HELP}"
        form = FieldsForm(f"Seat {number + 1}", fields, make, rules, about)
        self.app.push_screen(form, self._set_up)

    def action_review(self) -> None:
        names = self.names[: self.position.rules.players]
        try:
            path, game_id = self._saved.save(self.positions, self.moves, names)
        except (InputError, OSError) as error:
            self.notify(str(error), title="The game is not saved", severity="error")
        else:
            self.app.open(destinations.Review(path, game_id))

    @on(SetupBoard.MarbleSet)
    def _on_marble_set(self, event: SetupBoard.MarbleSet) -> None:
        self._change(lambda position: edit.with_marble(position, event.spot, event.letter))

    @on(SetupBoard.Clicked)
    def _on_clicked(self, event: SetupBoard.Clicked) -> None:
        match event.at:
            case EditTarget("marble", seat, colour):
                change = -1 if event.is_right_click else 1
                self._change(lambda position: edit.with_cauldron(position, seat, colour, change))
            case EditTarget("seat", seat):
                self.action_seat(seat)
            case EditTarget("market"):
                self.action_market()
            case int(card) if event.is_right_click:
                self._change(lambda position: edit.with_card(position, card, None))
            case int(card):
                self._ask_for_card(card)

    @on(Board.Chosen)
    @on(BestMoves.Picked)
    def _on_chosen(self, event: Board.Chosen | BestMoves.Picked) -> None:
        if event.position != self.position:
            return
        self.board.is_setting_up = False
        if str(event.move) == "end" and any(self.position.draws_due()):
            self.app.push_screen(draw_form(self.position), self._play)
        else:
            self._play(event.move)

    def _ask_for_card(self, old: int) -> None:
        position, rules = self.position, self.position.rules

        def make(text: str) -> Position:
            new, *others = read_cards(text, rules) or (None,)
            if others:
                raise InputError("name one card, or leave the field empty to remove this card")
            return edit.with_card(position, old, new)

        fields = {"Card": write_cards([old], rules)}
        self.app.push_screen(FieldsForm("Which card goes here?", fields, make, rules), self._set_up)

    def _change(self, change: Callable[[Position], Position]) -> None:
        try:
            self._set_up(change(self.position))
        except InputError as error:
            self.notify(as_sentence(error), severity="warning")

    def _set_up(self, position: Position | None) -> None:
        if position and position != self.position:
            self._go_to([position], [])
        self._show()

    def _play(self, move: Move | None) -> None:
        if move:
            self._go_to([*self.positions, self.position.after(move)], [*self.moves, move])
            if move.kind != "end" and self.position.legal_moves() == [end := Move.parse("end")]:
                self._show()
                self._finish_turn(end)
                return
        self._show()

    def _finish_turn(self, end: Move) -> None:
        """End a turn that has nothing to brew. One undo takes back the end and the move before."""
        if any(self.position.draws_due()):
            self.app.push_screen(draw_form(self.position), self._play)
        else:
            self._play(end)
            self._undo_stack.pop()

    def _go_to(self, positions: list[Position], moves: list[Move]) -> None:
        self._undo_stack.append((self.positions, self.moves))
        self.positions, self.moves = positions, moves

    def _show(self) -> None:
        is_setting_up, guide = self.board.is_setting_up, self.query_one("#guide", Static)
        self.board.keep_cursor_on(self.position)
        caption = "Setting up. Press s to play from here." if is_setting_up else ""
        self.board.show(self.position, last=self.moves[-1:], caption=caption, ask=not is_setting_up)
        self.best_moves.ask(self.position)
        self.sub_title = "setting up" if is_setting_up else f"move {len(self.moves) + 1}"
        described = [
            f"{self.names[before.mover]} {describe_move(before, move)}."
            for before, move in zip(self.positions, self.moves, strict=False)
            if str(move) != "end"
        ]
        latest = (
            "\n".join(reversed(described[-12:])) or "Move for every seat. You choose the draws."
        )
        guide.border_title = "Set up" if is_setting_up else "Latest first"
        guide.update(safe_content(_SET_UP_KEYS if is_setting_up else latest, lines=True))
        self.refresh_bindings()
