"""A student's feedback page. Everything that came from a submission goes in as text."""

from collections.abc import Iterator, Sequence
from html import escape

from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.rows import Graded, StudentRow

MAX_LISTED = 20  # notes, and cells with errors
PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback for {name}</title>
<style>
  body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto;
    padding: 0 1rem; overflow-wrap: anywhere; }}
  section {{ border-left: 4px solid #d55e00; padding: 0 1rem; margin: 1.25rem 0; }}
  section.passed {{ border-color: #009e73; }}
  h3 {{ display: flex; justify-content: space-between; gap: 1rem; margin: 0; }}
  h3 span {{ white-space: nowrap; }}
  pre {{ white-space: pre-wrap; margin: 0.5rem 0; }}
  img {{ max-width: 100%; max-height: 24rem; }}
</style>
<h1>{name}: {total:g} of {possible:g} points</h1>
{body}
</html>
"""


def feedback_page(row: StudentRow, lessons: Sequence[Lesson]) -> str:
    parts = [f"<p>{escape(note)}</p>" for note in row.notes[:MAX_LISTED]]
    for lesson in lessons:
        parts.append(f"<h2>{escape(lesson.name)}</h2>")
        graded = row.graded.get(lesson)
        parts += _lesson(graded) if graded else ["<p>No notebook was graded for this lesson.</p>"]
    possible = sum(lesson.points for lesson in lessons)
    name, body = escape(row.who.name), "\n".join(parts)
    return PAGE.format(name=name, total=row.total, possible=possible, body=body)


def _lesson(graded: Graded) -> Iterator[str]:
    yield f"<p>From {escape(graded.file.path)}</p>"
    for exercise in graded.lesson.exercises:
        mark = graded.outcome.marks[exercise.name]
        yield '<section class="passed">' if mark.score == 1 else "<section>"
        points = f"{graded.points(exercise):g} / {exercise.points:g}"
        yield f"<h3>{escape(exercise.title)} <span>{points}</span></h3>"
        if mark.text:
            yield f"<pre>{escape(mark.text)}</pre>"
        for picture in mark.pictures:
            yield f'<img src="{escape(picture)}" alt="The instance on which the answer fails">'
        yield "</section>"

    errors = sorted(graded.outcome.errors.items())
    if errors:
        yield "<h3>Cells that did not finish</h3>"
    for cell, error in errors[:MAX_LISTED]:
        if cell:
            source = (graded.file.cells or ())[cell - 1]
            opening = escape(source.strip().partition("\n")[0][:80])
            yield f"<p>Code cell {cell}, which begins <code>{opening}</code></p>"
        else:
            yield "<p>The lesson's own code, from cells that were deleted</p>"
        yield f"<pre>{escape(error)}</pre>"
