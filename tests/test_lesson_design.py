"""Each lesson fits its hour, and no exercise is answered by an earlier one."""

import re
from functools import cache
from itertools import takewhile

import nbformat
import pytest

from aisearch import check
from aisearch.exercises import exercises, find
from aisearch.notebooks import build

# A model of a second-year student's pace. It is an estimate: no student has been timed.
WORDS_A_MINUTE, CODE_LINES_A_MINUTE = 150, 15
MINUTES_FOR = {
    r"\*\*Predict": 1,  # to think and commit
    r"\*\*Experiment": 3,
    r"views\.(?!show_source)|\baudit\(\w+\)$|^dominates\(": 0.75,  # to look, step or drag
    r"views\.show_source": 2,
}
EXERCISES_OF = {
    2: "partition_value grid_manhattan weighted_bound table_size weighted_astar combine",
    3: "fewest_steps early_stop misplaced overestimates inconsistent greedy_trace "
    "ida_last_iteration largest_pancake double_counting",
    4: "uniform_cost_trace astar_trace weighted_trace greedy astar_reopening local_minimum "
    "greedy_loses choose_patterns",
    6: "ida_bounds manhattan weighted_worst_case astar astar_bugs ida_bugs ida_worst_case",
    10: "pattern_database branch_and_bound knight motorway burnt_pancakes add_tables",
    14: "uniform_cost ida_star linear_conflict",
}
EXERCISE_MINUTES = {name: n for n, names in EXERCISES_OF.items() for name in names.split()}

lessons = pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)


def answered(cell):
    tags = cell.metadata.get("tags", [])
    return [tag.removeprefix("answer:") for tag in tags if tag.startswith("answer:")]


@cache
def students_cells(source):
    return build.for_students(source).cells


def minutes(text, is_code):
    if is_code:
        reading = sum(map(bool, text.splitlines())) / CODE_LINES_A_MINUTE
    else:
        reading = len(re.findall(r"\w\S*", re.sub("<.*?>", "", text))) / WORDS_A_MINUTE
    return reading + sum(n * len(re.findall(sign, text, re.M)) for sign, n in MINUTES_FOR.items())


def core_minutes(source):
    total = 0
    for cell in students_cells(source):
        core, further, _ = cell.source.partition("## Going further")
        total += minutes(core, cell.cell_type == "code")
        total += sum(EXERCISE_MINUTES[name] for name in answered(cell))
        if further:
            return total


@lessons
def test_a_lesson_fits_its_hour(source):
    assert 40 < core_minutes(source) <= 60


@lessons
def test_the_score_lists_the_exercises_in_the_lessons_order(source):
    names = [name for cell in students_cells(source) for name in answered(cell)]
    assert names == [each.name for each in exercises(source.stem)]


@lessons
def test_no_cell_is_left_over_from_an_assertion(source):
    """Such a cell shows nothing, and no later cell needs what it sets."""
    cells = nbformat.read(build.FOLDER / f"{source.stem}.ipynb", as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    for number, cell in enumerate(code, 1):
        if not cell.outputs:
            later = set(re.findall(r"\w+", " ".join(each.source for each in code[number:])))
            assert later & set(re.findall(r"^(?:def )?(\w+)(?: =|\()", cell.source, re.M))


@cache
def model_answers():
    """By exercise, in the order of the course. Each comes from its own cell alone."""
    answers = {}
    for cell in (cell for source in build.SOURCES for cell in build.solved(source).cells):
        for name in answered(cell):
            exec(cell.source, scope := {})
            answers[name] = scope[find(name).variable]
    return answers


@pytest.mark.parametrize("name", [each.name for each in exercises()])
def test_no_earlier_model_answer_passes_an_exercise(name):
    answers = model_answers()
    earlier = takewhile(name.__ne__, answers)
    assert [other for other in earlier if check(name, answers[other], 0, draw=False)] == []
    assert check(name, answers[name], 0, draw=False)


def as_handed_out(name, gap="raise NotImplementedError"):
    """The report on the exercise's own cell, with this line in its gap."""
    [source] = [each for each in build.SOURCES if each.stem == find(name).lesson]
    [cell] = [cell for cell in students_cells(source) if name in answered(cell)]
    exec(cell.source.replace("raise NotImplementedError", gap), scope := {})
    return check(name, scope[find(name).variable], 0, draw=False)


@pytest.mark.parametrize("name", [each.name for each in exercises()])
def test_an_untouched_cell_is_not_attempted(name):
    assert not as_handed_out(name).attempted


SHARED_PATH = "path.append(child); heapq.heappush(frontier, (h(child), next(ticket), path))"


@pytest.mark.parametrize(
    ("name", "gap", "mistake", "mark"),
    [
        ("greedy", "pass", "path missed", 0),
        ("astar", "pass", "path missed", 0),
        ("greedy", SHARED_PATH, "one list for all paths", 0),
        ("astar_reopening", "pass", "no reopening", 0),
        ("astar_reopening", "closed.clear()", "repeated states not detected", 0.75),
        ("weighted_astar", "return 0", "oldest state first", 0),
        ("weighted_astar", "return weight * (g + h(state))", "weight has no effect", 0),
    ],
)
def test_the_given_loop_needs_its_gap_filled_rightly(name, gap, mistake, mark):
    report = as_handed_out(name, gap)
    assert (report.mistake, report.score) == (mistake, mark)
