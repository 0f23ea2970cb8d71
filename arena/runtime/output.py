"""What a bot prints, kept up to a cap."""

MAX_OUTPUT = 65_536  # bytes kept for each seat in each match


class Output:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._cut = 0

    def add(self, data: bytes) -> None:
        room = MAX_OUTPUT - len(self._kept)
        self._kept += data[:room]
        self._cut += max(0, len(data) - room)

    def text(self) -> str:
        note = f"\n[{self._cut:,} more bytes were not kept]\n" if self._cut else ""
        return self._kept.decode(errors="replace") + note
