"""How a long task says how far it has come."""

import warnings


class Reporter:
    """Hears how a run is going. This one shows no progress."""

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)

    def begin(self, task: str, total: int) -> None: ...

    def advance(self, steps: int) -> None: ...
