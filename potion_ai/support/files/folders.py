"""Where the product finds its ready files and keeps a user's own."""

import os
from pathlib import Path

import platformdirs

_APP = "potion-ai"


def cache_folder() -> Path:
    """What can be made again, such as compiled kernels. `POTION_CACHE` moves it."""
    return Path(os.environ.get("POTION_CACHE") or platformdirs.user_cache_path(_APP))


def data_folder() -> Path:
    """A user's settings and saved games. `POTION_HOME` moves it."""
    return Path(os.environ.get("POTION_HOME") or platformdirs.user_data_path(_APP))


def seeds_folder() -> Path:
    """The ready files: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / "_seeds" if (package / "_seeds").is_dir() else package.parent / "seeds"


def find_file(name: str | os.PathLike[str], kind: str, beside: Path = Path()) -> Path:
    """The user's file `name`, looked for from `beside`, or else the ready one in `seeds/<kind>`.

    If there is neither, the user's path comes back, so that opening it names what was typed.
    """
    own = beside / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown ~user)
    if os.path.isfile(own):  # noqa: PTH113 (Path's raises for a name that is too long)
        return own
    typed = os.fspath(name).lower().removeprefix(f"seeds/{kind}/")
    ready = (seeds_folder() / kind).glob("*.*")
    return next((file for file in ready if typed in (file.name, file.stem)), own)
