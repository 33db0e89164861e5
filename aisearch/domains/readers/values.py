"""What a cell means: a name, a heading or a number."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable
from typing import Any

from aisearch.domains.readers.files import FileError, fault, show

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_INTEGERS = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,19})\n)*+")
_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d[\d.,'’ ]*(?:e[-+]?\d+)?|inf|infinity|∞)", re.IGNORECASE)
_FRACTION = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)\d+\.\d+")  # its point can only be a decimal one
_NOT_PLAIN = re.compile(r"\n(?!\d{1,15}+(?:\.\d++)?+\n)(.*)(?=\n)")  # among a column's lines
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_EITHER_WAY = re.compile(r"\+?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: a fraction, or over a thousand?

About = Callable[[int], tuple[int | None, str]]  # the line of a column's cell, and what it holds


def tidy(text: str) -> str:
    """The text as it looks: accents composed, and no stray or invisible spaces."""
    if not text.isprintable() or "  " in text:
        text = " ".join(text.translate(_INVISIBLE).split())
    return unicodedata.normalize("NFC", text.strip())


def keyword(heading: str) -> str:
    """A heading without its case, accents, punctuation and unit.

    >>> keyword("Edge_Cost (km)"), keyword("Đến")
    ('edgecost', 'den')
    """
    plain = unicodedata.normalize("NFKD", re.split(r"[(\[]", heading)[0].casefold())
    return "".join(filter(str.isalnum, plain.replace("đ", "d")))


def node_names(names: Collection[str]) -> list[Hashable]:
    """The nodes that the names stand for: ints if all are plain integers, else the names."""
    return list(map(int, names) if _INTEGERS.fullmatch("\n".join([*names, ""])) else names)


def checked_names(names: Collection[str], line_of: Callable[[str], int]) -> list[Hashable]:
    """`node_names` for distinct typed names, unless one looks like a slip."""
    nodes = node_names(names)
    seen: dict[str, str] = {}
    for name in names if isinstance(nodes[0], str) else ():
        if not name:
            raise fault(line_of(name), "a name is missing. Fill it in, or delete the line.")
        if name[0] == "#":
            advice = "Rename it, or start a comment with '# '."
            raise fault(line_of(name), f"{show(name)} is not a name. {advice}")
        # Short names and codes such as "a" and "A", or "x1" and "X1", may differ by case alone.
        wordy = len(name) > 2 and name.replace(" ", "").isalpha()
        twin = seen.setdefault(name.casefold() if wordy else name.removesuffix(".0"), name)
        if twin != name:
            message = f"{show(name)} is spelt {show(twin)} on line {line_of(twin)}."
            raise fault(line_of(name), f"{message} Spell them alike, or rename one.")
    return nodes


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


class Numbers:
    """Reads the numbers of one table, which between them show what its decimal mark is.

    >>> Numbers(["58,5", "1,250"]).read("1,250", line=2, what="the cost")
    1.25
    """

    def __init__(self, texts: Collection[str], separator: str = "") -> None:
        column = "\n".join(["", *texts, ""])
        has_point = "." in column and any(map(_FRACTION.fullmatch, texts))
        self.decimal_marks = {"."} if has_point else set()
        self.group_marks: set[str] = set()
        self.unusual: dict[str, Any] = dict.fromkeys(_NOT_PLAIN.findall(column))
        for text in self.unusual:
            if _EITHER_WAY.fullmatch(text := text.lstrip("-−")):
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
            digits = self._plain(text.lstrip("-−+"), line, what).replace("∞", "inf")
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

    def is_decimal(self, mark: str) -> bool:
        return self.decimal_marks == {mark} and mark not in self.group_marks

    def _plain(self, text: str, line: int | None, what: str) -> str:
        if either := _EITHER_WAY.fullmatch(text):
            mark = either[1]
            if self.is_decimal(mark):
                return text.replace(mark, ".")
            if mark in self.group_marks and mark not in self.decimal_marks:
                return text.replace(mark, "")
            whole, fraction = text.replace(mark, ""), text.replace(mark, ".") + "0"
            advice = f"Write {whole} or {fraction}."
            raise fault(line, f"{what} is {text!r}, which can be read in two ways. {advice}")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        return text.replace(",", ".")


def read_column(texts: list[str], separator: str, about: About, costs: bool) -> list[float]:
    """The numbers in a column. Each text that Python alone would misread is worked out once."""
    numbers = Numbers(texts, separator)
    read, known = numbers.cost if costs else numbers.read, numbers.unusual
    if not numbers.is_decimal("."):
        known |= dict.fromkeys(filter(_EITHER_WAY.fullmatch, texts))
    for text in known:
        try:
            known[text] = read(text, None, "")
        except FileError:
            read(text, *about(texts.index(text)))  # fails again, and now says where
    return [known[t] if known and t in known else float(t) if "." in t else int(t) for t in texts]
