"""Waits on conditions."""

import time
from collections.abc import Callable

from .errors import WeirError

_FIRST_PAUSE = 0.002
_LONGEST_PAUSE = 0.2


def wait_until(condition: Callable[[], object], seconds: float, failure: str) -> None:
    deadline = time.monotonic() + seconds
    pause = _FIRST_PAUSE
    while not condition():
        if time.monotonic() > deadline:
            raise WeirError(failure)
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
