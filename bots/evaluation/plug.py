"""Where somebody's own evaluator is plugged into a search. `bots/search/plugged.py` serves it."""

from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.state import State

EVALUATE = 0  # value `position` now
COLLECT = 1  # only note it for the next batch
FLUSH = 2  # value all that was noted


class Plug(Struct):
    entry: int = field("i8")  # the address that does the task; 0 without such an evaluator
    task: int = field("i8")
    works_in_batches: int = field("i8")
    workspace: int = field("i8")  # the address of what the entry keeps
    position: State = field(State.dtype)
    values: list[float] = field("f8", 4)


@kernel
def flush(plug: Plug) -> None:
    """Have all that was collected evaluated, and stop collecting."""
    plug.task = FLUSH
    call_at(plug.entry, plug)
    plug.task = EVALUATE
