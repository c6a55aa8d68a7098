"""Which games are a person's own, and which of those count toward their rating."""

import numpy as np
from numpy.typing import NDArray

from bots.specs.levels import RATINGS
from potion_ai.records import GameIndex
from potion_ai.records.app_tags import AppTags
from potion_ai.support.display_text import listed
from potion_ai.text_format.transfer import IMPORTED

_AIDS = {
    "tutor": "the tutor is on",
    "hint": "a hint was given",
    "undo": "a move was undone",
    "lesson": "it is the lesson",
    "seed": "its seed was chosen",
    "position": "it starts from a chosen position",
}


def is_imported(index: GameIndex) -> NDArray[np.bool_]:
    """A mask of the imported games. They are other people's, even if a player has the user's name.

    The user's own game is not among them, because an import merges it into its original.
    """
    files, first_rows = np.unique(index.rows["file"], return_index=True)
    imported = [index.file_of(row).name.startswith(IMPORTED) for row in first_rows.tolist()]
    return np.isin(index.rows["file"], files[np.array(imported, dtype=bool)])


def why_unrated(tags: AppTags) -> str:
    """Empty for a game that counts."""
    if tags.aids:
        return listed(_AIDS.get(aid, "it had an aid") for aid in dict.fromkeys(tags.aids))
    rivals = [spec for spec in tags.specs if spec not in RATINGS]
    return "" if len(rivals) == 1 else "only games of one person against built-in levels count"
