"""Drawing a run over an earlier one that the learner pinned."""

from dataclasses import replace

from tui.charts.figures import Axis, Bars, Figure, Plot


def over(pinned: list[Figure], figures: list[Figure]) -> list[Figure]:
    """`figures`, with the bars and curves of their pinned counterparts added."""
    paired = [_over(old, new) for old, new in zip(pinned, figures, strict=False)]
    return paired + figures[len(paired) :]


def _over(old: Figure, new: Figure) -> Figure:
    if isinstance(old, Bars) and isinstance(new, Bars) and old.labels == new.labels:
        groups = {name or "now": values for name, values in new.groups.items()}
        before = {f"pinned {name}".strip(): values for name, values in old.groups.items()}
        return replace(new, groups=groups | before, pinned=list(before))
    if isinstance(old, Plot) and isinstance(new, Plot) and _alike(old, new):
        earlier = [
            replace(series, label=f"pinned {series.label}".strip(), pinned=True)
            for series in old.series
            if series.kind != "contours" and (series.kind != "level" or series not in new.series)
        ]
        x, y = _both(old.x, new.x), _both(old.y, new.y)
        return replace(new, series=new.series + earlier, x=x, y=y)
    return new


def _alike(old: Plot, new: Plot) -> bool:
    return (old.x.label, old.y.label) == (new.x.label, new.y.label)


def _both(old: Axis, new: Axis) -> Axis:
    """An axis with room for both runs."""
    (a, b), (c, d) = old.lim, new.lim
    low = None if a is None or c is None else min(a, c)
    high = None if b is None or d is None else max(b, d)
    return replace(new, lim=(low, high))
