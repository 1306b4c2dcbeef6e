"""Plots: curves, points, levels, bands and contours between two number axes."""

from dataclasses import dataclass
from itertools import pairwise

from tui.charts.annotations import write_label, write_letters
from tui.charts.canvas import Canvas
from tui.charts.cells import Row
from tui.charts.figures import Plot, Series
from tui.charts.guard import BRAILLE, Curve, Dots, Layer
from tui.charts.heading import key
from tui.charts.pens import NEUTRAL, Pen, is_class, marker_sample, pens_for
from tui.charts.plane import PlotArea, quarter
from tui.charts.scale import AxisScale
from tui.charts.strokes import Point, strokes_within
from tui.charts.theme import Theme
from tui.text import number

DEPTH = ["contours", "band", "level", "line", "trail", "points", "spot"]  # From the back.
MOST_STEPS_MARKED = 30  # More of a trail's steps than this would hide the trail.


@dataclass(frozen=True)
class LineStyle:
    marker: str
    sample: str
    dash: tuple[int, int] | None = None


SOLID, DOTTED = LineStyle(BRAILLE, "──"), LineStyle(BRAILLE, "⠂⠂", (1, 2))
# Without colour, curves differ along their whole length: a marker on one would read as data.
ASCII_LINES = [LineStyle(character, 2 * character) for character in '.~:",;']
PLAIN_LINES = [LineStyle(BRAILLE, "⠒⠒⠒"), LineStyle(BRAILLE, "⠒ ⠒", (6, 3)), DOTTED]
PLAIN_LINES += ASCII_LINES[1:4]
ASCII_TRAIL = LineStyle("+", "++")
LEVELS, BANDS, ASCII_BANDS = "╌=≡", "░▒▓", "/\\%"


@dataclass(frozen=True)
class Appearance:
    """How one series is drawn."""

    style: str
    tint: str
    marker: str
    line: LineStyle
    level: str
    band: str


def draw_plot(canvas: Canvas, figure: Plot) -> None:
    theme = canvas.theme
    drawn = list(zip(figure.series, _appearances(figure.series, theme), strict=True))
    x = AxisScale.around((x for series in figure.series for x in series.x), figure.x)
    y = AxisScale.around((y for s in figure.series for y in (*s.y, *s.upper)), figure.y)
    is_map = any(series.kind == "contours" for series in figure.series)
    plane = PlotArea(canvas, figure, _legend(drawn, theme), x, y, is_map)

    drawn.sort(key=lambda pair: (not pair[0].pinned, DEPTH.index(pair[0].kind)))
    placed = [(series, look, _places(plane, series, series.y)) for series, look in drawn]
    layers: list[Layer] = []
    for series, look, places in placed:
        if series.kind == "band":
            _paint_band(plane, places, _places(plane, series, series.upper), look)
        elif series.kind == "contours":
            plane.draw_beneath([Curve(places, look.line.marker, "contour", look.line.dash)])
        else:
            layers += _layers(plane, series, look, places)
    plane.draw(layers)
    _annotate(plane, placed)


def _appearances(every: list[Series], theme: Theme) -> list[Appearance]:
    """Series with the same label look alike."""
    names = [series.label or f"\n{i}" for i, series in enumerate(every)]

    def named(*kinds: str) -> list[str]:
        chosen = [pair for pair in zip(names, every, strict=True) if pair[1].kind in kinds]
        chosen.sort(key=lambda pair: pair[1].pinned)
        return list(dict.fromkeys(name for name, _ in chosen))

    curves, levels, bands = named("line", "trail"), named("level"), named("band")
    scatters = named("points", "trail")
    pinned = [name for name, series in zip(names, every, strict=True) if series.pinned]
    # Data takes the first colours, so that adding a band or a level recolours nothing.
    coloured = named("line", "trail", "points") + [n for n in named("spot") if is_class(n)]
    pens = pens_for(name for name in [*coloured, *bands, *levels] if name not in pinned)
    appearances = []
    for name, series in zip(names, every, strict=True):
        pen = pens.get(name, Pen(NEUTRAL))
        if series.kind == "band" and not series.label and curves:
            pen = pens.get(curves[0], pen)
        fills = ASCII_BANDS if theme.ascii else BANDS
        alone = len(scatters) == 1 and series.kind != "spot"
        appearances.append(
            Appearance(
                style="dim" if series.pinned else pen.style,
                tint=pen.tint,
                marker=pen.marker(theme, alone),
                line=_line_style(series, name, curves, theme),
                level=LEVELS[levels.index(name) % len(LEVELS)] if name in levels else "",
                band=fills[bands.index(name) % len(fills)] if name in bands else "",
            )
        )
    return appearances


def _line_style(series: Series, name: str, curves: list[str], theme: Theme) -> LineStyle:
    if series.kind == "contours" and not theme.tints and not theme.ascii:
        return DOTTED
    if name in curves and len(curves) > 1 and not theme.depth:
        lines = ASCII_LINES if theme.ascii else PLAIN_LINES
        return lines[curves.index(name) % len(lines)]
    return ASCII_TRAIL if series.kind == "trail" and theme.ascii else SOLID


def _legend(drawn: list[tuple[Series, Appearance]], theme: Theme) -> list[Row]:
    samples: dict[str, dict[str, tuple[str, str]]] = {}
    for series, look in drawn:
        label, sample, style = series.label, look.line.sample, look.style
        if not label or series.kind == "spot":
            continue
        if series.kind == "points":
            letters = [text[0] for text in series.letters if text.isascii() and text.isalnum()]
            sample = letters[0] if letters else marker_sample(look.marker)
        elif series.kind == "level":
            sample = 2 * (LEVELS[0] if theme.depth and not theme.ascii else look.level)
        elif series.kind == "band":
            sample, style = ("  ", f"on {look.tint}") if theme.tints else (look.band, style)
        elif series.kind == "contours":
            style = "contour"
            if series.heights:
                label += f" {number(series.heights[0], '.3g')}–{number(series.heights[-1], '.3g')}"
        samples.setdefault(label, {})[series.kind] = (sample, style)
    legend = []
    for label, kinds in samples.items():
        if "line" in kinds and "points" in kinds and theme.depth:
            del kinds["line"]  # The colour says which curve, in fewer columns.
        *others, last = kinds.values()
        legend.append([*others, *key(*last, label, theme)])
    return legend


def _places(plane: PlotArea, series: Series, heights: list[float]) -> list[Point | None]:
    if series.x:
        return [plane.place(x, y) for x, y in zip(series.x, heights, strict=True)]
    # A level has no x, and nor has a band from side to side.
    if not heights:
        return []
    row = plane.row(heights[0])
    return [None, None] if row is None else [(0, row), (plane.area.width - 0.01, row)]


def _layers(
    plane: PlotArea, series: Series, look: Appearance, places: list[Point | None]
) -> list[Layer]:
    theme = plane.canvas.theme
    inside = [place for place in places if place and plane.holds(place)]
    if series.kind == "level":
        if inside and theme.depth and not theme.ascii:
            return [Curve(places, BRAILLE, look.style, (2, 2))]
        return [Curve(inside, look.level, look.style)]
    curve = Curve(places, look.line.marker, look.style, look.line.dash)
    if series.kind == "line" or (series.kind == "trail" and len(places) > MOST_STEPS_MARKED):
        return [curve]
    if series.letters:
        return []
    dots = Dots(list({quarter(place) for place in inside}), look.marker, look.style)
    return [curve, dots] if series.kind == "trail" else [dots]


def _paint_band(
    plane: PlotArea, lows: list[Point | None], highs: list[Point | None], look: Appearance
) -> None:
    edges = [(a[0], a[1], b[1]) if a and b else None for a, b in zip(lows, highs, strict=True)]
    spans: dict[int, tuple[float, float]] = {}  # The two edges' rows, in each column.
    for edge in edges:
        if edge and 0 <= edge[0] < plane.area.width:
            spans[int(edge[0])] = edge[1:]
    for a, b in pairwise(edges):
        if a and b and a[0] < b[0]:
            for column in range(max(0, round(a[0])), min(plane.area.width, round(b[0]))):
                share = max(0, min(1, (column + 0.5 - a[0]) / (b[0] - a[0])))
                spans[column] = (a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2]))
    for column, span in spans.items():
        halves = range(int(min(span) // 0.5), int(max(span) // 0.5) + 1)
        for row in range(plane.area.height):
            upper, lower = (look.tint if half in halves else "" for half in (2 * row, 2 * row + 1))
            if (upper or lower) and plane.canvas.theme.tints:
                plane.tint(column, row, upper, lower)
            elif upper or lower:
                plane.put(column, row, look.band, look.style)


def _annotate(plane: PlotArea, placed: list[tuple[Series, Appearance, list[Point | None]]]) -> None:
    """Write what goes over the data: letters, labels, and signs of what is out of sight."""
    width, height = plane.area.width, plane.area.height
    missing, lettered = 0, []
    for series, look, places in placed:
        if series.kind in ("points", "spot"):
            plane.point_beyond(places, look.style)
            missing += places.count(None) + series.left_out
        elif series.kind in ("line", "trail", "level") and not strokes_within(
            places, width, height
        ):
            known = [place for place in places if place]
            plane.point_beyond(known[-1:], look.style)
            missing += 0 if known else len(series.y)
        elif series.kind == "band" and not any(p and p[1] >= 0 for p in places):
            plane.point_beyond(places[-1:], look.style)
        elif series.kind == "band":
            highs = _places(plane, series, series.upper)
            if not any(p and p[1] < height for p in highs):
                plane.point_beyond(highs[-1:], look.style)
        if series.kind == "level" and places and places[0] and plane.holds(places[0]):
            plane.put(-1, int(places[0][1]), "┼", look.style)  # Here no curve can cover it.
        for place, letter in zip(places, series.letters, strict=False):
            if place and plane.holds(place):
                lettered.append((place, letter, look.style))
    missing += write_letters(plane, lettered)
    for series, look, places in placed:
        if series.kind == "spot" and places[0] and not series.pinned:
            write_label(plane, places[0], series.label, f"{look.style} bold")
    plane.label_axis(missing)
