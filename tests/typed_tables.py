"""Random tables as people type them, each with what it means."""

import random

NAMES = [
    list("SABCDEFG"),
    ["Arad", "Sibiu", "Zerind", "Oradea", "Lugoj", "Iasi", "Neamt", "Goal"],
    ["Hà Nội", "Huế", "Vinh", "Nam Định", "Ho Chi Minh City", "Phủ Lý", "NA", "Isle of Man"],
    ["Gate 1", "Gate 2", "Hall 2", "Lab 3", "Room 101", "Exit", "Lab 1", "Hall 7"],
    ["n1", "n2", "n3", "n4", "n5", "n6", "n7", "n8"],
    list(range(8)),
    list(range(1, 9)),
]
HEADERS = {
    "edges": ["from to cost", "Source Target Weight", "u v w", "Mistä Minne Hinta", ""],
    "links": ["from to", "Source Target", "Mistä Minne", ""],
    "h": ["state h", "City Distance", "Kaupunki Arvio", "Node Heuristic", ""],
    "places": ["name x y", "Town X Y", "Paikka Itä Pohjoinen", ""],
}
KINDS = [*HEADERS, "labelled matrix", "headed matrix", "matrix"]
# A bar parts the cells of a title.
TITLES = """Week 3; Week|3; Homework; Homework 2; Exercise 4.1; Lab 2; Bài 1; Delta roads
Roads 2024
Roads of Romania; Roads|2024; Roads, 2024; Roads, in km; Heuristic values; Distance Between Towns
Adjacency matrix; My small matrix; Drawn by:|Lan; Name: Lan Nguyen; Date:|12/03/2024; Graph 1
CS 188 problem set; From A to G; Table 2: the roads; Estimates of the distance to the goal"""
NOTES = """Source: survey; Source:|survey; Source: atlas, 2024; All distances are in km; Page 1
Note: roads go both ways; Checked by Lan; END OF INPUT; # done"""


def typed_table(seed, slip=None):
    """A kind, a text and its meaning: {(u, v): cost}, {name: h} or {name: (x, y)}.

    A `slip` takes the place of the last number of the first row of data, or of the last.
    """
    rng = random.Random(seed)
    kind, separator = rng.choice(KINDS), rng.choice([",", ",", ", ", ";", "\t", " ", " ", "  "])
    names = rng.sample(rng.choice(NAMES), rng.randint(2, 7))
    names = list(range(len(names))) if kind == "matrix" else names
    names = rng.sample(NAMES[0], len(names)) if kind == "headed matrix" else names
    prices = rng.choice([range(1, 10), range(40, 400), [0.5, 2.5, 3, 17.25, 120]])
    rows, meaning = _rows(kind, names, lambda: rng.choice(prices), rng)
    if slip is not None and rows[1:]:
        rows[-1 if seed % 2 else int(isinstance(rows[0][-1], str))][-1] = slip
    mark = "," if "," not in separator and rng.random() < 0.3 else "."

    def text(cell):
        if isinstance(cell, str):
            needs_quotes = separator == " " and " " in cell and (kind != "h" or cell[-1].isdigit())
            return f'"{cell}"' if needs_quotes else cell
        return str(cell).replace(".", mark)

    def asides(texts, counts):
        chosen = rng.sample(texts.replace("\n", "; ").split("; "), rng.choice(counts))
        return [aside.split("|") for aside in chosen]

    titles, notes = asides(TITLES, [0, 1, 1, 1, 2]), asides(NOTES, [0, 0, 0, 1])
    rows = [list(map(text, row)) for row in rows]
    if separator in ",;\t" and rng.random() < 0.3:  # as a spreadsheet saves it
        rows = [[""] * (margin := seed % 3 == 0) + row for row in rows]
        titles = [title + [""] * (len(rows[0]) - len(title)) for title in titles]
        notes = [[""] * margin + note for note in notes]
    above, below = [[]] * (titles != [] and rng.random() < 0.4), [[]] * (rng.random() < 0.6)
    lines = (separator.join(row) for row in [*titles, *above, *rows, *below, *notes])
    return kind, "\n".join(lines), meaning


def _rows(kind, names, price, rng):
    header = [words] if (words := rng.choice(HEADERS.get(kind, [""])).split()) else []
    if kind == "h":
        values = {name: price() for name in names}
        return header + [list(pair) for pair in values.items()], values
    if kind == "places":
        places = {name: (price(), price()) for name in names}
        return header + [[name, *place] for name, place in places.items()], places
    pairs = [(rng.choice(names[:n]), names[n]) for n in range(1, len(names))]
    pairs += [(u, v) for u, v in zip(names, names[2:], strict=False) if (u, v) not in pairs]
    edges = {pair: 1 if kind == "links" else price() for pair in pairs}
    both = edges | {(v, u): cost for (u, v), cost in edges.items()}
    if kind in HEADERS:
        return header + [
            [*pair, cost][: 2 + (kind == "edges")] for pair, cost in edges.items()
        ], both
    gap = rng.choice([0, 0, "-", "inf"])
    rows = [[0 if u == v else both.get((u, v), gap) for v in names] for u in names]
    if kind == "labelled matrix":
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
        return [[rng.choice(["", "", "km"]), *names], *rows], both
    return [names] * (kind != "matrix") + [[len(names)]] * (
        kind == "matrix" and gap == 0
    ) + rows, both
