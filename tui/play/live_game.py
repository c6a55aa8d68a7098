"""A game with its players, saved at every move."""

import contextlib
import secrets
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from potion_ai import Game, InputError, Move, Position, Rules
from potion_ai.internal import play_as_drawn
from potion_ai.records import Forfeit, GameIndex, GameRecord, save_game
from potion_ai.records.app_tags import FRIEND, PERSON, AppTags
from potion_ai.records.places import own_file_name
from potion_ai.support.files.folders import cache_folder
from potion_ai.support.seeds import derive_seed
from tournaments.practice.own_games import indexes_of
from tournaments.practice.rating import why_unrated
from tui.common.settings import games_folder
from tui.play.players import MOVE_TIMEOUT, Player, is_built_in, names_files


class LiveGame:
    """A game in progress. `aids` lists what makes it unrated, such as a hint or an undo.

    In a game by message, the seed makes only the draws of this side's turns, and is never saved.
    """

    def __init__(self, game: Game, players: Sequence[Player], aids: Iterable[str] = ()) -> None:
        if len(players) != game.rules.players:
            raise InputError(f"{len(players)} players cannot fill {game.rules.players} seats")
        self.game = game
        self.players = list(players)
        self.aids = set(aids)
        self.folder = Path.cwd()  # external bots' paths are relative to this folder
        self.move_timeout = MOVE_TIMEOUT
        self.forfeit: Forfeit | None = None
        self.has_tutor = "tutor" in self.aids
        self.match: list[str] | None = None  # the ids of its earlier games; [] begins a match
        self.earlier: list[GameRecord] = []  # those of them that still exist
        self._times: list[float] = []
        self._past_positions: list[Position] = []
        self._lock: FileLock | None = None
        self._take_new_id()

    def _take_new_id(self) -> None:
        self.id = secrets.token_hex(8)
        self.path = games_folder() / own_file_name(self.id)
        self._date = datetime.now(UTC).isoformat(timespec="seconds")
        self._saved: GameRecord | None = None  # as this window last read or wrote it

    @classmethod
    def begin(
        cls, players: Sequence[Player], start: Rules | Position, seed: int | None = None
    ) -> "LiveGame":
        """A new deal under some rules, or a game from a position."""
        if isinstance(start, Rules):
            live = cls(Game(start, seed), players, [] if seed is None else ["seed"])
        elif start.is_over:
            raise InputError("the game is over in that position")
        else:
            live = cls(Game(seed=seed, start=start), players, ["position"])
        if live.is_by_message and sorted(player.spec for player in players) != [FRIEND, PERSON]:
            raise InputError("a game by message has two seats: a person and a friend")
        if live.is_by_message and seed is not None:
            raise InputError("a game by message has no seed, so that nobody can know the draws")
        return live

    @classmethod
    def resume(cls, record: GameRecord, path: Path) -> "LiveGame":
        """Rebuild a saved game by replaying its moves. No bot is run."""
        tags = AppTags.read(record.tags)
        if (tags.seed is None and not tags.is_by_message) or len(tags.specs) != len(record.players):
            raise InputError(f"{path}: this game cannot continue without its seed and players")
        players = list(map(Player, record.players, tags.specs))
        live = cls(
            Game(seed=None if tags.is_by_message else tags.seed, start=record.start),
            players,
            tags.aids,
        )
        live.id, live.path, live._date, live._saved = record.id, path, tags.date, record
        live.folder, live.forfeit = Path(tags.folder), record.forfeit
        if tags.is_by_message:
            for move in record.moves:
                play_as_drawn(live.game, move)
            live._times = list(record.times)
            return live
        for move, seconds in zip(record.moves, record.times, strict=True):
            if live.play(move.bare, seconds) != move:
                raise InputError(f"{path}: the draws of this game do not follow from its seed")
        if tags.match is not None:
            live.match, live.earlier = list(tags.match), _find_games(tags.match, record.players)
        return live

    @classmethod
    def load(cls, path: Path, game_id: str) -> "LiveGame":
        """Read a game from its file and resume it, or begin the next game of its match."""
        record = _read(path, game_id)
        tags = AppTags.read(record.tags)
        if record.ending == "unfinished" or tags.is_by_message:
            return cls.resume(record, path)
        if not tags.has_next_game:
            raise InputError("this game has already been finished")
        return cls.resume(record, path).rematch()

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.is_person]

    @property
    def external_bots(self) -> list[str]:
        """The specs of the bots that are not built in."""
        specs = (player.spec for player in self.players if player.spec not in (PERSON, FRIEND))
        return [spec for spec in specs if not is_built_in(spec, self.folder)]

    @property
    def is_by_message(self) -> bool:
        return any(player.spec == FRIEND for player in self.players)

    @property
    def awaits_friend(self) -> bool:
        return not self.is_over and self.players[self.position.mover].spec == FRIEND

    @property
    def has_next_game(self) -> bool:
        return self._tags().has_next_game

    @property
    def is_over(self) -> bool:
        return self.position.is_over or self.forfeit is not None

    @property
    def can_undo(self) -> bool:
        """A move by message, a forfeit, and a result that counts for something are final."""
        counts = self.match is not None or not why_unrated(self._tags())
        if self.is_by_message or self.forfeit or (self.is_over and counts):
            return False
        return any(map(self._is_decision, self._past_positions))

    def bot_seed(self) -> int:
        """The bot's seed for the next move. It is a hash, so that it does not reveal the deal."""
        return derive_seed(self.game.seed, "bot", len(self._past_positions))

    def play(self, move: Move, seconds: float) -> Move:
        before = self.position
        played = self.game.play(move)
        self._past_positions.append(before)
        self._times.append(seconds)
        return played

    def undo(self) -> None:
        """Go back to the last real choice that a person had."""
        self.aids.add("undo")
        while self._past_positions:
            self.game.undo()
            self._times.pop()
            if self._is_decision(self._past_positions.pop()):
                return

    def rematch(self) -> "LiveGame":
        """Rotate the seats. Keep a seed or position that the user chose. A match goes on."""
        start = self.game.start if "position" in self.aids else self.game.rules
        seed = self.game.seed if "seed" in self.aids else None
        if "lesson" in self.aids:
            start, seed = self.game.rules.replace(hand_size=None), None
        again = LiveGame.begin(self.players[1:] + self.players[:1], start, seed)
        again.match = None if self.match is None else []
        if self.has_next_game:
            again.match = [*(self.match or ()), self.id]
            again.earlier = [*self.earlier, self.record()]
        again.folder, again.move_timeout = self.folder, self.move_timeout
        return again

    def record(self) -> GameRecord:
        forfeit = self.forfeit
        resigned = forfeit.seat if forfeit and forfeit.reason == "resigned" else None
        return GameRecord.of(
            self.game,
            self.names,
            times=self._times,
            id=self.id,
            tags=self._tags().stored(),
            forfeit=forfeit if resigned is None else None,
            resigned=resigned,
        )

    def save(self) -> None:
        """Save the game, once it has a move or a forfeit. A game by message is saved at once.

        If saving would overwrite something that must be kept, the game gets a new id and file.
        """
        if self._saved and self.path.exists() and not self._may_replace(self._saved):
            self.release()
            self._take_new_id()
            self.claim()
        if self._past_positions or self.forfeit or self._saved or self.is_by_message:
            save_game(self.path, record := self.record())
            self._saved = record

    def claim(self) -> None:
        """Lock the game, so that two windows cannot play it and overwrite each other's moves."""
        # Two friends with different data folders have the same game, and may share a cache.
        name = derive_seed(str(games_folder().resolve()), self.id)
        self._lock = FileLock(cache_folder() / "playing" / f"{name:x}.lock")
        with contextlib.suppress(OSError):
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise InputError("this game is being played in another window") from None
        if self._saved and _progress(_read(self.path, self.id)) != _progress(self._saved):
            self.release()
            raise InputError("this game has changed in another window: open it again")

    def release(self) -> None:
        if self._lock and self._lock.is_locked:
            with contextlib.suppress(OSError):
                Path(self._lock.lock_file).unlink()
            self._lock.release()

    def _tags(self) -> AppTags:
        specs = [player.spec for player in self.players]
        folder = str(self.folder) if any(map(names_files, specs)) else ""
        seed, aids = self.game.seed, list(self.aids)
        return AppTags(self._date, specs, self.people, seed, aids, folder, self.match)

    def _may_replace(self, expected: GameRecord) -> bool:
        """False if the file has a result, another window's moves, or notes on undone moves."""
        try:
            stored = _read(self.path, self.id)
        except InputError:  # the file is damaged, or holds something else now
            return False
        if stored.ending != "unfinished" or _progress(stored) != _progress(expected):
            return False
        last_annotated = max((item.place.played for item in stored.annotations), default=0)
        return stored.moves[:last_annotated] == list(self.game.moves[:last_annotated])

    def _is_decision(self, position: Position) -> bool:
        return self.players[position.mover].is_person and not has_nothing_to_brew(position)


def _read(path: Path, game_id: str) -> GameRecord:
    index = GameIndex(path)
    return index.load(index.find(game_id))


def _find_games(ids: Sequence[str], names: Sequence[str]) -> list[GameRecord]:
    """The saved or deleted games with these ids and these players."""
    found: dict[str, GameRecord] = {}
    for index in indexes_of(games_folder()) if ids else ():
        rows = (row for row, id in enumerate(index.rows["id"]) if f"{id:016x}" in ids)
        found |= {game.id: game for game in index.games(rows, lambda fault: None)}
    return [game for game in found.values() if sorted(game.players) == sorted(names)]


def _progress(record: GameRecord) -> tuple[list[Move], str]:
    return record.moves, record.ending


def has_nothing_to_brew(position: Position) -> bool:
    return [move.kind for move in position.legal_moves()] == ["end"]
