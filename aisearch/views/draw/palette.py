"""One colour for one meaning, throughout the course.

The hues are Okabe and Ito's, with Paul Tol's purple, which colour-blind readers can tell apart.
The goal is a dark red, and always square.
Pictures are drawn on white cards, so they look the same in light and dark themes.
"""

INK = "#1b1f24"
MUTED = "#59636e"
FAINT = "#c3c9d0"
PAPER = "#ffffff"

SERIES = ("#0072b2", "#e69f00", "#009e73", "#aa3377", "#56b4e9", "#d55e00")
_PALE_SERIES = ("#b5dcf5", "#ffd08a", "#b3e6d3", "#efc6e0", "#dff1fc", "#f9c9b0")

# A role has a strong colour for lines, and a pale one for areas that carry text.
_ROLES = {
    "plain": (MUTED, PAPER),
    "frontier": ("#d98a00", "#ffd08a"),
    "expanded": ("#0072b2", "#b5dcf5"),
    "current": (INK, "#fff04d"),
    "path": ("#aa3377", "#efc6e0"),
    "start": ("#009e73", "#b3e6d3"),
    "goal": ("#a50f15", "#f8c4c4"),
    "dropped": ("#a4acb5", "#eef0f2"),
    "wall": ("#4a525c", "#a4acb5"),
    "blank": (FAINT, FAINT),
    "terrain": (FAINT, "#d5c9ab"),
    "good": ("#009e73", "#b3e6d3"),
    "bad": ("#d55e00", "#ff9d7a"),
    **{f"group{n}": pair for n, pair in enumerate(zip(SERIES, _PALE_SERIES, strict=True))},
}
LINE = {role: line for role, (line, _) in _ROLES.items()}
FILL = {role: fill for role, (_, fill) in _ROLES.items()}
