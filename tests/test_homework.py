"""A teacher's homework: its questions, its hand-out, and who is marked on which graph."""

import json
import sys
from itertools import pairwise, permutations

import nbformat
import networkx as nx
import pytest
from homeworks import astar_on_paper, edit

from aisearch import astar, cost_to_go, ida_star, uniform_cost
from aisearch.cli import main
from aisearch.exercises import check, registry, score
from aisearch.exercises.grading.files import File
from aisearch.exercises.grading.marking import Marking
from aisearch.exercises.grading.roster import Person
from aisearch.exercises.homework import release, tracing
from aisearch.exercises.homework.folder import load_homework, run_exercises
from aisearch.exercises.verdicts import judge_answer

CLASS = "name,id\nLê Thị Hà,1\nAn Tran,2\nAn Tran,3\n../<b>$x$,a/4\n"
HEADER = """from corners import PRACTICE, Corners, random_maze
from aisearch import examples
from aisearch.exercises import Homework
homework = Homework(__file__, hand_out=["corners.py"])
"""


@pytest.fixture
def hw(tmp_path, monkeypatch):
    """The sample, in a process that forgets it afterwards."""
    monkeypatch.setattr(registry, "_EXERCISES", {e.name: e for e in registry.exercises()})
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert main(["homework", "new", str(tmp_path / "hw")]) == 0
    (tmp_path / "hw/secret.txt").write_text("the teacher's secret")
    yield tmp_path / "hw"
    sys.modules.pop("corners", None)


@pytest.fixture
def issue(hw, monkeypatch):
    """Release, without the seconds that it takes to try the model answers."""
    monkeypatch.setattr(release, "_try_out", lambda *arguments: None)

    def issue(roster=CLASS):
        (hw.parent / "class.csv").write_text(roster, encoding="utf-8")
        release.release(hw, hw.parent / "class.csv" if roster else None)
        return {
            f.relative_to(hw / "handout"): f.read_bytes()
            for f in hw.glob("handout/**/*.*")
            if f.is_file()
        }

    return issue


def asking(hw, lines):
    (hw / "exercises.py").write_text(HEADER + lines)
    return run_exercises(hw)


def mark(exercise, answer):
    mistake = judge_answer(exercise, answer, 0)
    return (1, None) if mistake is None else (mistake.score, mistake.name)


def test_new_overwrites_nothing_and_has_a_secret_of_its_own(hw, capsys):
    assert main(["homework", "new", str(hw)]) == 1 and "not empty" in capsys.readouterr().err
    for name in "ab":
        main(["homework", "new", str(hw / name)])
    assert len({(hw / name / "secret.txt").read_text() for name in "ab"}) == 2


def test_release_names_every_fault_and_writes_nothing(hw, capsys):
    edit(hw / "exercises.py", 'homework.search("my_astar"', 'homework.include("weighted_bound") #')
    edit(hw / "exercises.py", "percent=45", "percent=2")
    edit(hw / "corners.py", "side=8", "side=4")  # which is quicker
    edit(hw / "homework.ipynb", 'check("my_astar", my_astar)', "least_optimum = 80  # solution")
    edit(hw / "homework.ipynb", "maze.initial", "open('secret.txt')")
    assert main(["homework", "release", str(hw)]) == 1
    faults = capsys.readouterr().err
    assert "model answer to my_h does not" in faults and "my_h on the public problems" in faults
    assert "A blank earns marks for weighted_bound" in faults
    assert "hand-out fails" in faults and "secret.txt" in faults
    assert "astar_order" not in faults
    assert not (hw / "handout").exists() and not (hw / "issued.json").exists()


def test_the_handout_holds_nothing_private(hw, issue):
    edit(
        hw / "exercises.py", "hidden=random_maze", 'hidden=[type(PRACTICE[0])("S.#.#.", "......")]'
    )
    notebook = nbformat.read(hw / "homework.ipynb", 4)
    notebook.metadata["widgets"] = {"state": "a saved widget"}
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="a printed answer")]
    notebook.cells.append(nbformat.v4.new_markdown_cell("my notes", metadata={"tags": ["private"]}))
    nbformat.write(notebook, hw / "homework.ipynb")
    (hw / "solutions.py").write_text("")
    files = issue()
    assert {path.name for path in files} == {"homework.ipynb", "corners.py", "exercises.py"}
    assert len(files) == 12 and {len(path.parts) for path in files} == {2}
    everything = b"".join(files.values()).decode()
    private = ["teacher's secret", "S.#.#.", "SOLUTION", "heappop", "shortest tour", ".key"]
    for words in [*private, "a saved widget", "a printed answer", "my notes", "<b>", "$x$"]:
        assert words not in everything
    assert len({data for path, data in files.items() if path.name == "exercises.py"}) == 1


def test_a_students_check_names_mistakes_in_code_and_only_reads_a_trace(hw, issue):
    files = issue("")
    nbformat.validate(notebook := nbformat.read(hw / "handout/homework.ipynb", 4))
    order = astar_on_paper(notebook)
    exec(next(data for path, data in files.items() if path.name == "exercises.py"), {})
    right, wrong = check("astar_order", order), check("astar_order", ["S", "G"])
    assert right.text == wrong.text and right.earned == 0
    assert "marked after" in str(score("homework"))
    assert check("astar_order", 5).mistake == "wrong form"
    report = check("my_h", lambda state, problem: 20 * len(state[1]))
    assert report.mistake == "overestimates" and "Corners('..#.'" in report.text


def test_each_student_is_marked_on_the_graph_in_their_notebook(hw, issue):
    issue()
    edit(hw / "secret.txt", "secret", "lost secret")  # the record counts, not a new draw
    homework, orders = load_homework(hw), {}
    for path in hw.glob("handout/*/homework.ipynb"):
        notebook = nbformat.read(path, 4)
        orders[notebook.metadata.aisearch.issued_to] = astar_on_paper(notebook)
    for key in orders:
        for other, order in orders.items():
            assert (mark(homework.exercises_for(Person("", key))[0], order)[0] == 1) == (
                key == other
            )
    assert mark(homework.exercises_for(Person("Bo", "77"))[0], orders["1"]) == (0, "not marked")

    known = {"Hà, Lê Thị": "2", "An Tran": "3", "Ha": "1", "halethi": "9"}
    assert [homework.recipient(Person(*who)) for who in known.items()] == ["1", "3", "1", "1"]

    def remarks(name, number, metadata=None):
        return " ".join(homework.remarks(Person(name, number), File((), metadata=metadata)))

    assert "not marked" in remarks("An Tran", "77") and "not marked" in remarks("Bo", "77")
    assert "Lê Thị Hà (1)" in remarks("An Tran", "2", {"aisearch": {"issued_to": "1"}})
    for metadata in [{"aisearch": {"issued_to": "2"}}, {"aisearch": {"issued_to": []}}, {}, 5]:
        assert remarks("An Tran", "2", metadata) == ""


def test_releasing_again_changes_no_question(hw, issue):
    first = issue("name,id\nAn,1\nBo,2")
    assert first.items() <= issue("name,id\nChi,3\nBo,2\nAn,1").items()
    issue("name,id\nBo,2")
    assert set(json.loads((hw / "issued.json").read_text())["students"]) == {"1", "2", "3"}
    with pytest.raises(ValueError, match="other students"):
        issue("")
    edit(hw / "exercises.py", '"astar_order", "astar"', '"astar_order", "uniform_cost"')
    with pytest.raises(ValueError, match="not those that were released"):
        issue("name,id\nBo,2")
    (hw / "handout/Bo_2/work.txt").write_text("Bo's work")
    (hw / "issued.json").unlink()
    assert len(issue("name,id\nBo,2")) == 3 and list(hw.glob("earlier-*/handout/Bo_2/work.txt"))


@pytest.mark.parametrize(
    "search", ["uniform_cost", "greedy", "astar", "weighted_astar", "ida_star"]
)
def test_graphs_are_a_students_own_and_of_like_difficulty(hw, search, monkeypatch):
    monkeypatch.setattr(tracing, "FUSSY_DRAWS", 5)
    asked = asking(hw, f"homework.trace('order', {search!r})").tracings["order"]
    drawn = [asked.model, asked.of("1"), asked.of("2")]
    assert len({tuple(each.graph.edges) for each in drawn}) == 3
    assert len({(len(e.key), len(e.graph.states), len(e.graph.edges)) for e in drawn}) == 1
    for each in drawn:
        each.judge(each.key, None)
    graph = drawn[1].graph
    if search == "uniform_cost":
        g = nx.shortest_path_length(graph.network, "S", weight="weight")
        assert [g[state] for state in drawn[1].key] == sorted(g.values())[: len(drawn[1].key)]
    if search == "ida_star":
        assert drawn[1].key == [each.bound for each in ida_star(graph.route()).iterations]


def test_a_trace_on_the_teachers_own_problem(hw, issue):
    edit(hw / "exercises.py", '"astar", points=2', '"astar", on=examples.romania()')
    edit(hw / "exercises.py", "homework = ", "from aisearch import examples\nhomework = ")
    issue("name,id\nAn,1")
    assert "Neamt→Iasi\xa087" in (hw / "handout/An_1/homework.ipynb").read_text(encoding="utf-8")
    trace = load_homework(hw).exercises_for(Person("An", "1"))[0]
    assert mark(trace, "Arad, Sibiu, Rimnicu Vilcea, Fagaras, Pitesti, Bucharest") == (1, None)
    assert mark(trace, "Arad, Sibiu, Fagaras, Bucharest")[0] < 1


def test_a_design_earns_by_what_it_saves_and_a_look_up_nothing(hw):
    hidden = "[Corners('.#..', '.#S.', '....')]"
    homework = asking(hw, f"homework.heuristic('h', PRACTICE, {hidden}, percent=1, sees=['rows'])")
    [design], corners = homework.exercises, sys.modules["corners"]
    table = cost_to_go(corners.Corners(".#..", ".#S.", "...."))
    assert mark(design, lambda state, problem: 0) == (0.4, "weaker than it could be")
    assert 0.4 < mark(design, lambda state, problem: len(state[1]))[0] < 1
    assert mark(design, lambda state, problem: table[state]) == (0, "true cost looked up")
    assert mark(design, lambda state, problem: 0.99 * table[state]) == (0, "true cost looked up")
    assert mark(design, lambda state, problem: len(problem.floor) * 0) == (0, "exception")
    assert mark(design, lambda s, p: 0 * astar(corners.Corners(*p.rows)).cost)[0] == 0


def test_a_cached_design_earns_the_same_from_check_and_grade(hw):
    hidden = "[Corners('.#..', '.#S.', '....')]"
    asked = f"homework.heuristic('h', PRACTICE, {hidden}, percent=1, sees=['floor'])"
    designs = asking(hw, asked).exercises
    code = "import functools\nh = functools.cache(lambda s, p: len(s[1] & p.floor))"
    exec(code, names := {})
    graded = Marking([code], designs, {}, 0).run().marks["h"]
    assert 0.4 < graded.score == mark(designs[0], names["h"])[0]


def test_the_teachers_file_reads_a_map_beside_it(hw):
    (hw / "towns.csv").write_text("from,to,cost\nS,A,2\nA,G,3\nS,G,7\n")
    route = "from aisearch import GraphMap; route = GraphMap.read('towns.csv').route('S', 'G')"
    homework = asking(hw, f"{route}; homework.trace('order', 'uniform_cost', on=route)")
    assert homework.question("order").key == ["S", "A", "G"]


def test_only_what_the_teacher_names_counts(hw):
    own = "@homework.exercise('king', points=3)\ndef judge(answer, rng):\n    assert answer == 7\n"
    homework = asking(hw, f"homework.include('manhattan', points=5)\n{own}")
    counted = [(each.name, each.variable, each.points) for each in homework.exercises]
    assert counted == [("manhattan", "my_manhattan", 5), ("king", "king", 3)]
    assert [mark(homework.exercises[1], answer)[0] for answer in (7, 8)] == [1, 0]
    assert "manhattan" in homework.checks() and "king" not in homework.checks()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("homework.trace('x', 'A*')", "line 5.*search"),
        ("homework.trace('x', 'astar', pionts=2)", "line 5.*pionts"),
        ("homework.trace('x', 'astar'); homework.trace('x', 'greedy')", "Two exercises"),
        ("homework.search('f', 'astar', PRACTICE, PRACTICE[1:])", "hidden problems must not"),
        ("homework.search('f', 'astar', [Corners('S.')], random_maze)", "public problems must"),
        ("homework.search('f', 'astar', PRACTICE[0], random_maze)", "public must be a list"),
        ("homework.heuristic('h', PRACTICE, random_maze, percent=9, sees=['wall'])", "wall"),
        ("homework.heuristic('h', PRACTICE, random_maze, percent=0.4e3)", "percent"),
        ("Homework(__file__, hand_out=['secret.txt'])", "cannot be handed out"),
        ("Homework(__file__, hand_out=['../hw/exercises.py'])", "cannot be handed out"),
        ("", "with an exercise"),
    ],
)
def test_a_slip_in_the_teachers_file_is_named(hw, line, cause):
    with pytest.raises(ValueError, match=cause):
        asking(hw, line)


def test_the_samples_mazes_cost_what_networkx_says(hw):
    run_exercises(hw)
    for maze in sys.modules["corners"].PRACTICE:
        floor = nx.grid_2d_graph(len(maze.rows), len(maze.rows[0])).subgraph(maze.floor)
        far = dict(nx.all_pairs_shortest_path_length(floor))
        tours = ((maze.initial[0], *order) for order in permutations(maze.corners))
        assert uniform_cost(maze).cost == min(sum(far[a][b] for a, b in pairwise(t)) for t in tours)
