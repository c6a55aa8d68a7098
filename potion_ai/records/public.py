"""A game as it may be published: without local paths, command lines or a bot's output."""

import dataclasses
import re

from potion_ai.records.names import public_name, public_names
from potion_ai.records.record import Forfeit, GameRecord

# In a traceback: a frame with its source lines, and then the line that names the exception.
_RAISED = re.compile(r'^  File ".*\n(?: .*\n)*(?:[\w<>]+\.)*(\w+)(?::|$)', re.MULTILINE)
_WITHOUT_FRAMES = re.compile(r"(?:\w+\.)*(\w*(?:Error|Exception|Exit))(?::|$)", re.MULTILINE)


def public_record(record: GameRecord) -> GameRecord:
    """Only an unfinished game of the app keeps its seed, which it needs in order to go on."""
    names = public_names(record.players)
    tags = {key: value for key, value in record.tags.items() if key != "folder"}
    if record.ending != "unfinished" or "specs" not in tags:
        tags.pop("seed", None)
    if isinstance(tags.get("specs"), list):
        tags["specs"] = [public_name(str(spec)) for spec in tags["specs"]]
    forfeit = record.forfeit and record.forfeit._replace(detail=exception_type(record.forfeit))
    players = [names[name] for name in record.players]
    return dataclasses.replace(record, players=players, tags=tags, forfeit=forfeit, said={})


def describe_forfeit(forfeit: Forfeit) -> str:
    """`timeout`, or `exception (KeyError)`."""
    return f"{forfeit.reason} ({name})" if (name := exception_type(forfeit)) else forfeit.reason


def exception_type(forfeit: Forfeit) -> str:
    """The class of the exception that cost a bot the game, or "" if there was none."""
    traceback = forfeit.detail.partition("\nLast output:\n")[0]
    *_, last = _WITHOUT_FRAMES.match(traceback), *_RAISED.finditer(traceback)
    return last[1] if last else ""
