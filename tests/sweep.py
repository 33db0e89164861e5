"""Pasted into a lesson's kernel, to move every control that the lesson makes."""

import ipywidgets


def collect_controls():
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    return made


def settings_of(control):
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        return [control.max, control.min, (control.min + control.max) // 2]
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return [not control.value, control.value]
    if hasattr(control, "options") and isinstance(control.index, int):
        values = control._options_values
        return [values[-1], values[0], values[len(values) // 2]]
    return []


def sweep(controls):
    """Set each control to its ends and middle, and press each button. Returns how many moved.

    Buttons of the class "costly" start long runs, and are left alone. A grid has hundreds of
    cells that are all alike, so only some of those are clicked.
    """
    ipywidgets.Widget._send = lambda *_, **__: None  # no browser listens, and nbval would drown
    moved = 0
    for number, control in enumerate(list(controls)):
        if control.comm is None or getattr(control, "disabled", True):
            continue
        if str(control.tooltip).startswith("row ") and number % 19:
            continue
        if isinstance(control, ipywidgets.Button) and "costly" not in control._dom_classes:
            for callback in control._click_handlers.callbacks:  # click() would swallow errors
                callback(control)
            moved += 1
        for value in settings_of(control):
            control.value = value
        moved += bool(settings_of(control))
    return moved
