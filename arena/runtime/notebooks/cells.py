"""The cells of a notebook, or of the `.py` file that Colab or nbconvert made of it, and the Python in each."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from arena.botfiles.notebooks import HEADER, Cell, cells_of

_PROMPT = re.compile(r"(?m)^(?=# In\[[\d ]*\]:)")
_HAS_MAGIC = "# Commented out IPython magic"
_COMMENTED_CELL = re.compile(r"(.*\n(?:#.*\n)*?)(# %%\w.*\n(?:#.*\n)*)")
_COMMENTED_LINE = re.compile(r"(?m)^# (?=%[a-z]|[ \t]+%)")
_PARAGRAPH = re.compile(
    r"""#.*|("{3}|'{3})(?s:\\.|(?!\1).)*+\1|(["'])(?:\\.|(?!\2).)*+\2?|[,([{](?:\s|#.*+)*+|"""
    r"(?P<gap>\n\n++)(?=(?:#.*+\n++)*+(?![\s)\]}#]|(?:else|elif|except|finally)\b))"
)
"""Comments, strings and open lists are matched only so that a blank line in them ends nothing."""
_NO_CODE = re.compile(r'(?:\s|#.*+)*+(?:"""(?s:(?!""").)*+"""|(?:pip3?|conda) +install\b.*+)(?:\s|#.*+)*+')
"""Colab's form of a text cell, and a shell line that IPython takes without its `!`."""


class Code(NamedTuple):
    path: str
    cell: Cell
    on_one_line: bool = False  # in its file it is a string, as nbconvert writes a magic's code

    def statements(self) -> list[ast.stmt]:
        """With the line numbers of the whole file. Raises SyntaxError."""
        start, text = self.cell
        if _NO_CODE.fullmatch(text):
            return []
        if not self.on_one_line:
            with suppress(SyntaxError):  # most cells are plain Python, and need not pay for importing IPython
                return ast.parse("\n" * start + text, "<cell>").body
        try:
            tree = ast.parse(text if self.on_one_line and not re.search("[!%?]", text) else _python(text), "<cell>")
        except SyntaxError as error:
            error.filename = self.path
            error.lineno = error.end_lineno = start + (1 if self.on_one_line else error.lineno or 1)
            raise
        if self.on_one_line:
            for node in ast.walk(tree):
                vars(node).update(lineno=1, end_lineno=1, col_offset=0, end_col_offset=0)
        return ast.increment_lineno(tree, start).body


def cells_in(text: str) -> list[Cell]:
    if text.startswith(HEADER):
        return cells_of(text)
    cells, start = [], 0
    for part in _PROMPT.split(text) if _PROMPT.search(text) else _of_colab(text + "\n"):
        cells.append(Cell(start, part))
        start += part.count("\n")
    return cells


def _of_colab(text: str) -> Iterator[str]:
    """Colab turns magics into comments, below a line that says so. Only a blank line shows where a cell may end."""
    for part in re.split(f"(?m)^(?={_HAS_MAGIC})", text):
        rest = part
        if part.startswith(_HAS_MAGIC) and (whole := _COMMENTED_CELL.match(part)):
            yield whole[1] + re.sub(r"(?m)^# ?", "", whole[2])
            rest = part[whole.end() :]
        elif part.startswith(_HAS_MAGIC):
            code, text_cell, after = part.partition('\n\n"""')
            rest = _COMMENTED_LINE.sub("", code) + text_cell + after
        ends = [found.end() for found in _PARAGRAPH.finditer(rest) if found["gap"]]
        yield from (rest[begin:end] for begin, end in zip([0, *ends], [*ends, len(rest)], strict=True))


def _python(text: str) -> str:
    """IPython's own lines become calls of `get_ipython()`. This can be slow, so it is never done at intake."""
    from IPython.core.inputtransformer2 import TransformerManager

    blank = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops these lines
    return "\n" * blank + str(TransformerManager().transform_cell(text))  # type: ignore[no-untyped-call]
