"""Entering a move step by step, with the mouse or the keyboard."""

import re

from potion_ai import InputError, Position
from potion_ai.moves import MAX_MOVE_LENGTH, TRACK_LETTERS, Move, Spot
from potion_ai.support.typed_input import normalize_input
from potion_ai.wording import card_name, card_worth, exploded_by, marbles_at, outcome_for
from tui.board.view import Mark, Target, targets_of
from tui.common.text import as_sentence

MAX_TYPED = 8


class MoveEntry:
    """Holds the cursor and a partly entered move. `choose` returns the move once it is complete."""

    def __init__(
        self, position: Position, near: Target | None = None, *, allows_draws: bool = False
    ) -> None:
        self._allows_draws = allows_draws
        self.position = position
        self.legal = {targets_of(move): move for move in position.legal_moves()}
        self.picked: Spot | None = None
        self.typed = ""
        self.error = ""
        self.cursor = self._choices()[0]
        if isinstance(near, Spot) and position.phase == "take":
            self.cursor = min(self._spots(), key=lambda spot: _distance(spot, near))

    @property
    def move(self) -> Move | None:
        """The move that Enter would play, if the cursor completes one."""
        if self.picked and isinstance(self.cursor, Spot):
            return self.legal.get(tuple(sorted((self.picked, self.cursor))))
        return self.legal.get((self.cursor,))

    def point(self, target: Target) -> None:
        if target != self.cursor and (target in self._spots() or target in self._choices()):
            self.cursor, self.typed, self.error = target, "", ""

    def step(self, across: int, up: int) -> None:
        """Move the cursor: freely over the tracks, and otherwise from one choice to the next."""
        self.typed = self.error = ""
        if isinstance(self.cursor, Spot) and not self.picked:
            tracks, (track, place) = self.position.tracks, self.cursor
            filled = [index for index, marbles in enumerate(tracks) if marbles]
            track = filled[(filled.index(track) + across) % len(filled)]
            self.cursor = Spot(track, max(0, min(place + up, len(tracks[track]) - 1)))
            return
        choices = self._choices()
        forward = across or (up if self.picked else -up)
        index = choices.index(self.cursor) + forward if self.cursor in choices else 0
        self.cursor = choices[index % len(choices)]

    def choose(self, target: Target | None = None) -> Move | None:
        """Handle a click at `target`, or Enter if there is no target."""
        typed, self.typed, self.error = self.typed, "", ""
        if target is None and typed and not (self.picked and len(typed) == 2):
            return self._parse(typed)
        if target is not None:
            self.point(target)
            if target != self.cursor:
                return self._parse(f"brew{target}" if isinstance(target, int) else str(target))
        if self.move is None and isinstance(self.cursor, Spot):
            self._pick(None if self.cursor == self.picked and not typed else self.cursor)
            if self.picked and target is None:
                self.cursor = self._choices()[0]
            return None
        return self.move

    def type(self, character: str) -> bool:
        """Add a typed character. Return False if it cannot be part of a move."""
        starts = TRACK_LETTERS[: self.position.rules.tracks] + "be"
        starts += "" if self.position.phase == "take" else "0123456789"
        character = normalize_input(character).lower()
        is_in_draw = self.typed.startswith("end:") or self.typed + character == "end:"
        if is_in_draw and (character in ":,-" or character.isalnum()):
            self._set_typed((self.typed + character)[:MAX_MOVE_LENGTH])
            return True
        if not (character.isalnum() and character.isascii() if self.typed else character in starts):
            return False
        if self.picked and not self.typed:
            self.typed = str(self.picked)
        self._set_typed((self.typed + character)[:MAX_TYPED])
        return True

    def erase(self) -> None:
        self._set_typed(self.typed[:-1])

    def clear(self) -> bool:
        """Clear what is picked and typed. Return False if there was nothing to clear."""
        had_input = bool(self.picked or self.typed)
        self._set_typed("")
        return had_input

    def marks(self) -> dict[Spot, Mark]:
        marks: dict[Spot, Mark] = {}
        if self.picked:
            partners = self._choices()
            marks = {s: Mark.PARTNER if s in partners else Mark.FADED for s in self._spots()}
            marks[self.picked] = Mark.PICKED
        if move := self.move:
            marks |= {s: Mark.EXPLODES for pair in self.position.explosions(move) for s in pair}
            marks |= dict.fromkeys(move.spots, Mark.PICKED)
        return marks

    def prompt(self) -> str:
        """What to do next, or what the move under the cursor would do."""
        position, move = self.position, self.move
        if move is None and self.picked:
            return f"Pick a partner for {self.picked}: any marble in ( ). Esc cancels."
        if move is None:
            return "Take two of one colour: click, use arrows, or type."
        if move.spots:
            exploded = exploded_by(position, move)
            outcome = f" and explodes {exploded}" if exploded else "; nothing explodes"
            return f"Enter takes {marbles_at(position, move)}{outcome}."
        if move.card:
            return f"Enter brews {card_name(position, move.card)}{self._brew_outcome(move)}"
        if len(self.legal) == 1:
            return "Nothing to brew. Enter ends the turn."
        return "Enter ends the turn without brewing more."

    def _brew_outcome(self, brew: Move) -> str:
        before, after = self.position, self.position.after(brew)
        if after.is_over:
            return f" and ends the game: {outcome_for(after, before.mover)}."
        if brew.card in before.market and after.draws_due()[1] >= len(after.deck):
            return ": the final round follows!"
        return f": {card_worth(before, brew.card or 0)}."

    def _spots(self) -> list[Spot]:
        tracks = self.position.tracks if self.position.phase == "take" else ()
        return [Spot(t, p) for t, track in enumerate(tracks) for p in range(len(track))]

    def _choices(self) -> list[Target]:
        if self.picked:
            takes = (targets for targets in self.legal if self.picked in targets)
            return [target for targets in takes for target in targets if target != self.picked]
        market = self.position.market
        return sorted((targets[0] for targets in self.legal), key=lambda card: card not in market)

    def _pick(self, spot: Spot | None) -> None:
        has_partner = any(spot in targets and len(targets) == 2 for targets in self.legal)
        self.picked = spot if has_partner else None
        if spot and not has_partner and (spot,) not in self.legal:
            self.error = f"No other marble has the colour of {spot}."

    def _set_typed(self, text: str) -> None:
        self.typed, self.error, self.picked = text, "", None
        named = re.findall("[a-h][1-9]", text)[:2]
        spots = [spot for name in named for spot in Move.parse(name).spots if spot in self._spots()]
        if spots:
            self._pick(spots[0])
            self.cursor = spots[-1]
        elif (number := text.removeprefix("brew")).isdigit() and (int(number),) in self.legal:
            self.cursor = int(number)
        elif text and "end".startswith(text.partition(":")[0]) and ("end",) in self.legal:
            self.cursor = "end"

    def _parse(self, text: str) -> Move | None:
        text = f"brew{text}" if text.isdigit() else "end" if "end".startswith(text) else text
        try:
            move = Move.parse(text)
            if move != move.bare and not self._allows_draws:
                raise InputError("you cannot choose the draw in a game; type just end")
            self.position.with_draw(move)
        except InputError as error:
            self.picked = None
            reason = str(error).partition("cannot be played: ")[2] or str(error)
            self.error = as_sentence(reason)
            return None
        return move


def _distance(one: Spot, other: Spot) -> tuple[int, int]:
    return abs(one.track - other.track), abs(one.place - other.place)
