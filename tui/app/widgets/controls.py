"""A block's controls as rows."""

import os

from rich.cells import cell_len

from tui.charts.cells import Row, fit, shorten, shown
from tui.charts.theme import Theme
from tui.course.controls import Choice, Control, File, Slider, Toggle, Value
from tui.learner.bench import Bench


def control_rows(bench: Bench, width: int, most: int, look: Theme, active: bool) -> list[Row]:
    """At most `most` rows: in two columns if need be, and then scrolling with the focus."""
    controls = list(bench.code.controls.items())
    columns = 2 if len(controls) > min(most, 4) and width >= 60 else 1
    count = -(-len(controls) // columns)
    size = (width - 2 * (count > most)) // columns
    rows: list[Row] = [[] for _ in range(count)]
    for column in range(columns):
        own = list(enumerate(controls))[column * count : (column + 1) * count]
        names = min(max((cell_len(c.label) for _, (_, c) in own), default=0), size // 2)
        room = max([6, *(c.widest for _, (_, c) in own if isinstance(c, Slider))])
        for row, (i, (name, control)) in zip(rows, own, strict=False):
            focused = active and i == bench.focus
            label = fit([(shown(control.label, look), "accent bold" if focused else "dim")], names)
            setting = _setting(control, bench.settings[name], size - names - 5, room, focused, look)
            cell = [("▸ " if focused else "  ", "accent bold"), *label, ("  ", ""), *setting]
            row += [*fit(cell, size - 1), (" ", "")]
    if count <= most:
        return rows
    top = max(0, min(bench.focus % count - most // 2, count - most))
    rows = rows[top : top + most]
    rows[0] += [("▴", "accent")] * (top > 0)
    rows[-1] += [("▾", "accent")] * (top + most < count)
    return rows


def _setting(
    control: Control, value: Value, width: int, room: int, focused: bool, look: Theme
) -> Row:
    """`room` is for a slider's number. It is the same down a column, so that the tracks line up."""
    text, ink = shown(control.format(value), look), "accent" if focused else "dim"
    if isinstance(control, Slider):
        room = max(room, len(text))
        length = max(2, min(width - room - 1, 25))
        at = round(control.share(value) * (length - 1))
        filled = ("=" if look.ascii else "━") * at + ("O" if look.ascii else "●")
        return [(text.ljust(room + 1), "bold"), (filled, ink), ("─" * (length - 1 - at), "faint")]
    if isinstance(control, Toggle):
        return [("● " if value else "○ ", ink), (text, "bold")]
    if isinstance(control, Choice):
        place = f" {control.options.index(value) + 1}/{len(control.options)}"
        return [("‹ ", ink), (shorten(text, width - 4), "bold"), (" ›", ink), (place, "dim")][
            : 4 if cell_len(text + place) + 4 <= width else 3
        ]
    if not text:
        return [("Enter to choose" if isinstance(control, File) else "Enter to type", "dim italic")]
    return [(os.path.basename(text) if isinstance(control, File) else f"“{text}”", "bold")]
