"""Files as people write them give the right result, or an error that says where and why."""

import json
import math
import random
import unicodedata

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from typed_tables import typed_table

from aisearch.domains.readers import (
    read_board,
    read_graph,
    read_grid,
    read_heuristic,
    read_positions,
    read_scenarios,
)

READERS = [read_graph, read_heuristic, read_positions, read_board, read_grid, read_scenarios]


@pytest.fixture
def save(tmp_path):
    def save(content, name="file.txt"):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def costs(graph):
    """Each way that an edge can be taken, with its cost."""
    return {(u, v): cost for u, v, cost in graph.to_directed().edges(data="weight")}


def both_ways(edges):
    return edges | {(v, u): cost for (u, v), cost in edges.items()}


def refusal(read, *args, **options):
    with pytest.raises(ValueError) as caught:
        read(*args, **options)
    return str(caught.value)


ABC = both_ways({("A", "B"): 2.5, ("B", "C"): 3, ("A", "C"): 7})


@pytest.mark.parametrize(
    "text",
    [
        "A,B,2.5\nB,C,3\nA,C,7",
        "from,to,cost,\nA,B,2.5,\nB,C,3,\nA,C,7,\n",
        "\ufeffRoads;;\r\n;;\r\nSource;Target;Distance\r\nA ;B;2,5\r\nB;C;3\r\nA;C;7\r\n;;\r\n",
        "sep=;\nA;B;2,5\nB;C;3\nA;C;7",
        "A B 2,5\nB C 3,0\nA C 7,0",
        "# from to cost\nA B 2.5 # short\nB  C\t3\n\n#A D 1\nA C 7\n",
        "A B\t2.5\nB C 3\nA\t\tC\t7",
        "A,\tB,\t2.5\nB,\tC,\t3\nA,\tC,\t7",
        "Delta roads\nA B 2.5\nB C 3\nA C 7",
        "Delta roads,,\nA,B,2.5\nB,C,3\nA,C,7",
        "Delta roads, 2024\nA,B,2.5\nB,C,3\nA,C,7",
        "Delta roads, in km\nA,B,2.5\nB,C,3\nA,C,7",
        "Drawn by:,Lan\nA,B,2.5\nB,C,3\nA,C,7",
        "Roads,Delta\nMistä,Minne,Hinta\nA,B,2.5\nB,C,3\nA,C,7",
        "From A to C\nA B 2.5\nB C 3\nA C 7",
        "Roads of the delta, 2024\nfrom to cost (km)\nA B 2.5\nB C 3\nA C 7",
        "From,A,To,C\nfrom,to,cost,note\nA,B,2.5,\nB,C,3,\nA,C,7,",
        "3 3\nA B 2.5\nB C 3\nA C 7",
        "Từ,Đến,Chi phí\nA,B,2.5\nB,C,3\nA,C,7",
        "Mistä,Minne,Hinta\nA,B,2.5\nB,C,3\nA,C,7",
        "COST (km),TO,FROM,Road\n2.5,B,A,E60\n3,C,B,1\n7,C,A,",
        ",u,v,length\n0,A,B,2.5\n1,B,C,3\n2,A,C,7",
        ",,\n,from,to,cost\n,A,B,2.5\n,B,C,3\n,A,C,7",
        '"A" , "B","2,5"\n"B",C,3\nA,C,7e0\nC,A,7',
        'from,to,cost,note\nA,B,2.5,"two\nlines"\nB,C,3,\nA,C,7,',
        "| from | to | cost |\n|---|---|--:|\n| A | B | 2.5 |\n| B | C | 3 |\n| A | C | 7 |",
        "A B {'weight': 2.5}\nB C {'weight': 3}\nA C {'weight': 7}",
        "u,v,key,length\nA,B,0,9\nA,B,1,2.5\nB,C,0,3\nA,C,0,7",
        "from,to,cost\nA,B,2.5\nfrom,to,cost\nB,C,3\nA,C,7",
        ",A,B,C\nA,,2.5,7\nB,2.5,,3\nC,7,3,",
        "Roads\nfrom/to;a;b;c\nC;7;3;0\nA;0;2,5;7\nB;2,5;0;3",
        "  A B C\nA 0 2.5 7\nB 2.5 0 3\nC 7 3 0",
        "Week 3\nA B 2.5\nB C 3\nA C 7\n\nChecked by Lan",
        "from,to,cost\nA,B,2.5\nB,C,3\nA,C,7\nSource: survey",
        "A,B,C\n,2.5,7\n2.5,,3\n7,3,",
        "A,B,C\n0,2.5,7\n2.5,0,3\n7,3,0",
        ",A,B,C\nA,-,2.5,7\nB,,-,3\nC,,,-",
    ],
)
def test_one_graph_in_many_shapes(save, text):
    assert costs(read_graph(save(text))) == ABC


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("NA,007,1\n007,7,2", {("NA", "007"): 1, ("007", "7"): 2}),
        ("$a$,<b>,1\nGate #3,a,0", {("$a$", "<b>"): 1, ("Gate #3", "a"): 0}),
        ("Gate #A,B,1\nB,b,2", {("Gate #A", "B"): 1, ("B", "b"): 2}),
        (unicodedata.normalize("NFD", "Hà\u00a0Nội,Huế,1"), {("Hà Nội", "Huế"): 1}),
        ('"Ha Noi" Hue 1\nHue Vinh 2', {("Ha Noi", "Hue"): 1, ("Hue", "Vinh"): 2}),
        ("Ha Noi  Hue   1\nHue     Vinh  2", {("Ha Noi", "Hue"): 1, ("Hue", "Vinh"): 2}),
        ("Gate 1,Gate 2\nGate 2,Gate 3", {("Gate 1", "Gate 2"): 1, ("Gate 2", "Gate 3"): 1}),
        ("1 2 3\n2 3 4\n3 4 5", {(1, 2): 3, (2, 3): 4, (3, 4): 5}),
        ("3 2\n3 1 5\n2 1 4", {(3, 1): 5, (2, 1): 4}),
        ("from,to,cost\n0,1,5\n1,0,5\n1,2,0", {(0, 1): 5, (1, 2): 0}),
        ("from,to,cost,time\n0,1,5,9\n1,2,6,9", {(0, 1): 5, (1, 2): 6}),
        ("from,to\nA,B\nB,C", {("A", "B"): 1, ("B", "C"): 1}),
        ("Mistä,Minne\n1,2\n2,3", {(1, 2): 1, (2, 3): 1}),
        ("S,1\n1,2\n2,3", {("S", "1"): 1, ("1", "2"): 1, ("2", "3"): 1}),
        ("u v\nv w", {("u", "v"): 1, ("v", "w"): 1}),
        ("Homework\nS, A, 140", {("S", "A"): 140}),
        ("from,to\nStart,End\nEnd,x", {("Start", "End"): 1, ("End", "x"): 1}),
        ("S,1,3\nS,2,4", {("S", "1"): 3, ("S", "2"): 4}),
        ("Start,End,5", {("Start", "End"): 5}),
        (",u,v,w\nu,0,1,0\nv,1,0,2\nw,0,2,0", {("u", "v"): 1, ("v", "w"): 2}),
        (",1,2,3\n1,0,4,inf\n2,4,0,5\n3,inf,5,0", {(1, 2): 4, (2, 3): 5}),
        ("A,B,C\n,4,\n4,,2\n,2,", {("A", "B"): 4, ("B", "C"): 2}),
        ("from,to,,note\nA,B,2,x\nB,C,3,y", {("A", "B"): 2, ("B", "C"): 3}),
        ("0,,\n4,0,\n0,2,0", {(0, 1): 4, (1, 2): 2}),
        ("A,B,2024\nC,D,2020", {("A", "B"): 2024, ("C", "D"): 2020}),
        ("3\n0 4 0\n4 0 2\n0 2 0", {(0, 1): 4, (1, 2): 2}),
        ("A;B;1,250\nB;C;2,5", {("A", "B"): 1.25, ("B", "C"): 2.5}),
        ("A;B;1.250\nB;C;2.000,5", {("A", "B"): 1250, ("B", "C"): 2000.5}),
        ("A,B,1.414\nB,C,1 200", {("A", "B"): 1.414, ("B", "C"): 1200}),
    ],
)
def test_names_and_numbers_read_as_typed(save, text, edges):
    assert costs(read_graph(save(text))) == both_ways(edges)


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("from,to,cost\nP,Q,75\nQ,R,10\nQ,P,140", ["line 4", "line 2", "directed=True"]),
        ("from,to,cost\nP,Q,2\nQ,R,-1", ["line 3", "-1"]),
        ("A,B\nB,C,3\nC,D,4", ["line 1", "missing"]),
        ("A,B,\nC,D,3\nD,B,4", ["line 1", "missing"]),
        ("A B\nB C\nC D 4", ["line 1", "missing"]),
        ("X,Y\nA,B,3\nB,C,4", ["line 1", "missing", "'# '"]),
        ("Roads\n\nNew York;Rio de Janeiro;\nA;B;3\nB;C;4", ["line 3", "missing"]),
        ("X\tY\nA\tB\t3\nB\tC\t4", ["line 1", "missing"]),
        ("1001,1002\n1003,1004,3\n1004,1005,4\n1005,1006,4", ["line 1", "missing"]),
        ("8 9\n1 2 3\n2 3 4\n3 4 5", ["line 1", "missing"]),
        ("u,v,oneway,km\nA,B,yes,1\nC,D,no,2\nD,C,yes,3", ["line 4", "2 on line 3"]),
        ("A,B,1\nC,D\nE,F", ["line 2", "missing"]),
        ("S: A B\nA: G", ["line 1", "neighbours"]),
        ("S: A 1, B 3\nA: G 2, B 1", ["line 1", "neighbours"]),
        ("A,B,five\nB,C,3", ["line 1", "five"]),
        ("X,Y,5km\nB,C,3", ["line 1", "5km"]),
        ("A,B,1\nB,C,NaN", ["line 2", "NaN"]),
        ("A,B,1\nB,C,1e999", ["line 2", "finite"]),
        ("A,B,1\n#N/A,C,2", ["line 2", "#N/A"]),
        ("from,to,cost\nA,B,58,5\nB,C,3", ["line 2", "4 cells"]),
        ("A,B,58,5\nB,C,3\nC,D,3", ["line 1", "4 cells"]),
        ("Ha Noi Hue 5\nHue Vinh 3\nVinh Nam 3", ["line 1", "quotes"]),
        ("A;B;1.234\nB;C;12", ["line 1", "1234 or 1.2340"]),
        ('A,B,"1,234"\nB,C,12', ["line 1", "1234 or 1.2340"]),
        ("from,to,km,time\nA,B,1,2", ["line 1", "weight='km'"]),
        ("Arad,Sibiu,1\nsibiu,Iasi,2", ["line 2", "'Sibiu' on line 1"]),
        ("1,2.0,5\n2,3.0,5", ["line 2", "'2.0'"]),
        ('A,B,1\n"B,C,2\n"C",D,3', ["line 2", "quote"]),
        ("Arad,366\nSibiu,253", ["line 1", "from,to"]),
        ("3 2\n1 2\n2 3", ["line 1", "counts"]),
        ("3\n0 4 1\n4 0 2 0\n1 2 0", ["line 3", "4 entries"]),
        ("5\n0 4 1 1\n4 0 2 1\n1 2 0 1\n1 1 1 0", ["line 1", "4 rows"]),
        ("0 4 1\n0 0 2\n1 2 0", ["line 1", "line 2", "directed=True"]),
        ("0 0 inf\n0 0 2\ninf 2 0", ["line 1", "free edge"]),
        (",A,B,C\nA,0,1,1\nB,1,0,1\nD,1,1,0", ["line 4", "'D'"]),
        ("from,to,cost\n", ["line 1", "no data"]),
        ("\n\n", ["empty"]),
        ("Hà,B,1".encode("cp1252"), ["UTF-8"]),
        ("A,B,1".encode("utf-16-le"), ["UTF-8"]),
    ],
)
def test_doubtful_graphs_are_refused(save, text, clues):
    message = refusal(read_graph, save(text))
    assert all(clue in message for clue in ["file.txt", *clues]), message


def read_typed(kind, path):
    read = {"h": read_heuristic, "places": read_positions}.get(kind)
    return read(path) if read else costs(read_graph(path))


def test_a_table_among_titles_and_notes_is_never_misread(save):
    refused = 0
    for seed in range(1500):
        kind, text, meaning = typed_table(seed)
        try:
            assert read_typed(kind, save(text)) == meaning, text
        except ValueError as error:
            assert "line" in str(error) or "decimal commas" in str(error), text
            refused += 1
    assert refused < 120


@pytest.mark.parametrize("slip", ["", "?", "5km"])
def test_a_last_row_with_a_slip_is_never_taken_for_a_note(save, slip):
    for seed in range(1, 400, 2):
        kind, text, meaning = typed_table(seed, slip)
        if kind in ("edges", "h", "places") and len(meaning) > 4:
            assert "line" in refusal(read_typed, kind, save(text)), text


@pytest.mark.parametrize(
    ("read", "text", "line"),
    [
        (read_heuristic, "Week 3\nS 4\nG 0", 1),
        (read_heuristic, "Romania 3\n\nS 4\nA 2\nG 0", 1),
        (read_heuristic, "Start 5\nA,4\nG,0", 1),
        (read_heuristic, "state,h\nS,4\nG,0\nSource: atlas,2024", 4),
        (read_graph, "Week 3\nA B\nB C", 1),
        (read_graph, "Mistä,Minne\nA,B\nB,C", 1),
        (read_graph, "Small road map\n0 4 1\n4 0 2\n1 2 0", 1),
        (read_graph, "A,B,1\nfrom,to,cost\nB,C,2", 2),
    ],
)
def test_a_row_that_may_be_text_is_asked_about_and_the_advice_works(save, read, text, line):
    message = refusal(read, save(text))
    assert f"line {line}:" in message and "'# '" in message
    lines = text.split("\n")
    lines[line - 1] = f"# {lines[line - 1]}"
    assert len(read(save("\n".join(lines)))) in (2, 3)


def test_a_long_table_is_as_carefully_read_at_its_end(save):
    top = 'from,to,cost,note\nA,B,1.414,"two\nlines"\n\n'
    top += "".join(f"n{i},n{i + 1},{i}.5\n" for i in range(3000))
    graph = read_graph(save(top + "# more\nA , Hà\u00a0Nội,2e1 # far"))
    assert (len(graph), graph["n2999"]["n3000"]) == (3004, {"weight": 2999.5})
    assert dict(graph["A"]) == {"B": {"weight": 1.414}, "Hà Nội": {"weight": 20}}
    for last in ["A,C,x", "A,,1", "B,A,2", '"A,C,1', "A,C,1,2,3"]:
        assert "line 3005:" in refusal(read_graph, save(top + last))


def test_a_table_past_its_limits_is_refused(save):
    assert "10,000,001 rows" in refusal(read_graph, save("\n" * 10_000_001))


def test_direction_and_cost_can_be_chosen(save):
    path = save("from,to,km,Time (min)\nP,Q,75,1\nQ,P,140,2")
    assert costs(read_graph(path, True, weight="time")) == {("P", "Q"): 1, ("Q", "P"): 2}
    assert "no column" in refusal(read_graph, path, weight="toll")
    assert costs(read_graph(save("0 4\n0 0"), directed=True)) == {(0, 1): 4}
    gephi = save("Source,Target,Type,Id,Weight\nA,B,Directed,0,2\nB,C,Undirected,1,3")
    assert costs(read_graph(gephi)) == {("A", "B"): 2, ("B", "C"): 3, ("C", "B"): 3}


def test_workbooks(save):
    edges = [["Roads"], [], [None, "From", "To", "km"]]
    edges += [[None, "A", "B", 2.5], [None, "B", "C", "3"], [None, "A", "C", 7]]
    matrix = [[None, "A", "B", "C"], ["A", None, 2.5, 7], ["B", 2.5, None, 3], ["C", 7, 3]]
    assert costs(read_graph(save({"notes": [["Hello"]], "roads": edges}, "a.XLSX"))) == ABC
    book = save({"m": matrix, "h": [["NA", 1.125]], "b": [[1, 2], [3]]}, "b.xlsx")
    assert "sheet='m'" in refusal(read_graph, book)
    assert costs(read_graph(book, sheet="m")) == ABC
    assert read_heuristic(book, sheet="h") == {"NA": 1.125}
    assert read_board(book, sheet="b") == [[1, 2], [3, 0]]
    maze = read_grid(save({"m": [["S", "#"], [], ["#", None, "G"]]}, "c.xlsx"))
    assert (maze.free.tolist(), maze.goal) == ([[1, 0, 1], [1, 1, 1], [0, 1, 1]], (2, 2))


@pytest.mark.parametrize(
    "text",
    [
        "Town,h\nHà Nội,8.5\nNA,0",
        "Hà Nội 8.5\nNA 0",
        "Estimates to the goal\nHà Nội 8,5\nNA 0",
        "Hà Nội: 8.5\nNA: 0",
        "Hà Nội = 8.5\nNA = 0",
        "Week;3\n\nThành phố;h(n)\nHà Nội;8,5\nNA;0\nTotal;8,5",
        "Kaupunki\tArvio\nHà Nội\t8.5\nNA\t0",
        "h,Town,x\n8.5,Hà Nội,1\n0,NA,2",
        ",Town,km to goal\n0,Hà Nội,8.5\n1,NA,0",
        "Town,Hà Nội,NA\nh,8.5,0",
    ],
)
def test_one_heuristic_in_many_shapes(save, text):
    assert read_heuristic(save(text)) == {"Hà Nội": 8.5, "NA": 0}


def test_heuristics_keep_to_the_graphs_names(save):
    assert read_heuristic(save("0 4\n1 inf")) == {0: 4, 1: math.inf}
    assert read_heuristic(save("Heuristic values\n1 5\n2 0")) == {1: 5, 2: 0}
    assert read_heuristic(save("Gate 1,5\nGate 2,3")) == {"Gate 1": 5, "Gate 2": 3}
    assert read_heuristic(save("node,h1,h2\nA,1,2\nB,3,4"), column="H2") == {"A": 2, "B": 4}
    assert read_heuristic(save("node,h1,h2\n7,1,2"), column="h2") == {7: 2}


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("state,h\nA,\nB,0", ["line 2", "'A'", "missing"]),
        ("A,?\nB,0", ["line 1", "'?'"]),
        ("A,1\nB,-2", ["line 2", "negative"]),
        ("A,1\nB,0\nA,2", ["line 3", "line 1"]),
        ("state,h\nA,1,5\nB,0", ["line 2", "3 cells"]),
        ("node,h1,h2\nA,1,2\nB,3,4", ["column='h1'"]),
    ],
)
def test_doubtful_heuristics_are_refused(save, text, clues):
    message = refusal(read_heuristic, save(text))
    assert all(clue in message for clue in clues), message


def test_positions(save):
    edges = save("A,B,1")
    places = save("name,lat,lon\nA,21.5,105\nB,-20,106", "xy.csv")
    graph = read_graph(edges, positions=places)
    assert (graph.nodes["B"], graph.graph) == ({"x": 106, "y": -20}, {"crs": "epsg:4326"})
    assert read_positions(save("A 1 2.5\nB -3 4", "xy.txt")) == {"A": (1, 2.5), "B": (-3, 4)}
    assert read_positions(save("A,1,2\nB,3,4\nTotal,4,6", "xy.txt")) == {"A": (1, 2), "B": (3, 4)}
    assert "names" in refusal(read_positions, save("lat,lon\n1,2\n3,4", "xy.txt"))
    assert "'B'" in refusal(read_graph, edges, positions=save("A,1,2", "xy.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "3\n 4  1  3\n 7  2  5\n 0  8  6",
        "# week 3\n3 # size\n04 01 03\n07 02 05   # middle row\n\n00 08 06",
        "Puzzle 1\n3x3\n4;1;3\n7;2;5\n;8;6",
        "413\n725\n_86",
        "413/725/_86",
        "4 1 3 7 2 5 0 8 6",
        "413725086",
        "```text\n4,1,3\n7,2,5\n_,8,6\n```",
        "[[4, 1, 3],\n [7, 2, 5],\n [0, 8, 6]]",
        "+---+---+---+\n| 4 | 1 | 3 |\n| 7 | 2 | 5 |\n|   | 8 | 6 |\n+---+---+---+",
    ],
)
def test_one_board_in_many_shapes(save, text):
    assert read_board(save(text)) == [[4, 1, 3], [7, 2, 5], [0, 8, 6]]


def test_narrow_and_faulty_boards(save):
    assert read_board(save("3 2\n1 4\n5 0")) == [[3, 2], [1, 4], [5, 0]]
    assert read_board(save("3 2\n3 2\n1 4\n5 0")) == [[3, 2], [1, 4], [5, 0]]
    assert read_board(save(",5,3\n2,1,4")) == [[0, 5, 3], [2, 1, 4]]
    assert "line 2" in refusal(read_board, save("1 2 3\n4 5\n6 7 8"))
    assert "line 1" in refusal(read_board, save("4\n1 2 3\n4 5 6\n7 8 0"))
    assert "'one'" in refusal(read_board, save("one 2 3\n4 5 6\n7 8 0"))
    assert "goal=" in refusal(read_board, save("Start\n1 2\n3 0\nGoal\n1 2\n0 3"))


@pytest.mark.parametrize(
    "text",
    [
        "..#\n#..\n.#.",
        "# My maze\r\n3 3\r\n  ..# \r\n\r\n  #..\r\n  .#.\r\n\r\n",
        ". . #\n# . .\n. # .",
        "  #\n#\n #",
        "..█\n█..\n.█.",
        ",,#\n#,,\n,#,",
        "Maze;;\n.;.;X\nX;.;.\n.;X;.\n;;",
        "\t\t#\n#\t\t\n\t#\t",
        "type octile\r\nheight 3\r\nwidth 3\r\nmap\r\n.G@\r\nTS.\r\n.W.",
    ],
)
def test_one_maze_in_many_shapes(save, text):
    assert read_grid(save(text)).free.tolist() == [[1, 1, 0], [0, 1, 1], [1, 0, 1]]


def test_marked_and_faulty_mazes(save):
    assert read_grid(save("####\n#S #\n# G#\n####"))[1:] == ((1, 1), (2, 2))
    assert "walls='1'" in refusal(read_grid, save("0 1\n0 0"))
    assert read_grid(save("0 1\n0 0"), walls="1").free.tolist() == [[1, 0], [1, 1]]
    assert read_grid(save("1,0\n1,1"), walls="0").free.tolist() == [[1, 0], [1, 1]]
    assert read_grid(save("10\n11"), walls="0").free.tolist() == [[1, 0], [1, 1]]
    assert "line 2" in refusal(read_grid, save("..#\n..\n..."))
    assert "walls='#X'" in refusal(read_grid, save("..#\n..X"))
    assert "line 2" in refusal(read_grid, save("# #\n\n  #"))
    assert "'?' in column 2" in refusal(read_grid, save("..#\n.?."))
    assert "line 2" in refusal(read_grid, save("S.#\n.S."))
    assert "height is 2" in refusal(read_grid, save("type octile\nheight 2\nwidth 1\nmap\n."))
    assert "limit" in refusal(read_grid, save("type octile\nheight 99999\nwidth 99999\nmap\n."))


def test_scenarios_give_rows_before_columns(save):
    text = "version 1\n\n3\tmy maps/a.map\t9\t8\t1\t2\t3\t4\t2.828\n"
    assert read_scenarios(save(text)) == [((2, 1), (4, 3), 2.828, 3, "my maps/a.map")]
    assert "line 2" in refusal(read_scenarios, save("version 1\n0 a.map 9 8 1 8 3 4 2"))


def test_dimacs(save):
    path = save("c roads\np sp 3 3\na 1 2 5\na 1 2 4\na 2 1 9\n", "r.gr")
    save("p aux sp co 3\nv 1 -73 41\nv 2 0 0\nv 3 5 5\n", "r.co")
    graph = read_graph(path)
    assert costs(graph) == {(1, 2): 4, (2, 1): 9}
    assert (list(graph), graph.nodes[1]) == ([1, 2, 3], {"x": -73, "y": 41})
    assert "promises 2" in refusal(read_graph, save("p sp 2 2\na 1 2 5", "s.gr"))
    assert "line 2" in refusal(read_graph, save("p sp 2 1\na 0 2 5", "s.gr"))
    assert "limit" in refusal(read_graph, save("p sp 99999999999 1", "s.gr"))


def graphml(body, keys="", direction="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{direction}">{body}</graph></graphml>'


def test_graphml_defaults_and_labels(save):
    keys = """<key id="w" for="edge" attr.name="Cost"><default>7</default></key>
        <key id="l" for="node" attr.name="label"/>"""
    body = """<edge source="n0" target="n1"><data key="w">2</data></edge>
        <node id="n0"><data key="l">A</data></node>
        <node id="n1"><data key="l">B</data></node>
        <node id="n2"><data key="l">C</data></node>
        <edge source="n1" target="n2"/>"""
    graph = read_graph(save(graphml(body, keys, "directed"), "g.graphml"))
    assert costs(graph) == {("A", "B"): 2, ("B", "C"): 7}


def test_graphml_of_mixed_directions_and_undeclared_keys(save):
    body = """<edge source="a" target="b" directed="true"><data key="weight">2</data></edge>
        <edge source="b" target="c" directed="false"><data key="weight">3</data></edge>
        <edge source="c" target="d"><data key="weight">4</data></edge>"""
    edges = {("a", "b"): 2, ("b", "c"): 3, ("c", "b"): 3, ("c", "d"): 4}
    assert costs(read_graph(save(graphml(body, "", "directed"), "g.graphml"))) == edges
    assert costs(read_graph(save(graphml(body), "g.graphml"))) == edges | {("d", "c"): 4}


def test_graphml_keeps_the_edges_inside_a_group(save):
    inner = '<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph>'
    text = graphml(f'<node id="group">{inner}</node><edge source="b" target="c"/>', "", "directed")
    assert costs(read_graph(save(text, "g.graphml"))) == {("a", "b"): 1, ("b", "c"): 1}
    twice = "<graphml><graph/><graph/></graphml>"
    assert "2 graphs" in refusal(read_graph, save(twice, "g.graphml"))


def test_a_drawing_from_yed(save):
    def node(name, words, y):
        shape = f'<y:Geometry x="1" y="{y}"/><y:NodeLabel>{words}</y:NodeLabel>'
        return f'<node id="{name}"><data key="n"><y:ShapeNode>{shape}</y:ShapeNode></data></node>'

    text = f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns"
        xmlns:y="http://www.yworks.com/xml/graphml">
        <key id="n" for="node" yfiles.type="nodegraphics"/>
        <key id="e" for="edge" yfiles.type="edgegraphics"/>
        <graph edgedefault="directed">{node("n0", "S", 10)}{node("n1", "G", 50)}
        <edge id="e0" source="n0" target="n1"><data key="e"><y:PolyLineEdge>
        <y:EdgeLabel>2.5</y:EdgeLabel></y:PolyLineEdge></data></edge></graph></graphml>"""
    graph = read_graph(save(text, "g.graphml"))
    assert (costs(graph), graph.nodes["G"]) == ({("S", "G"): 2.5}, {"x": 1, "y": -50})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.json", '{"A": [["B", 2.5], ["C", 7]], "B": [["C", 3]]}'),
        ("g.json", '{"A": {"B": {"weight": 2.5}, "C": {"weight": 7}}, "C": {"B": {"weight": 3}}}'),
        ("g.json", '{"A": {"B": 2.5, "C": 7}, "B": {"A": 2.5, "C": 3}, "C": {"A": 7, "B": 3}}'),
        (
            "g.dot",
            'graph { node [shape=box]; "A" -- B [label="2.5"] B--C [label=3] A--C [label=7] }',
        ),
        ("g.gv", "graph { {rank=same; A B} A--B [weight=2.5] B--C [weight=3] C--A [weight=7] }"),
    ],
)
def test_one_graph_in_json_and_dot(save, name, text):
    assert costs(read_graph(save(text, name))) == ABC


@pytest.mark.parametrize(
    ("name", "text", "clue"),
    [
        ("g.json", '{"A": {"B": 1}, "B": {"A": 2}}', "directed=True"),
        ("g.json", '{"A": {"B": 1}, "B": {"A": 1, "C": 2}}', "directed=True"),
        ("g.json", '{"A": {"B": 1, "B": 2}}', "repeated"),
        ("g.json", '{"A": "BC"}', "neighbours"),
        ("g.dot", "graph { A -- B [label=1]; subgraph s { B -- C [label=2] } }", "subgraph"),
        ("g.dot", "digraph { A -> B [dir=back] }", "dir="),
        ("g.dot", "graph { edge [weight=2]; A -- B }", "each cost on its edge"),
        ("g.dot", 'graph { A -- B [label="5 km"] }', "5 km"),
        ("g.dot", "graph { A -- ", "DOT"),
        ("g.graphml", graphml('<edge source="a" target="b"><data>1</data></edge>'), "'key'"),
    ],
)
def test_doubtful_documents_are_refused(save, name, text, clue):
    assert clue in refusal(read_graph, save(text, name))


def test_a_file_with_two_readings_is_asked_about(save):
    assert "decimal commas" in refusal(read_heuristic, save("Gate 1,7\nHall 2,4"))
    assert read_heuristic(save("name,h\nGate 1,7\nHall 2,4")) == {"Gate 1": 7, "Hall 2": 4}
    assert read_heuristic(save("name ,h \nGate 1,7\nHall 2,4")) == {"Gate 1": 7, "Hall 2": 4}
    assert read_heuristic(save("name h\nGate 1,7\nHall 2,4")) == {"Gate": 1.7, "Hall": 2.4}
    assert "spaces floor" in refusal(read_grid, save("S   #\n#   G"))


def test_json_shapes_and_faults(save):
    def read(edges, nodes="ABC", **options):
        text = json.dumps({"nodes": [{"name": node} for node in nodes], "links": edges})
        return costs(read_graph(save(text, "g.json"), **options))

    ab, bc = {"source": 0, "target": 1}, {"source": "B", "target": "C"}
    assert read([ab | {"value": 1.234}]) == both_ways({("A", "B"): 1.234})
    assert read([ab], directed=True) == {("A", "B"): 1}
    assert read([ab | {"km": 2, "length": 3}], weight="km", directed=True) == {("A", "B"): 2}
    assert "'B' to 'C', 'weight' is missing" in refusal(read, [ab | {"weight": 2}, bc])
    assert "weight='km'" in refusal(read, [ab | {"km": 2, "toll": 3}])
    assert "two costs" in refusal(read, [ab | {"weight": 2}, ab | {"weight": 3}])
    assert "'C'" in refusal(read, [bc], nodes="AB")
    assert read([bc | {"source": "B\u00a0"}], directed=True) == {("B", "C"): 1}
    assert "True" in refusal(read, [ab | {"weight": True}])
    assert "deeply" in refusal(read_graph, save("[" * 100_000, "g.json"))


NAMES = ["A", "a", "NA", "007", "Hà Nội", "x", "u", "v", "to", "$1", "<b>", "St. Paul, MN", "12"]


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("seed", range(20))
def test_what_networkx_and_pandas_write_reads_back(tmp_path, seed, mark):
    rng, directed, named = random.Random(f"{seed}{mark}"), seed % 2 == 0, seed % 4 < 2
    size = rng.randint(2, 8)
    graph = nx.gnp_random_graph(size, 0.5, seed=rng.randrange(999), directed=directed)
    nx.add_path(graph, range(size))
    if named:
        graph = nx.relabel_nodes(graph, dict(enumerate(rng.sample(NAMES, size))))
    for u, v in graph.edges:
        graph[u][v]["weight"] = rng.choice([1, 2, 3, 0.25, 17.5, 1200])
    style = {"sep": mark, "decimal": "," if mark == ";" else "."}
    edges, matrix = nx.to_pandas_edgelist(graph), nx.to_pandas_adjacency(graph)
    edges.to_csv(tmp_path / "edges.csv", index=rng.random() < 0.5, **style)
    edges.to_csv(tmp_path / "bare.csv", index=False, header=False, **style)
    matrix.to_csv(tmp_path / "matrix.csv", **style)
    if not named:
        matrix.to_csv(tmp_path / "plain.csv", index=False, header=False, **style)
    nx.write_graphml(graph, tmp_path / "g.graphml")
    (tmp_path / "g.json").write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
    for path in tmp_path.iterdir():
        assert costs(read_graph(path, directed)) == costs(graph), path.read_text("utf-8")


def test_a_workbook_from_pandas(tmp_path):
    pd.DataFrame([(1, 2, 1.234), (2, 3, 5)], columns=["u", "v", "w"]).to_excel(tmp_path / "a.xlsx")
    assert costs(read_graph(tmp_path / "a.xlsx")) == both_ways({(1, 2): 1.234, (2, 3): 5})


def test_an_osmnx_map_agrees_with_networkx(public):
    path = public / "roads" / "hanoi.graphml"
    ours, theirs = read_graph(path), nx.read_graphml(path, node_type=int)
    assert ours.graph["crs"] == "epsg:4326"
    assert dict(ours.nodes(data="x")) == {n: float(x) for n, x in theirs.nodes(data="x")}
    assert costs(ours) == {
        (u, v): min(float(edge["length"]) for edge in theirs[u][v].values())
        for u, v in theirs.edges()
    }


def test_moving_ai_queries_lie_on_free_cells(public):
    paths = list((public / "movingai").glob("*.map"))
    assert paths
    for path in paths:
        free = read_grid(path).free
        assert all(free[s.start] and free[s.goal] for s in read_scenarios(f"{path}.scen"))


SAMPLES = {
    "a.csv": 'Roads,,\nfrom,to,cost\nA,B,2.5\n"B",C,3\nA,C,7\n',
    "b.txt": "3\n0 4 1\n4 0 2\n1 2 0\n",
    "c.csv": ";P;Q;R\nP;;4;1\nQ;4;;2,5\nR;1;2,5;\n",
    "d.txt": "S 0\nA 4\nG 0\n",
    "e.txt": "S.#\n..G\n",
    "f.map": "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n",
    "g.gr": "p sp 2 1\na 1 2 5\n",
    "h.json": '{"nodes":[{"id":1,"x":1,"y":2},{"id":2,"pos":[1,2]}],'
    '"edges":[{"source":1,"target":2,"w":3}]}',
    "i.graphml": graphml(
        '<node id="a"/><edge source="a" target="a"><data key="w">1</data></edge>', '<key id="w"/>'
    ),
    "l.dot": "graph { A -- B [label=2] }",
    "j.xlsx": "PK",
    "k.scen": "version 1\n0 a.map 9 9 1 2 3 4 2.8\n",
}
JUNK = [*',;\t \n"#-./_|[]()012x\0²٣é', "inf", "1e999", "9" * 5000, "null", "[]", "{}", "", "h"]


def mangled(text, rng):
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(JUNK) + text[at + rng.choice([0, 1, 1, 3, 9]) :]
    return text


@pytest.mark.parametrize("name", SAMPLES)
def test_garbage_is_read_or_refused_in_a_few_words(save, name):
    rng = random.Random(name)
    for attempt in range(60):
        path = save(mangled(SAMPLES[name], rng) if attempt % 10 else rng.randbytes(80), name)
        for read in READERS:
            try:
                read(path)
            except ValueError as error:
                assert str(error).startswith(name) and len(str(error)) < 400


@pytest.mark.parametrize("read", READERS)
def test_what_is_not_a_file(read, tmp_path):
    for path in [None, 3, b"a", "", "a\0b", "x" * 9999, tmp_path, tmp_path / "none.csv"]:
        assert len(refusal(read, path)) < 400
