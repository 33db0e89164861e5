"""What a student reads: a check's report, the hints, and the score of a lesson."""

import re
from dataclasses import dataclass, field
from typing import Any

from aisearch.exercises.mistake import UNATTEMPTED, Instance, Mistake
from aisearch.exercises.registry import Exercise
from aisearch.support.wording import PLAIN_SIGNS, counted, html_table, number_text
from aisearch.views.draw.palette import LINE
from aisearch.views.markup import Picture, plain, printable

_PLAIN_SIGNS = PLAIN_SIGNS | str.maketrans({"○": "-", "◐": "~", "−": "-"})


class _Printable:
    """`print` keeps to the signs that every console has."""

    def __str__(self) -> str:
        return repr(self).translate(_PLAIN_SIGNS)


@dataclass(repr=False)
class Report(_Printable):
    """The verdict on one answer. It is true if the answer passed."""

    name: str
    passed: bool
    score: float  # from 0 to 1
    points: float  # the most that the exercise can earn
    attempted: bool
    mistake: str | None
    text: str
    html: str = field(compare=False)  # each drawing has ids of its own
    judge_line: str = ""  # where a teacher's judge stumbled over the answer
    # These are no fields, so that a report stays plain data.
    _instance, _words, _picture = Instance(""), Picture(""), Picture("")

    def side_by_side(self) -> Any:
        """Your search beside the right one, step by step, on the instance where it failed."""
        if self._instance.side_by_side is None:
            raise ValueError(f"There is no failed search to watch. {self.text.splitlines()[0]}")
        return self._instance.side_by_side()

    @property
    def earned(self) -> float:
        return self.score * self.points

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return Picture(self.html)._repr_html_()

    def _ipython_display_(self) -> None:
        """A drawing is an output of its own, because exports lose one that is inside HTML."""
        if not self._picture.html:
            raise NotImplementedError  # IPython's sign to use `_repr_html_`
        from IPython.display import display

        display({"text/html": self._words._repr_html_(), "text/plain": self.text}, raw=True)
        display(self._picture)


def write_report(exercise: Exercise, mistake: Mistake | None, draw: bool) -> Report:
    """The report on an answer that made this mistake, or none."""
    name, points = exercise.name, exercise.points
    if mistake is None and exercise.form_only:
        text = f"○ {exercise.title}: it has the right form, and is marked after you hand it in."
        return Report(name, False, 0.0, points, True, None, text, _card("dropped", _prose(text)))
    if mistake is None:
        text = f"✓ {exercise.title}: passed. {_out_of(points, points)}."
        return Report(name, True, 1.0, points, True, None, text, _card("good", _prose(text)))
    if mistake.name == UNATTEMPTED:
        text = f"○ {exercise.title}: not attempted yet. Write your answer and run both cells."
        return Report(name, False, 0.0, points, False, None, text, _card("dropped", _prose(text)))
    sign, verdict = ("◐", "partly there") if mistake.score else ("✗", "not yet")
    headline = f"{sign} {exercise.title}: {verdict}. {_out_of(mistake.score * points, points)}."
    instance = mistake.instance or Instance("")
    watch = f'check("{name}", {exercise.variable}).side_by_side()'
    facts = {
        "Tried on": instance.text,
        "Expected": mistake.expected,
        "Got": mistake.got,
        "Your code": "\n".join(mistake.lines),
        "It printed": instance.printed.rstrip(),
        "Right so far": " ".join(mistake.right),
        "To watch it": watch if instance.side_by_side else "",
    }
    facts = {label: fact for label, fact in facts.items() if fact}
    diagnosis = f"{'To improve' if mistake.score else 'Likely mistake'}: {mistake.name}."
    rows = [f"{label}: {fact}".replace("\n", "\n    ") for label, fact in facts.items()]
    text = "\n".join([headline, f"{diagnosis} {mistake.advice}".strip(), *rows])
    words = _card(
        "dropped" if mistake.score else "bad",
        _prose(headline),
        f"<div><b>{plain(diagnosis)}</b> {_inline(mistake.advice)}</div>",
        html_table({label: printable(fact) for label, fact in facts.items()}),
    )
    picture = instance.picture() if draw else Picture("")
    report = Report(name, False, mistake.score, points, True, mistake.name, text, words)
    report.html, report.judge_line = words + picture.html, mistake.judge_line
    report._instance, report._words, report._picture = instance, Picture(words), picture
    return report


@dataclass(frozen=True, repr=False)
class Hints(_Printable):
    """A notebook shows closed folds, each inside the last. Plain text shows the first `opened`."""

    hints: tuple[str, ...]
    opened: int

    def __repr__(self) -> str:
        shown = enumerate(self.hints[: self.opened], 1)
        lines = [f"Hint {number} of {len(self.hints)}: {hint}" for number, hint in shown]
        return "\n".join(lines) or "This exercise has no hints."

    def _repr_html_(self) -> str:
        folds = ""
        for number, hint in reversed(list(enumerate(self.hints, 1))):
            folds = (
                '<details><summary style="cursor:pointer;display:list-item">'
                f"Hint {number} of {len(self.hints)}</summary>{_prose(hint)}{folds}</details>"
            )
        return _card("dropped", folds or repr(self))


@dataclass(frozen=True, repr=False)
class Score(_Printable):
    """The latest check of each exercise in a lesson."""

    lesson: str
    latest: tuple[tuple[Exercise, Report | None], ...]

    @property
    def earned(self) -> float:
        return sum(report.earned for _, report in self.latest if report is not None)

    @property
    def possible(self) -> float:
        return sum(exercise.points for exercise, _ in self.latest)

    def __repr__(self) -> str:
        rows = [f"  {title}: {state}" for title, state in self._rows().items()]
        return "\n".join([self._headline(), *rows])

    def _repr_html_(self) -> str:
        role = "good" if self.earned == self.possible else "dropped"
        return _card(role, f"<b>{plain(self._headline())}</b>", html_table(self._rows()))

    def _headline(self) -> str:
        if unchecked := sum(report is None for _, report in self.latest):
            return (
                f"Your score is not known yet: {counted(unchecked, 'exercise')} had no check since "
                "the kernel started. Choose Run > Run All Cells."
            )
        marked = sum(each.points for each, _ in self.latest if not each.form_only)
        later = f", with {self.possible - marked:g} more to be marked" * (marked < self.possible)
        return f"Your score: {_out_of(self.earned, marked)}{later}"

    def _rows(self) -> dict[str, str]:
        rows = {}
        for number, (exercise, report) in enumerate(self.latest, 1):
            if report is None:
                state = "? run its check"
            elif not report.attempted:
                state = f"○ {_out_of(0, exercise.points)}, not attempted"
            elif report.passed:
                state = f"✓ {_out_of(report.earned, report.points)}"
            elif report.mistake is None:
                state = "○ marked after you hand it in"
            else:
                sign = "◐" if report.score else "✗"
                state = f"{sign} {_out_of(report.earned, report.points)}, {report.mistake}"
            rows[f"{number}. {exercise.title}"] = state
        return rows


def _out_of(earned: float, points: float) -> str:
    return f"{number_text(round(earned, 2))} of {number_text(points)} point{'s' * (points != 1)}"


def _card(role: str, *parts: str) -> str:
    return (
        '<div style="display:grid;gap:6px;'
        f'justify-items:start;border-left:5px solid {LINE[role]};padding:4px 12px">'
        f"{''.join(parts)}</div>"
    )


def _prose(text: str) -> str:
    return f"<div>{_inline(text)}</div>"


def _inline(text: str) -> str:
    return re.sub("`(.+?)`", r"<code>\1</code>", plain(text))
