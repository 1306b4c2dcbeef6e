"""The figure makers that a live block calls. Each turns arrays into a figure of plain data.

A maker only notes its arguments. The work is done if and when `show` sends that frame.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, Literal, ParamSpec, TypeVar

import numpy as np

from engine.arrays import Array
from engine.tensor import Tensor
from tui.charts import figures
from tui.charts.figures import Axis, Limits

P = ParamSpec("P")
T = TypeVar("T")

MOST_POINTS, MOST_ROWS, MOST_SIDE = 2000, 2000, 256
GRID = (40, 72)  # Rows and columns at which a classifier is asked for its regions.


def lazy(maker: Callable[P, T]) -> Callable[P, Callable[[], T]]:
    @wraps(maker)
    def later(*args: P.args, **kwargs: P.kwargs) -> Callable[[], T]:
        return partial(maker, *args, **kwargs)

    return later


def now(item: Any) -> Any:
    """What `item` stands for, once every function in the way has been called."""
    while callable(item):
        item = item()
    return item


def plain(value: Any) -> Any:
    """`value` as numbers, strings, lists and dicts, which the app can read without NumPy."""
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, (np.ndarray, np.generic)):
        if value.size > 100_000:
            return f"an array of shape {value.shape}"
        return value.tolist() if value.dtype.kind in "biuf" else plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(item) for item in value[:100_000]]
    if type(value) is int and value.bit_length() > 1000:
        return np.inf if value > 0 else -np.inf
    return value if value is None or type(value) in (bool, int, float) else str(value)[:100_000]


def _array(values: Any, dimensions: int, what: str) -> Array:
    values = values.data if isinstance(values, Tensor) else values
    if isinstance(values, (list, tuple)) and any(isinstance(v, Tensor) for v in values[:1]):
        values = plain(values)
    array = np.asarray(values, dtype=np.float64)
    if array.ndim != dimensions:
        kind = ("one number", "a list of numbers", "a table of numbers")[dimensions]
        raise ValueError(f"{what} must be {kind}, but the shape is {array.shape}.")
    return array


def _names(labels: Any, count: int, what: str) -> list[str]:
    names = [str(label)[:200] for label in (range(count) if labels is None else labels)]
    if len(names) != count:
        raise ValueError(f"{what}: there are {len(names)} labels for {count} entries.")
    return names


def _limits(lim: Any) -> Limits:
    low, high = (None, None) if lim is None else lim
    return (None if low is None else float(low), None if high is None else float(high))


def _format(fmt: str) -> str:
    if len(format(0.5, fmt)) > 40 or not format(0.5, fmt).isprintable():
        raise ValueError(f"The format {fmt!r} doesn't give a short number.")
    return str(fmt)


def _index(mark: Any) -> int | None:
    return None if mark is None else int(mark)


@lazy
def bars(
    labels: Any, values: Any, title: str = "", lim: Any = None, fmt: str = ".4g", mark: Any = None
) -> figures.Bars:
    groups, names = {}, []
    for name, group in (values if isinstance(values, Mapping) else {"": values}).items():
        heights = _array(group, 1, "The bars' values")
        names = _names(labels, len(heights), "bars")[:MOST_ROWS]
        groups[str(name)] = heights[:MOST_ROWS].tolist()
    return figures.Bars(str(title), names, groups, _limits(lim), _format(fmt), _index(mark))


def _series(kind: Literal["line", "points"], x: Any, y: Any, label: str) -> figures.Series:
    xs, ys = _array(x, 1, "x"), _array(y, 1, "y")
    if len(xs) != len(ys):
        raise ValueError(f"{kind} needs as many x as y, but has {len(xs)} and {len(ys)}.")
    if len(xs) > MOST_POINTS:  # Keep each stretch's lowest and highest point, and both ends.
        stretches = np.array_split(np.arange(len(xs)), MOST_POINTS // 2 - 1)
        picks = [s[pick(ys[s])] for s in stretches for pick in (np.argmin, np.argmax)]
        evenly = np.linspace(0, len(xs) - 1, MOST_POINTS).astype(int)
        kept = np.unique([0, *picks, len(xs) - 1]) if kind == "line" else evenly
        xs, ys = xs[kept], ys[kept]
    return figures.Series(kind, xs.tolist(), ys.tolist(), str(label))


@lazy
def line(x: Any, y: Any, label: str = "") -> figures.Series:
    return _series("line", x, y, label)


@lazy
def points(x: Any, y: Any, label: str = "", letters: Any = None) -> figures.Series:
    series = _series("points", x, y, label)
    if letters is not None:
        series.letters = _names(letters, len(series.x), f"points, up to {MOST_POINTS:,}")
    return series


@lazy
def level(y: Any, label: str = "") -> figures.Series:
    return figures.Series("level", [], [float(_array(y, 0, "A level"))], str(label))


@lazy
def plot(
    *series: Any,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    xlim: Any = None,
    ylim: Any = None,
    xlog: bool = False,
    ylog: bool = False,
) -> figures.Plot:
    drawn = [now(one) for one in series]
    if len(drawn) > 64 or not all(isinstance(one, figures.Series) for one in drawn):
        raise ValueError("plot takes up to 64 of line(x, y), points(x, y) and level(y).")
    x, y = (
        Axis(str(xlabel), _limits(xlim), bool(xlog)),
        Axis(str(ylabel), _limits(ylim), bool(ylog)),
    )
    return figures.Plot(str(title), drawn, x, y)


@lazy
def regions(
    classify: Callable[[Array], Any] | None,
    xy: Any,
    labels: Any,
    names: Sequence[str],
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    xlim: Any = None,
    ylim: Any = None,
) -> figures.Regions:
    places, classes = _array(xy, 2, "xy"), _array(labels, 1, "labels").astype(int)
    if places.shape != (len(classes), 2) or ((classes < 0) | (classes >= len(names))).any():
        raise ValueError("regions needs points of shape (n, 2), and n labels that index the names.")
    (left, right), (bottom, top) = _span(places[:, 0], xlim), _span(places[:, 1], ylim)
    grid = []
    if classify is not None:
        xs, ys = np.meshgrid(np.linspace(left, right, GRID[1]), np.linspace(top, bottom, GRID[0]))
        found = classify(np.column_stack([xs.ravel(), ys.ravel()]))
        grid = _array(found, 1, "The classes").astype(int).reshape(GRID).tolist()
    kept = slice(None, None, max(1, -(-len(classes) // MOST_POINTS)))
    dots = list(zip(*places[kept].T.tolist(), classes[kept].tolist(), strict=True))
    x, y = Axis(str(xlabel), (left, right)), Axis(str(ylabel), (bottom, top))
    return figures.Regions(str(title), grid, dots, _names(names, len(names), "regions"), x, y)


def _span(values: Array, lim: Any) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = _limits(lim)
    low = float(finite.min() if len(finite) else 0) if low is None else low
    high = float(finite.max() if len(finite) else 1) if high is None else high
    return (low, high) if high > low else (low - 1, low + 1)


def _matrix(values: Any) -> figures.Matrix:
    matrix = _array(values, 2, "A heat map")
    if not 1 <= min(matrix.shape) <= max(matrix.shape) <= MOST_SIDE:
        raise ValueError(f"A heat map has 1 to {MOST_SIDE} rows and columns, not {matrix.shape}.")
    return matrix.tolist()


@lazy
def heat(
    matrix: Any,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    rows: Any = None,
    columns: Any = None,
    lim: Any = None,
    fmt: str | None = None,
) -> figures.Heat:
    cells = _matrix(matrix)
    names = _names(rows, len(cells), "rows"), _names(columns, len(cells[0]), "columns")
    labels = str(xlabel), str(ylabel)
    return figures.Heat(str(title), cells, *names, *labels, _limits(lim), fmt and _format(fmt))


@lazy
def tiles(matrices: Any, labels: Any = None, title: str = "") -> figures.Tiles:
    cells = [_matrix(matrix) for matrix in matrices]
    return figures.Tiles(str(title), cells, _names(labels, len(cells), "tiles"))


@lazy
def table(
    header: Any, rows: Any, title: str = "", fmt: str = ".4g", mark: Any = None
) -> figures.Table:
    names = [str(name) for name in header]
    cells = [[_cell(cell) for cell in row] for row in list(rows)[:MOST_ROWS]]
    if not names or any(len(row) != len(names) for row in cells):
        raise ValueError(f"Each row of this table needs {len(names)} entries, like its header.")
    return figures.Table(str(title), names, cells, _format(fmt), _index(mark))


def _cell(value: Any) -> str | float:
    value = plain(value)
    return value if type(value) in (int, float) else "" if value is None else str(value)[:500]


@lazy
def graph(
    tensor: Tensor,
    names: Mapping[str, Any] | None = None,
    active: Tensor | None = None,
    title: str = "",
) -> figures.Graph:
    order = tensor.history()
    if len(order) > 200:
        raise ValueError(f"This graph has {len(order)} nodes; up to 200 can be drawn.")
    place = {node: i for i, node in enumerate(order)}
    named = {id(node): f"t{i}" for i, node in enumerate(order)}
    named |= {id(item): str(name) for name, item in (names or {}).items()}

    def called(source: Any) -> str:
        return named.get(id(source)) or ("constant" if np.ndim(source) else _brief(source))

    nodes = [
        figures.Node(
            named[id(node)],
            _formula(node.op, [called(source) for source, _ in node.inputs]),
            [place[source] for source, _ in node.inputs if isinstance(source, Tensor)],
            str(node.shape),
            _brief(node.data),
            "" if node.grad is None else _brief(node.grad),
        )
        for node in order
    ]
    return figures.Graph(str(title), nodes, None if active is None else place.get(active))


def _formula(op: str, inputs: list[str]) -> str:
    return f"{op}({', '.join(inputs)})" if op.isidentifier() and inputs else f" {op} ".join(inputs)


def _brief(array: Array) -> str:
    flat = np.ravel(array)
    shown = [f"{x:z.4g}" if flat.size == 1 else f"{x:z.2f}" for x in flat[:3].tolist()]
    return " ".join(shown) + ("…" if flat.size > 3 else "")


@lazy
def note(text: str, title: str = "") -> figures.Note:
    return figures.Note(str(title), str(text)[:20_000])


MAKERS = {
    maker.__name__: maker
    for maker in (bars, line, points, level, plot, regions, heat, tiles, table, graph, note)
}


def frame(items: Sequence[Any], values: Mapping[str, Any], progress: Any) -> figures.Frame:
    """The arguments of one call of `show`, as plain data."""
    made = [now(item) for item in items]
    made = [figures.Plot("", [f]) if isinstance(f, figures.Series) else f for f in made]
    if len(made) > 16 or not all(isinstance(figure, figures.Figure) for figure in made):
        raise ValueError(
            "show takes up to 16 figures, such as bars(...), and named values: show(p=p)."
        )
    share = None if progress is None else float(np.clip(np.nan_to_num(progress), 0, 1))
    return figures.Frame(made, {name: plain(now(value)) for name, value in values.items()}, share)
