"""What a cell means: a name, a heading or a number."""

import math
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable

from aisearch.domains.readers.files import FileError, fault, show

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,19}")
_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d[\d.,'’ ]*(?:e[-+]?\d+)?|inf|infinity|∞)", re.IGNORECASE)
_FRACTION = re.compile(r"\d+\.(?:\d\d?|\d{4,})")  # most numbers, read the quick way
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_EITHER_WAY = re.compile(r"\+?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: a fraction, or over a thousand?


def tidy(text: str) -> str:
    """The text as it looks: accents composed, and no stray or invisible spaces."""
    if not text.isascii() or "\x1a" in text:
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def keyword(heading: str) -> str:
    """A heading without its case, accents, punctuation and unit.

    >>> keyword("Edge_Cost (km)"), keyword("Đến")
    ('edgecost', 'den')
    """
    plain = unicodedata.normalize("NFKD", re.split(r"[(\[]", heading)[0].casefold())
    return "".join(filter(str.isalnum, plain.replace("đ", "d")))


def node_names(names: Collection[str]) -> list[Hashable]:
    """The nodes that the names stand for: ints if all are plain integers, else the names."""
    return list(map(int, names)) if all(map(_INTEGER.fullmatch, names)) else list(names)


def checked_names(first_lines: dict[str, int]) -> list[Hashable]:
    """`node_names` for typed names, given with their lines, unless one looks like a slip."""
    seen: dict[str, str] = {}
    for name, line in first_lines.items():
        if not name:
            raise fault(line, "a name is missing. Fill it in, or delete the line.")
        if name.startswith("#"):
            raise fault(
                line, f"{show(name)} is not a name. Rename it, or start a comment with '# '."
            )
        # Short names and codes such as "a" and "A", or "x1" and "X1", may differ by case alone.
        wordy = len(name) > 2 and name.replace(" ", "").isalpha()
        twin = seen.setdefault(name.casefold() if wordy else name.removesuffix(".0"), name)
        if twin != name:
            raise fault(
                line,
                f"{show(name)} is spelt {show(twin)} on line {first_lines[twin]}. "
                "Spell them alike, or rename one.",
            )
    return node_names(first_lines)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


class Numbers:
    """Reads the numbers of one table, which between them show what its decimal mark is.

    >>> Numbers(["58,5", "1,250"]).read("1,250", line=2, what="the cost")
    1.25
    """

    def __init__(self, texts: Iterable[str], separator: str = "") -> None:
        self.decimal_marks: set[str] = set()
        self.group_marks: set[str] = set()
        for text in texts:
            if "." in self.decimal_marks and _FRACTION.fullmatch(text):
                continue
            if text.isdigit() or _EITHER_WAY.fullmatch(text := text.lstrip("-−")):
                continue
            if grouped := _GROUPED.fullmatch(text):
                self.group_marks.add(grouped[1])
                self.decimal_marks.update(grouped[2] or "")
            elif is_number(text):
                self.decimal_marks.update(mark for mark in ".," if mark in text)
        # Spreadsheets write semicolons in the countries where 1.234 is over a thousand.
        if not self.decimal_marks and separator != ";":
            self.decimal_marks.add(".")

    def read(self, text: str, line: int | None, what: str) -> float:
        if not text:
            raise fault(line, f"{what} is missing. Fill it in.")
        if len(text) < 16 and text.isdecimal():
            return int(text)
        if _FRACTION.fullmatch(text):
            return float(text)
        try:
            if not is_number(text):
                raise ValueError
            digits = self._plain(text.lstrip("-−+"), line).replace("∞", "inf")
            size = int(digits) if len(digits) < 16 and digits.isdecimal() else float(digits)
        except FileError:
            raise
        except ValueError:
            message = f"{what} is {show(text)}. Write a plain number, such as 12 or 7.5."
            raise fault(line, message) from None
        return -size if size and text[0] in "-−" else size

    def cost(self, text: str, line: int | None, what: str = "the cost") -> float:
        value = self.read(text, line, what)
        if not 0 <= value < math.inf:
            raise fault(line, f"{what} is {show(text)}, but must be finite and not negative.")
        return value

    def _plain(self, text: str, line: int | None) -> str:
        if either := _EITHER_WAY.fullmatch(text):
            mark = either[1]
            if self.decimal_marks == {mark} and mark not in self.group_marks:
                return text.replace(mark, ".")
            if mark in self.group_marks and mark not in self.decimal_marks:
                return text.replace(mark, "")
            whole, fraction = text.replace(mark, ""), text.replace(mark, ".") + "0"
            raise fault(line, f"{text!r} can be read in two ways. Write {whole} or {fraction}.")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        return text.replace(",", ".")
