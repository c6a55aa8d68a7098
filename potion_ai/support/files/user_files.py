"""Reading and validating files that people write, whichever editor saved them."""

import codecs
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from potion_ai.errors import InputError, quote, unknown
from potion_ai.support.files.toml_text import parse_toml
from potion_ai.support.typed_input import normalize_input

if TYPE_CHECKING:
    from pydantic import BaseModel

MAX_BYTES = 1 << 20

_CODE_BLOCK = re.compile(r"(\s*+)`{3,}+[\w ]*+(\n(?:.*\n)?) *+`{3,}+\s*+", re.DOTALL)

Model = TypeVar("Model", bound="BaseModel")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """The text of a UTF-8 or UTF-16 file, without a BOM and with Unix line ends.

    If the whole file is one Markdown code block, as copied from a chat, its fences become blank
    lines.
    """
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{path}: cannot be read: {reason.lower()}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save it as UTF-8") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return block[1] + block[2] if (block := _CODE_BLOCK.fullmatch(text)) else text


def normalize_key(key: str) -> str:
    """Spell a key in the standard way: `Hand-Size` becomes `hand_size`."""
    return normalize_input(key).strip().lower().replace("-", "_").replace(" ", "_")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables, with every key normalized."""
    text = read_text(path)
    try:
        tables: dict[str, Any] = _with_normalized_keys(parse_toml(text))
    except RecursionError:
        raise InputError(f"{path}: tables or lists are nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return tables


def validate(model: type[Model], data: object, source: object) -> Model:
    """Check `data` against a pydantic model; an error names `source` and the key."""
    from pydantic import ValidationError  # slow to import, and reading rules does not need it

    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better message.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    path = problem["loc"]
    if problem["type"] == "extra_forbidden":
        path, message = path[:-1], unknown("key", str(path[-1]), _keys_at(model, path[:-1]))
    elif problem["type"] == "missing":
        path, message = path[:-1], f"the key {quote(path[-1])} is missing"
    elif problem["type"] == "value_error":
        message = problem["msg"].removeprefix("Value error, ")
    else:
        expected = "should be a table" if problem["type"] == "model_type" else problem["msg"]
        message = f"{expected.removeprefix('Input ')}, not {quote(problem['input'])}"
    where = "".join(f" #{part + 1}" if isinstance(part, int) else f", {part}" for part in path)
    raise InputError(f"{source}{where}: {message}")


def _with_normalized_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_normalized_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    table: dict[str, Any] = {}
    for key, item in value.items():
        if normalize_key(key) in table:
            raise ValueError(f"the key {quote(key)} is given twice")
        table[normalize_key(key)] = _with_normalized_keys(item)
    return table


def _keys_at(model: Any, path: tuple[int | str, ...]) -> list[str]:
    for part in path:
        if part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> Any:
    if hasattr(annotation, "model_fields"):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
