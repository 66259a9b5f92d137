"""How much the server takes on at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from webapp.inference.interface import BusyError

# About a page. Someone typing is not turned away because long jobs have used up the characters.
SHORT_CHARACTERS = 3000


class Capacity:
    """Requests take threads, and their characters take memory, so both are counted."""

    def __init__(self, requests: int, characters: int) -> None:
        self._most_requests = requests
        self._most_characters = characters
        self._requests = self._characters = 0
        self._lock = threading.Lock()

    @contextmanager
    def place(self, characters: int) -> Iterator[None]:
        """A long request always fits when it is the only one."""
        size = characters if characters > SHORT_CHARACTERS else 0
        with self._lock:
            crowded = size and self._characters and self._characters + size > self._most_characters
            if crowded or self._requests >= self._most_requests:
                raise BusyError("the server is busy: try again in a moment")
            self._requests += 1
            self._characters += size
        try:
            yield
        finally:
            with self._lock:
                self._requests -= 1
                self._characters -= size
