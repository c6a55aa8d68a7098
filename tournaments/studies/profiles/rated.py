"""Which of a person's games count toward their rating."""

from bots.levels import RATINGS
from potion_ai.records.app_tags import AppTags
from potion_ai.text import listed

_AIDS = {
    "tutor": "the tutor is on",
    "hint": "a hint was given",
    "undo": "a move was undone",
    "lesson": "it is the lesson",
    "seed": "its seed was chosen",
    "position": "it starts from a chosen position",
}


def why_unrated(tags: AppTags) -> str:
    """Empty for a game that counts."""
    if tags.aids:
        return listed(_AIDS.get(aid, "it had an aid") for aid in dict.fromkeys(tags.aids))
    rivals = [spec for spec in tags.specs if spec not in RATINGS]
    return "" if len(rivals) == 1 else "only one person against the app's levels is"
