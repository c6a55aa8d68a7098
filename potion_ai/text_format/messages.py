"""The checks for a game by message, in which two people send each other the game as text."""

import dataclasses
from datetime import UTC, datetime

from potion_ai.errors import InputError
from potion_ai.records.app_tags import FRIEND, PERSON, AppTags
from potion_ai.records.public import public_record
from potion_ai.records.record import GameRecord


def is_invitation(record: GameRecord) -> bool:
    """Whether a game that is not yet saved asks its reader to move."""
    is_open = record.ending == "unfinished" and len(record.players) == 2
    return is_open and AppTags.read(record.tags).is_by_message


def as_received(invitation: GameRecord) -> GameRecord:
    """The game from the reader's side. The reader has the seat that is not the sender's."""
    sender = AppTags.read(invitation.tags).people
    own = 1 - sender[0] if sender in ([0], [1]) else invitation.positions()[-1].mover
    specs = [PERSON if seat == own else FRIEND for seat in range(2)]
    date = datetime.now(UTC).isoformat(timespec="seconds")
    tags = AppTags(date, specs, [own], None, AppTags.read(invitation.tags).aids, "")
    return dataclasses.replace(invitation, tags=tags.stored())


def check_reply(reply: GameRecord, saved: GameRecord) -> None:
    """Refuse a reply that changes the saved game, or that acts for the reader."""

    def refuse(reason: str) -> InputError:
        return InputError(f"this reply is refused, and your game stays as it was: {reason}")

    names = saved.players, public_record(saved).players
    if reply.start != saved.start or reply.players not in names:
        raise refuse("it changes the deal, the rules or the players")
    for number, (theirs, ours) in enumerate(zip(reply.moves, saved.moves, strict=False), 1):
        if theirs != ours:
            raise refuse(f"it changes move {number} from {ours} to {theirs}")
    own, known = AppTags.read(saved.tags).people, len(saved.moves)
    if reply.ending != "unfinished" and len(reply.moves) < known:
        raise refuse(f"it takes back move {known}")
    if saved.ending != "unfinished" and len(reply.moves) > known:
        raise refuse("the game is already over")
    for number, before in enumerate(reply.positions()[known:-1], known + 1):
        if before.mover in own:
            raise refuse(f"it plays move {number} for you")
    if reply.forfeit and not saved.forfeit and reply.forfeit.seat in own:
        raise refuse("it resigns for you")
