"""The forms of the analysis board."""

from collections.abc import Callable, Iterable, Mapping

from textual.app import ComposeResult
from textual.suggester import Suggester
from textual.widgets import Static

from potion_ai import Game, Move, Position, Rules
from potion_ai.support.display_text import counted, printable
from potion_ai.support.typed_input import normalize_input
from tui.analysis.position_editing import read_cards
from tui.common.base_app import Answer
from tui.common.forms import Field, Form, row
from tui.common.house_rules_form import HouseRulesRow, PositionField, players_menu

CARDS_HELP = "Give cards by name, part of a name, or number, with commas. → completes a name."


class _CardNames(Suggester):
    """Completes the last card of a list."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(case_sensitive=True)
        self._names = list(map(printable, names))

    async def get_suggestion(self, value: str) -> str | None:
        last = value.rpartition(",")[2].lstrip()
        fits = (name for name in self._names if last and name.lower().startswith(last.lower()))
        return next((value + name[len(last) :] for name in fits), None)


class FieldsForm(Form[Answer]):
    """Shows a text field for each label, and returns `make(*texts)` as its answer."""

    AUTO_FOCUS = "Input"

    def __init__(
        self,
        title: str,
        fields: Mapping[str, str],
        make: Callable[..., Answer],
        rules: Rules,
        about: str = CARDS_HELP,
    ) -> None:
        super().__init__(title)
        self._make, self._about = make, about
        self._fields = {label: Field(label.lower(), text) for label, text in fields.items()}
        for label in self._fields.keys() & {"Card", "Cards", "Hand", "Potions"}:
            self._fields[label].suggester = _CardNames(card.name for card in rules.deck)

    def compose_body(self) -> ComposeResult:
        yield from (row(label, field) for label, field in self._fields.items())
        yield Static(self._about, classes="muted gap", markup=False)
        yield from self.form_buttons("Use this")

    def read(self) -> Answer:
        return self._make(*(field.value.strip() for field in self._fields.values()))


def draw_form(position: Position) -> FieldsForm[Move]:
    """The form that asks what an `end` draws. An empty field is drawn at random."""
    marbles, cards = position.draws_due()

    def chosen(*texts: str) -> Move:
        typed, drawn = dict(zip(labels, texts, strict=True)), position.with_draw("end")
        letters = "".join(normalize_input(typed.get("Marbles", "")).split()) or drawn.drawn_marbles
        numbers = read_cards(typed.get("Cards", ""), position.rules, position.deck)
        listed = ",".join(map(str, numbers or drawn.drawn_cards))
        return position.with_draw(f"end:{letters or '-'}:{listed or '-'}")

    labels = {}
    if marbles:
        labels["Marbles"] = f"{counted(marbles, 'marble')} as letters of RBGYP, bottom first."
    if cards:
        labels["Cards"] = f"{counted(cards, 'card')} by name or number."
    text = " ".join([*labels.values(), "An empty field is drawn at random."])
    return FieldsForm("What is drawn?", dict.fromkeys(labels, ""), chosen, position.rules, text)


class TableForm(Form[Position]):
    """A new deal under some rules, or a pasted position."""

    def __init__(self, players: int) -> None:
        super().__init__("New position")
        self._players = players

    def compose_body(self) -> ComposeResult:
        yield row("Table", players_menu(self._players))
        yield HouseRulesRow(self.app.settings.rules)
        yield row("Position", PositionField())
        yield from self.form_buttons("Set up")

    def read(self) -> Position:
        pasted = self.text("position")
        rules = self.query_one(HouseRulesRow).read(pasted)
        return Position.parse(pasted, rules) if pasted else Game(rules).position
