"""Pattern databases of both kinds, as heuristics."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from aisearch.compiled.tables.index import MAX_CELLS
from aisearch.compiled.tables.symmetry import Cells, upright
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import checked_pattern, pattern_table
from aisearch.heuristics.tile_tables import Patterns
from aisearch.search.heuristic import Heuristic
from aisearch.support.validation import one_of
from aisearch.support.wording import brief

# Each preset's board, and its groups as the tiles of the goal 0 1 2 ..., which are its cells too.
# Culberson and Schaeffer (1998):
PATTERNS = {
    "fringe": ((4, 4), [(3, 7, 11, 12, 13, 14, 15)]),
    "corner": ((4, 4), [(8, 9, 10, 12, 13, 14, 15)]),
}
# The sizes are those of Korf and Felner (2002), and of Felner, Korf and Hanan (2004):
PARTITIONS = {
    "5-5-5": ((4, 4), [(1, 2, 3, 4, 5), (6, 7, 10, 11, 15), (8, 9, 12, 13, 14)]),
    "6-6-3": ((4, 4), [(1, 4, 5, 8, 9, 12), (2, 3, 6, 7, 10, 11), (13, 14, 15)]),
    "7-8": ((4, 4), [(1, 2, 3, 4, 5, 6, 7), (8, 9, 10, 11, 12, 13, 14, 15)]),
    "6-6-6-6": (
        (5, 5),
        [
            (1, 2, 5, 6, 7, 12),
            (3, 4, 8, 9, 13, 14),
            (10, 11, 15, 16, 20, 21),
            (17, 18, 19, 22, 23, 24),
        ],
    ),
}


def pattern_db(puzzle: Any, tiles: str | Iterable[int], symmetry: bool | str = True) -> Heuristic:
    """The moves needed to bring some tiles and the blank home, whatever becomes of the others.

    `tiles` is a list, or for the 15-puzzle "fringe" or "corner" (519 MB each). Every move counts,
    so combine these databases with `max_of`, never by adding. They are consistent, and serve every
    board with the puzzle's shape and goal. `Pancakes` will do in place of a puzzle.

    The value is the best over the board's reflections. `symmetry="diagonal"` leaves out the
    mirrors, which pay a penalty, and `symmetry=False` leaves out all.

    >>> puzzle = SlidingPuzzle("867/254/3_1")
    >>> pattern_db(puzzle, [1, 2, 3])(puzzle.initial)
    23
    """
    symmetry = _checked_symmetry(symmetry)
    if not isinstance(puzzle, SlidingPuzzle):
        table = pattern_table(puzzle, tiles)
        return puzzle.make_heuristic(table, f"pattern {sorted(table.pattern)}")
    if isinstance(tiles, str):
        name, groups = tiles, _preset(puzzle, tiles, PATTERNS)
    else:
        groups = [checked_pattern(puzzle, tiles)]
        name = str(sorted(groups[0]))
    patterns = _patterns(puzzle, groups, False, symmetry)
    return puzzle.make_heuristic(patterns, f"pattern {name}", form=patterns)


def additive_pdb(
    puzzle: SlidingPuzzle, groups: str | Iterable[Iterable[int]], symmetry: bool | str = True
) -> Heuristic:
    """The sum, over disjoint groups of tiles, of the moves that each group's own tiles need.

    `groups` is a list of lists of tiles; a tile in no group counts nothing. The 15-puzzle has the
    presets "5-5-5" (2 MB), "6-6-3" (12 MB) and "7-8" (577 MB), the 24-puzzle "6-6-6-6" (510 MB).
    The sum is admissible, but not consistent. With `symmetry` the value is the best over the
    reflections that keep the goal's blank in its cell.

    >>> puzzle = SlidingPuzzle("867/254/3_1")
    >>> additive_pdb(puzzle, [[1, 2, 3], [4, 7, 8], [5, 6]])(puzzle.initial)
    23
    """
    symmetry = _checked_symmetry(symmetry)
    if not isinstance(puzzle, SlidingPuzzle):
        raise ValueError(
            f"additive_pdb needs a SlidingPuzzle, where a move moves one tile, not a "
            f"{type(puzzle).__name__}. For pancakes, use pattern_db and max_of."
        )
    if isinstance(groups, str):
        name, tiles = groups, _preset(puzzle, groups, PARTITIONS)
    else:
        tiles = checked_groups(puzzle, groups)
        name = "-".join(str(len(group)) for group in tiles)
    patterns = _patterns(puzzle, tiles, True, symmetry and "diagonal")
    h = puzzle.make_heuristic(patterns, f"additive {name}", form=patterns)
    return replace(h, consistent=False)


def _patterns(
    puzzle: SlidingPuzzle, groups: list[list[int]], additive: bool, symmetry: bool | str
) -> Patterns:
    if len(puzzle.goal) > MAX_CELLS:
        raise ValueError(f"Pattern databases are for boards of at most {MAX_CELLS} cells (5x5).")
    goal = upright(puzzle.shape, puzzle.goal)
    places: tuple[Cells, ...] = tuple(tuple(sorted(map(goal.index, group))) for group in groups)
    return Patterns(puzzle.shape, puzzle.goal, places, additive, symmetry)


def _preset(puzzle: SlidingPuzzle, name: str, presets: dict[str, Any]) -> list[list[int]]:
    """The tiles that a preset means under this puzzle's goal."""
    if name not in presets and name in PATTERNS | PARTITIONS:
        owner = "pattern_db" if name in PATTERNS else "additive_pdb"
        raise ValueError(f"{name!r} is a preset of the other kind: use {owner}(puzzle, {name!r}).")
    shape, places = presets[one_of(name, presets, "The preset")]
    if puzzle.shape != shape:
        raise ValueError(
            f"The preset {name!r} is for {shape[0]}x{shape[1]} boards, and this one is "
            f"{puzzle.shape[0]}x{puzzle.shape[1]}. List the tiles instead."
        )
    goal = upright(shape, puzzle.goal)
    # If the blank belongs inside a group, the corner's tile takes its turn.
    return [[goal[place] or goal[0] for place in group] for group in places]


def checked_groups(puzzle: SlidingPuzzle, groups: Any) -> list[list[int]]:
    """Disjoint groups of tiles as lists, or an error that says what is wrong."""
    checked: list[list[int]] = []
    for group in groups if isinstance(groups, Iterable) else ():
        if not isinstance(group, Iterable):
            break
        tiles = checked_pattern(puzzle, group, additive=True)
        for earlier in checked:
            if shared := set(tiles) & set(earlier):
                raise ValueError(
                    f"The groups {earlier} and {tiles} overlap in tile {min(shared)}. Its moves "
                    "would be counted twice, so the sum could overestimate. Make the groups "
                    "disjoint, or combine separate databases with max_of."
                )
        checked.append(tiles)
    else:
        if checked:
            return checked
    raise ValueError("groups must be a preset, or lists of tiles such as [[1, 2, 3], [4, 5]].")


def _checked_symmetry(symmetry: Any) -> bool | str:
    if isinstance(symmetry, bool) or (isinstance(symmetry, str) and symmetry == "diagonal"):
        return symmetry
    raise ValueError(f"symmetry is {brief(symmetry)}; choose from True, False, 'diagonal'.")
