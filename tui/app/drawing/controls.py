"""A block's controls as rows."""

import os

from rich.cells import cell_len

from tui.charts.cells import Row, fit, shorten, shown
from tui.charts.theme import Theme
from tui.course.controls import Choice, Control, File, Slider, Toggle, Value
from tui.learner.experiment import OpenExperiment

LEAST_COLUMN = 30
LONGEST_TRACK = 25


def control_rows(
    experiment: OpenExperiment, width: int, most: int, theme: Theme, active: bool
) -> list[Row]:
    """At most `most` rows: in two columns if that saves room, and then scrolling with the focus."""
    controls = list(experiment.code.controls.items())
    columns = 2 if len(controls) > min(most, 3) and width >= 2 * LEAST_COLUMN else 1
    count = -(-len(controls) // columns)
    size = (width - 1 if count > most else width) // columns
    rows: list[Row] = [[] for _ in range(count)]
    for first in range(0, len(controls), max(count, 1)):
        column = controls[first : first + count]
        names = min(max(cell_len(shown(c.label, theme)) for _, c in column), size - 14)
        digits = max([4, *(c.widest for _, c in column if isinstance(c, Slider))])
        for y, (name, control) in enumerate(column):
            focused = active and first + y == experiment.focus
            label = fit([(shown(control.label, theme), "accent bold" if focused else "dim")], names)
            value = experiment.settings[name]
            setting = _setting(control, value, size - names - 5, digits, focused, theme)
            cell = [("▸ " if focused else "  ", "accent bold"), *label, ("  ", ""), *setting]
            rows[y] += [*fit(cell, size - 1), (" ", "")]
    if count <= most:
        return rows
    top = max(0, min(experiment.focus % count - most // 2, count - most))
    rows = rows[top : top + most]
    if top > 0:
        rows[0].append(("▴", "accent"))
    if top + most < count:
        rows[-1].append(("▾", "accent"))
    return rows


def _setting(
    control: Control, value: Value, width: int, digits: int, focused: bool, theme: Theme
) -> Row:
    """A slider's number gets `digits` cells all down a column, so that the tracks line up."""
    text, style = shown(control.format(value), theme), "accent" if focused else "dim"
    if isinstance(control, Slider):
        digits = max(digits, len(text))
        length = min(width - digits - 1, LONGEST_TRACK)
        if length < 3:
            return [(text, "bold")]
        at = round(control.share(value) * (length - 1))
        filled = "=" * at + "O" if theme.ascii else "━" * at + "●"
        return [
            (text.ljust(digits + 1), "bold"),
            (filled, style),
            ("─" * (length - 1 - at), "faint"),
        ]
    if isinstance(control, Toggle):
        return [("● " if value else "○ ", style), (text, "bold")]
    if isinstance(control, Choice):
        row = [("‹ ", style), (shorten(text, width - 4), "bold"), (" ›", style)]
        place = f" {control.options.index(value) + 1}/{len(control.options)}"
        return [*row, (place, "dim")] if cell_len(text + place) + 4 <= width else row
    if not text:
        invitation = "Enter to choose" if isinstance(control, File) else "Enter to type"
        return [(invitation if len(invitation) <= width else "Enter", "dim italic")]
    return [(os.path.basename(text) if isinstance(control, File) else f"“{text}”", "bold")]
