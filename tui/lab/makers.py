"""The makers that a live block calls. Each turns arrays into a figure of plain data.

A maker only notes its arguments. The work is done if and when `show` sends that frame.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.tensor import Tensor
from tui.charts import figures
from tui.lab.arguments import as_array, as_format, as_limits, as_names, lazy, now, plain
from tui.lab.plot_makers import band, contours, level, line, plot, points, regions, spot, trail
from tui.lab.readouts import Readout, nats, percent, readout, unlisted

__all__ = ["MAKERS", "frame", "plain"]

MOST_ROWS, MOST_SIDE, MOST_CHARACTERS = 2000, 256, 20_000


def _title(title: str, count: int) -> str:
    """A title that says so if only the first of `count` rows can be sent."""
    if count <= MOST_ROWS:
        return str(title)
    return f"{title} (the first {MOST_ROWS:,} of {count:,})".lstrip()


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _index(mark: Any) -> int | None:
    return None if mark is None else int(mark)


@lazy
def bars(
    labels: Any,
    values: Any,
    title: str = "",
    lim: Any = None,
    fmt: str = ".4g",
    mark: Any = None,
    classes: bool = False,
) -> figures.Bars:
    groups, names = {}, []
    for name, group in (values if isinstance(values, Mapping) else {"": values}).items():
        heights = as_array(group, 1, "The bars' values")
        names = as_names(labels, len(heights), "bars")
        groups[str(name)] = heights[:MOST_ROWS].tolist()
    return figures.Bars(
        _title(title, len(names)),
        names[:MOST_ROWS],
        groups,
        as_limits(lim),
        as_format(fmt),
        _index(mark),
        bool(classes),
    )


def _matrix(values: Any) -> figures.Matrix:
    matrix = as_array(values, 2, "A heat map")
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
    names = as_names(rows, len(cells), "rows"), as_names(columns, len(cells[0]), "columns")
    labels = str(xlabel), str(ylabel)
    return figures.Heat(str(title), cells, *names, *labels, as_limits(lim), fmt and as_format(fmt))


@lazy
def tiles(matrices: Any, labels: Any = None, title: str = "") -> figures.Tiles:
    cells = [_matrix(matrix) for matrix in matrices]
    return figures.Tiles(str(title), cells, as_names(labels, len(cells), "tiles"))


@lazy
def table(
    header: Any, rows: Any, title: str = "", fmt: str = ".4g", mark: Any = None
) -> figures.Table:
    names = [str(name) for name in header]
    every = list(rows)
    cells = [[_cell(cell) for cell in row] for row in every[:MOST_ROWS]]
    if not names or any(len(row) != len(names) for row in cells):
        raise ValueError(f"Each row of this table needs {len(names)} entries, like its header.")
    return figures.Table(_title(title, len(every)), names, cells, as_format(fmt), _index(mark))


def _cell(value: Any) -> str | float:
    value = plain(value)
    if type(value) in (int, float):
        return value
    return "" if value is None else _shortened(str(value), 500)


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
            _brief(node.array),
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
    return figures.Note(str(title), _shortened(str(text), MOST_CHARACTERS))


@lazy
def lit_array(
    array: Any,
    lit: Any = None,
    title: str = "",
    rows: Any = None,
    columns: Any = None,
    fmt: str = ".4g",
) -> figures.LitArray:
    values = np.asarray(array.data if isinstance(array, Tensor) else array, dtype=np.float64)
    if values.ndim not in (1, 2) or max(values.shape) > MOST_SIDE:
        raise ValueError(
            f"lit_array takes one or two axes of up to {MOST_SIDE} entries, not {values.shape}."
        )
    mask = np.zeros(values.shape, dtype=bool)
    if lit is not None:
        try:
            mask[lit] = True
        except IndexError as error:
            raise ValueError(f"lit must be an index into the array: {error}.") from None
    if values.ndim == 1 and rows is None:
        rows = [""]
    values, mask = np.atleast_2d(values, mask)
    cells = [(i, j) for i, j in np.argwhere(mask).tolist()]
    names = as_names(rows, values.shape[0], "rows"), as_names(columns, values.shape[1], "columns")
    return figures.LitArray(str(title), values.tolist(), cells, *names, as_format(fmt))


@lazy
def coloured_text(
    tokens: Any,
    values: Any = None,
    title: str = "",
    label: str = "",
    lim: Any = None,
    fmt: str = ".3g",
) -> figures.ColouredText:
    pieces = list(tokens)
    numbers = [] if values is None else as_array(values, 1, "The tokens' values").tolist()
    if values is not None and len(numbers) != len(pieces):
        raise ValueError(f"coloured_text has {len(numbers)} values for {len(pieces)} tokens.")
    return figures.ColouredText(
        _title(title, len(pieces)),
        [_shortened(str(piece), 200) for piece in pieces[:MOST_ROWS]],
        numbers[:MOST_ROWS],
        str(label),
        as_limits(lim),
        as_format(fmt),
    )


_MAKERS: list[Callable[..., Any]] = [
    *(plot, line, points, level, band, spot, contours, trail),
    *(bars, regions, heat, tiles, table, graph, note, lit_array, coloured_text),
    *(readout, nats, percent, unlisted),
]
MAKERS = {maker.__name__: maker for maker in _MAKERS}


def frame(items: Sequence[Any], values: Mapping[str, Any], progress: Any) -> figures.Frame:
    """The arguments of one call of `show`, as plain data."""
    made = [now(item) for item in items]
    made = [figures.Plot("", [f]) if isinstance(f, figures.Series) else f for f in made]
    if len(made) > 16 or not all(isinstance(figure, figures.Figure) for figure in made):
        raise ValueError(
            "show takes up to 16 figures, such as bars(...), and named values: show(p=p)."
        )
    share = None if progress is None else float(np.clip(np.nan_to_num(progress), 0, 1))
    result = figures.Frame(made, progress=share)
    for name, given in values.items():
        value = now(given)
        if isinstance(value, Readout):
            result.values[name] = plain(now(value.value))
            result.readouts[name] = value.wording(name, result.values[name])
        else:
            result.values[name] = plain(value)
    return result
