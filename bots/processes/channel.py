"""Messages over the private socket between a worker and its parent."""

import pickle
import socket
import struct
import threading
from typing import Any

_LENGTH = struct.Struct("<Q")


class Channel:
    """One end. The parent's end never blocks, so a worker that stops halfway holds nobody up."""

    def __init__(self, end: socket.socket, *, blocking: bool) -> None:
        end.setblocking(blocking)
        self.socket = end
        self.is_closed = False
        self._incoming = bytearray()
        self._outgoing = bytearray()
        self._lock = threading.RLock()

    @property
    def has_unsent(self) -> bool:
        return bool(self._outgoing)

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self._lock:
            self._outgoing += _LENGTH.pack(len(data)) + data
            self.flush()

    def flush(self) -> None:
        try:
            while self._outgoing:
                del self._outgoing[: self.socket.send(self._outgoing)]
        except BlockingIOError:
            pass
        except OSError:
            self._outgoing.clear()  # the other end is gone, which reading will show

    def receive(self) -> list[Any]:
        """The whole messages that have come. A blocking end waits for one, or for the end."""
        messages: list[Any] = []
        while not self.is_closed and not (messages and self.socket.getblocking()):
            try:
                data = self.socket.recv(1 << 16)
            except BlockingIOError:
                break
            except OSError:
                data = b""
            self.is_closed = not data
            self._incoming += data
            messages += self._whole_messages()
        return messages

    def _whole_messages(self) -> list[Any]:
        messages = []
        while len(self._incoming) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._incoming)[0]
            if len(self._incoming) < end:
                break
            messages.append(pickle.loads(self._incoming[_LENGTH.size : end]))
            del self._incoming[:end]
        return messages
