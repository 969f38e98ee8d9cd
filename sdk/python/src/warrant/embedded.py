"""A state folder, opened in this process through warrant's C API."""

import ctypes
import functools
import json
import os
import threading
from ctypes import POINTER, byref, c_char_p, c_void_p
from pathlib import Path
from typing import Any

from .errors import InvalidInput, NotFound, Unavailable
from .transport import Reply

LIBRARY = Path(__file__).with_name("libwarrant-embedded.so")
OPEN_ERRORS = {1: InvalidInput, 5: NotFound}  # by enum wr_status


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(LIBRARY))
    except OSError as error:
        raise Unavailable(
            f"embedded mode needs the wheel that `make sdk` builds: {error}"
        ) from None
    library.wr_open_database.argtypes = [POINTER(c_void_p), c_char_p, c_char_p, c_char_p]
    library.wr_call.argtypes = [POINTER(c_void_p), c_void_p, c_char_p, c_char_p, c_char_p]
    library.wr_free.argtypes = library.wr_close.argtypes = [c_void_p]
    library.wr_free.restype = library.wr_close.restype = None
    library.wr_error_message.restype = c_char_p
    return library


class Embedded:
    """Threads may share it: ctypes releases the interpreter's lock during a call."""

    def __init__(self, state: str | os.PathLike[str], tenant: str, database: str | None) -> None:
        self._library, self._handle, self._process = _library(), c_void_p(), os.getpid()
        self._lock, self._running, self._closed = threading.Lock(), 0, False
        folder = os.fsencode(os.path.abspath(state))
        if b"\0" in folder or "\0" in tenant + (database or ""):
            raise InvalidInput("a folder, tenant or database may not hold the character U+0000")
        url = database.encode() if database else None
        status = self._library.wr_open_database(byref(self._handle), folder, url, tenant.encode())
        if status != 0:
            message = self._library.wr_error_message().decode(errors="replace")
            raise OPEN_ERRORS.get(status, Unavailable)(message)

    def send(self, operation: str, request: dict[str, Any], key: str | None) -> Reply:
        if os.getpid() != self._process:
            raise InvalidInput("an embedded client does not survive fork(); open it afterwards")
        text = json.dumps(request, ensure_ascii=False, separators=(",", ":")).encode()
        answer = c_void_p()
        try:
            with self._lock:
                self._running += 1
                if self._closed:
                    raise InvalidInput("the client is closed")
            status = self._library.wr_call(
                byref(answer), self._handle, operation.encode(), text, key and key.encode()
            )
            if not answer:
                raise Unavailable("out of memory")
            return Reply(status == 0, ctypes.string_at(answer))
        finally:
            self._library.wr_free(answer)
            with self._lock:
                self._running -= 1
                self._release()

    def _release(self) -> None:
        """wr_close() may not overlap a call, so the last call to end does it."""
        if self._closed and self._running == 0:
            handle, self._handle = self._handle, c_void_p()
            self._library.wr_close(handle)

    def close(self) -> None:
        if os.getpid() == self._process:
            with self._lock:
                self._closed = True
                self._release()
