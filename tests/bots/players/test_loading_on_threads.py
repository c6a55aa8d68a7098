import threading

from numba.core import compiler_lock

from bots.players.greedy import greedy_entry


def test_an_address_is_not_looked_up_while_another_thread_loads_code():
    """The lookup would link half of that code, and LLVM would abort the process."""
    greedy_entry.address()
    looking = threading.Thread(target=greedy_entry.address)
    with compiler_lock.global_compiler_lock:
        looking.start()
        looking.join(0.05)
        assert looking.is_alive()
    looking.join()
