"""Games on disk. docs/reference/formats.md describes the format."""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from potion_ai.records.codec import encode_game
    from potion_ai.records.index import GameIndex
    from potion_ai.records.reading import DamageWarning, load_game, read_games
    from potion_ai.records.record import ENDINGS, Annotation, Forfeit, GameRecord, Place
    from potion_ai.records.writing import RecordWriter, save_game
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "codec": "encode_game",
            "index": "GameIndex",
            "reading": "DamageWarning load_game read_games",
            "record": "ENDINGS Annotation Forfeit GameRecord Place",
            "writing": "RecordWriter save_game",
        },
    )

__all__ = [
    "ENDINGS",
    "Annotation",
    "DamageWarning",
    "Forfeit",
    "GameIndex",
    "GameRecord",
    "Place",
    "RecordWriter",
    "encode_game",
    "load_game",
    "read_games",
    "save_game",
]
