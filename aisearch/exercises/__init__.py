"""Exercises whose checks judge behaviour, and name the mistake."""

from aisearch.exercises import catalogue as catalogue
from aisearch.exercises.checking import check, diagram, hint, score
from aisearch.exercises.exams import ExamProblem, exam_problem
from aisearch.exercises.guard import trying
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.registry import Exercise, exercise, exercises, find, load_exercises
from aisearch.exercises.report import Report

__all__ = [
    "ExamProblem",
    "Exercise",
    "Instance",
    "Mistake",
    "Report",
    "check",
    "diagram",
    "exam_problem",
    "exercise",
    "exercises",
    "find",
    "hint",
    "load_exercises",
    "score",
    "trying",
]
