"""What goes back to Moodle or Canvas."""

import io
import re
import zipfile

from aisearch.exercises.grading.roster import Roster, maximum_column, squashed

ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # a title in Canvas's gradebook, with its id


def filled_in(
    roster: Roster, shares: dict[str, float], out_of: float, title: str, absent: bool = True
) -> list[list[str]]:
    """The teacher's download with each id's share of the assignment's maximum there.

    If those with no share are known to be `absent` they get 0, unless they have a grade already.
    """
    table = [list(row) for row in roster.table]
    if roster.system == "moodle":
        column = (maximum_column(table) or 0) - 1
        maximum = table[1][column + 1]
    else:
        column = _canvas_column(table, roster, title, out_of)
        maximum = next((row[column] for row in table if "Points Possible" in row[0]), "")
    most = float(maximum.replace(",", ".") or 0) or out_of
    for person, number in roster.rows.items():
        if person.id in shares or (absent and not table[number][column]):
            grade = f"{shares.get(person.id, 0) * most:.2f}"
            table[number][column] = grade.replace(".", ",") if "," in maximum else grade
    return table


def feedback_zip(pages: dict[str, bytes]) -> bytes:
    """Moodle finds each page's student by the number, and wants no underscore before it."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, page in pages.items():
            archive.writestr(f"Participant_{number}_assignsubmission_file_/feedback.html", page)
    return stream.getvalue()


def _canvas_column(table: list[list[str]], roster: Roster, title: str, out_of: float) -> int:
    """The assignment of that title; else the only one, if it has no grades; else a new one."""
    titles = {n: m for n, text in enumerate(table[0]) if (m := ASSIGNMENT.fullmatch(text))}
    named = [n for n in titles if squashed(title) in map(squashed, titles[n].group(0, 1))]
    empty = [n for n in titles if not any(table[row][n] for row in roster.rows.values())]
    if len(named) == 1 or len(titles) == len(empty) == 1:
        return (named or empty)[0]
    for row in table:
        row.append(title if row is table[0] else f"{out_of:g}" * ("Points Possible" in row[0]))
    return len(table[0]) - 1
