"""The champion's weights file: a NumPy archive with a network for each number of players.

NumPy and the network are imported inside functions, so that parsing a bot's spec loads neither
NumPy nor Numba.
"""

import functools
import hashlib
import io
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from potion_ai.errors import InputError
from potion_ai.support.files.replacing import replacing

if TYPE_CHECKING:
    from bots.evaluation.network import Network

SHIPPED = Path(__file__).parents[1] / "champion.npz"
FORMAT = 3
MAX_BYTES = 8 << 20
LAYERS = (
    "weights0",
    "bias0",
    "pooling",
    "weights1",
    "bias1",
    "weights2",
    "bias2",
    "weights3",
    "bias3",
    "context",
)

# For each earlier format: the inputs per colour and the sparse inputs, each as (for the whole
# table, for each seat); and the units of the first two layers.
_EARLIER_GROUPS = {1: ((10, 5), (86, 57))}
_EARLIER_UNITS = {1: (32, 64)}

Layers = Mapping[str, Any]


class WeightsError(InputError):
    """A file does not hold usable weights for the champion."""


class Weights:
    """Networks by the number of players."""

    def __init__(self, layers: Mapping[int, Layers], path: Path | None = None) -> None:
        self.layers, self.path = dict(layers), path
        self._networks: dict[int, Network] = {}

    def layers_for(self, players: int) -> Layers:
        """The layers to start training from: this file's, or else the shipped ones."""
        return self.layers.get(players) or load_weights(SHIPPED).layers[players]

    def network(self, players: int) -> "Network":
        from bots.evaluation.network import quantize

        if players not in self.layers:
            raise WeightsError(
                f"{self.path}: these weights are for {' or '.join(map(str, self.layers))} players, "
                f"not {players}. `potion train --rule players={players}` with this file as --out "
                "adds a network for that many"
            )
        if players not in self._networks:
            self._networks[players] = quantize(self.layers[players], players)
        return self._networks[players]

    def save(self, path: Path) -> None:
        arrays = {
            f"{name}_{players}": layers[name]
            for players, layers in self.layers.items()
            for name in LAYERS
        }
        write_arrays(path, arrays | {"format": FORMAT})


def write_arrays(path: Path, arrays: Mapping[str, Any], *, compress: bool = True) -> None:
    """Write a NumPy archive atomically."""
    import numpy as np

    with replacing(path, sync=True) as file:
        save = np.savez_compressed if compress else np.savez
        save(file, allow_pickle=False, **arrays)


def weights_digest(path: Path) -> str:
    """A hash of the file's contents."""
    return hashlib.sha256(_read(path)).hexdigest()[:16]


def load_weights(path: Path) -> Weights:
    try:
        stamp = path.stat()
    except (OSError, ValueError):
        return _parse(path, None)
    return _parse(path, (stamp.st_mtime_ns, stamp.st_size))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise WeightsError(f"{path}: the weights cannot be read: {reason.lower()}") from None
    if len(data) > MAX_BYTES:
        raise WeightsError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes for weights")
    return data


@functools.lru_cache(maxsize=8)
def _parse(path: Path, stamp: object) -> Weights:
    import numpy as np

    data = _read(path)
    invalid = WeightsError(f"{path}: not a file of weights from `potion train`, or damaged")
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_BYTES:
                raise invalid
            version = int(archive["format"])
            sizes = [players for players in (2, 3, 4) if f"bias1_{players}" in archive]
            shapes = shapes_in(min(version, FORMAT))
            layers = {n: {name: archive[f"{name}_{n}"] for name in shapes} for n in sizes}
    except Exception:  # NumPy, zipfile and zlib each have errors of their own for a bad archive
        raise invalid from None
    if version > FORMAT:
        raise WeightsError(f"{path}: format {version} needs a newer release of Potion AI")
    arrays = [(name, array) for network in layers.values() for name, array in network.items()]
    if not arrays or not all(
        array.shape == shapes[name] and array.dtype == np.float32 and (np.abs(array) < 1e4).all()
        for name, array in arrays
    ):
        raise invalid
    if version < FORMAT:
        return Weights({players: widened(old, version) for players, old in layers.items()}, path)
    return Weights(layers, path)


def shapes_in(version: int) -> dict[str, tuple[int, ...]]:
    """The arrays that a network has in one format, in the order of `LAYERS`."""
    from bots.evaluation.network import SHAPES
    from potion_ai.engine.state import MAX_SEATS

    shapes = {name: SHAPES[name] for name in LAYERS}
    if version < FORMAT:
        per_colour, wide = _EARLIER_UNITS[version]
        colour_inputs, inputs = (once + MAX_SEATS * each for once, each in _EARLIER_GROUPS[version])
        shapes |= {
            "weights0": (colour_inputs, per_colour),
            "bias0": (per_colour,),
            "pooling": (per_colour, wide),
            "weights1": (inputs, wide),
            "bias1": (wide,),
            "weights2": (wide, shapes["weights2"][1]),
        }
        del shapes["context"]
    return shapes


def widened(old: Layers, version: int) -> Layers:
    """Convert a network of an earlier format by padding it with zeros, which keeps its values."""
    import numpy as np

    from bots.evaluation.inputs import GROUPS
    from bots.evaluation.network import SHAPES

    new = {name: np.zeros(SHAPES[name], np.float32) for name in LAYERS}
    for name, array in old.items():
        rows = list(range(len(array)))
        if name in GROUPS:
            once, each = GROUPS[name]
            old_once, old_each = _EARLIER_GROUPS[version][name != "weights0"]
            seats = range((len(rows) - old_once) // old_each)
            rows[old_once:] = (once + each * n + row for n in seats for row in range(old_each))
        new[name][np.ix_(rows, *map(range, array.shape[1:]))] = array
    return new
