"""What a cell means: a name, a heading or a number."""

import math
import re
import unicodedata
from collections.abc import Hashable, Iterable
from functools import lru_cache

from aisearch.domains.readers.files import fault
from aisearch.support.wording import brief

OR_NOTE = ", or start the line with '# ' if it is a title or a note."
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,19}")
# For each decimal mark, the numbers that are written with it.
NOTATIONS = {
    mark: re.compile(
        rf"[-+−]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[-+]?\d+)?|inf|infinity|∞)",
        re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}
# In a row whose cells are joined by tabs.
TITLE = re.compile(
    r"^(?i:week|homework|hw|lab|exercise|problem|question|task|assignment|lecture|lesson|chapter"
    r"|part|example|test|figure|table|page|graph|map|version|tuần|bài|bài tập)"
    r"\W{1,3}\d[\d.]*+(?!\W+\d|.*\t)|^[A-Z]{2,4} ?\d{3}:? [^\W\d]"  # "Week 3", "CS 188 roads"
    r"|^[^\W\d]\S\S(?:[^\t]*\t)?[^\t]*\b(?<!\d[.,])(?:20[1-3]\d|\d+/\d+/\d\d)\b(?![.,]\d)"  # a date
    r"|^[^\t]*\w:(?:\t| +[^\d\s])"  # "Drawn by: Lan"
    r"|^[^\t]*\t[a-z]+ [^\t]*$"  # "Roads, in km"
    r"|^[A-Z](?:[^\t]*? (?!inf|nan)[a-z]{2}){3}|\b[Ff]rom \S+ to \S"  # a sentence
)


def sounds_like_title(text: str) -> bool:
    return TITLE.search(text[:200]) is not None


def tidy(text: str) -> str:
    """The text as it looks: accents composed, and no stray or invisible spaces."""
    if not text.isprintable():
        text = text.translate(INVISIBLE)
    return unicodedata.normalize("NFC", " ".join(text.split()))


@lru_cache(maxsize=1024)
def keyword(heading: str) -> str:
    """A heading without its case, accents, punctuation and unit.

    >>> keyword("Edge_Cost (km)"), keyword("Đến")
    ('edgecost', 'den')
    """
    plain = unicodedata.normalize("NFKD", re.split(r"[(\[]", heading)[0].casefold())
    return "".join(filter(str.isalnum, plain.replace("đ", "d")))


def node_names(names: Iterable[str]) -> dict[str, Hashable]:
    """The node that each name stands for: an int if all are plain integers, or else itself."""
    nodes: dict[str, Hashable] = {name: name for name in names}
    return {name: int(name) for name in nodes} if all(map(INTEGER.fullmatch, nodes)) else nodes


def checked_names(typed: Iterable[tuple[str, int]]) -> dict[str, Hashable]:
    """`node_names` for names that were typed on these lines, unless one looks like a slip."""
    lines: dict[str, int] = {}
    seen: dict[str, str] = {}
    for name, line in typed:
        if name in lines:
            continue
        lines[name] = line
        if name[:1] in "#":
            raise fault(line, f"a name is {brief(name) if name else 'missing'}. Write one{OR_NOTE}")
        stem = name.removesuffix(".0").rstrip(".,;:")
        # Short names and codes such as "a" and "A", or "x1" and "X1", may differ by case alone.
        wordy = len(stem) > 2 and stem.replace(" ", "").isalpha()
        if (twin := seen.setdefault(stem.casefold() if wordy else stem, name)) != name:
            message = f"{brief(name)} is spelt {brief(twin)} on line {lines[twin]}."
            raise fault(line, f"{message} Spell them alike, or rename one.")
    return node_names(lines)


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(_marks(text))


class Numbers:
    """Reads the numbers of one table, which between them show what its decimal mark is.

    >>> Numbers(["58,5", "1,250"]).read("1,250", line=2, what="the cost")
    1.25
    """

    def __init__(self, texts: Iterable[str] = (), separator: str = "") -> None:
        fits = (_marks(text) for text in set(texts) if not text.isdecimal())
        self.marks = {marks for marks in fits if len(marks) == 1}
        # Spreadsheets write semicolons in the countries where 1.234 is over a thousand.
        self.takes_point = not self.marks and separator != ";"

    def read(self, text: str, line: int | None, what: str) -> float:
        if len(text) < 16 and text.isdecimal():
            return int(text)
        if not (marks := _marks(text)):
            advice = "Write a plain number, such as 12 or 7.5" + (OR_NOTE if line else ".")
            raise fault(line, f"{what} is {brief(text) if text else 'missing'}. {advice}")
        if len(marks) == 2 and ("," in text or "." in text):
            if len(self.marks) == 1:
                (marks,) = self.marks
            elif "," in text or not self.takes_point:
                ways = f"{re.sub('[.,]', '', text)} or {text.replace(',', '.')}0"
                raise fault(line, f"{what} is {text!r}, which has two readings. Write {ways}.")
        digits = re.sub(rf"[^-+\w{marks[0]}]", "", text.replace("−", "-").replace("∞", "inf"))
        whole = len(digits) < 16 and digits.lstrip("+-").isdecimal()
        return int(digits) if whole else float(digits.replace(",", ".")) + 0.0  # no -0.0

    def cost(self, text: str, line: int | None, what: str = "the cost") -> float:
        value = self.read(text, line, what)
        if not 0 <= value < math.inf:
            raise fault(line, f"{what} is {brief(text)}, but must be finite and not negative.")
        return value


@lru_cache(maxsize=1 << 16)
def _marks(text: str) -> str:
    """The decimal marks under which this is a number."""
    return "".join(mark for mark, notation in NOTATIONS.items() if notation.fullmatch(text))
