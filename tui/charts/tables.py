"""Figures made of text: tables, notes and the autograd graph."""

from rich.cells import cell_len

from tui.charts.canvas import Canvas
from tui.charts.cells import Row, fit, shorten, shown, wrap
from tui.charts.figures import Graph, Note, Table
from tui.charts.heading import heading
from tui.charts.theme import Theme
from tui.text import number


def table_rows(table: Table, width: int, theme: Theme) -> list[Row]:
    """The header, a rule, and one row for each of the table's. The widest columns give way."""
    header = [shown(name, theme) for name in table.header]
    counts = [all(type(c) is not float for c in column) for column in zip(*table.rows, strict=True)]
    body = [
        [
            shown(c, theme) if isinstance(c, str) else number(c, ".4g" if whole else table.fmt)
            for c, whole in zip(row, counts, strict=True)
        ]
        for row in table.rows
    ]
    widths = [max(map(cell_len, column)) for column in zip(header, *body, strict=True)]
    numeric = [any(not isinstance(row[i], str) for row in table.rows) for i in range(len(header))]
    indent = 0 if table.mark is None else 2
    excess = indent + sum(widths) + 2 * (len(widths) - 1) - width
    words = [i for i, is_number in enumerate(numeric) if not is_number]
    while excess > 0 and words and widths[widest := max(words, key=widths.__getitem__)] > 6:
        cut = max(1, min(excess, widths[widest]) // 8)
        widths[widest] -= cut
        excess -= cut

    def line(cells: list[str]) -> str:
        padded = []
        for cell, size, right in zip(cells, widths, numeric, strict=True):
            cell = shorten(cell, size)
            pad = " " * (size - cell_len(cell))
            padded.append(pad + cell if right else cell + pad)
        return "  ".join(padded)

    rows: list[Row] = [
        [(" " * indent + line(header), "dim")],
        [(" " * indent + "  ".join("─" * size for size in widths), "faint")],
    ]
    for i, cells in enumerate(body):
        if i == table.mark:
            rows.append([("▸ " + line(cells), "accent bold")])
        else:
            rows.append([(" " * indent + line(cells), "")])
    return rows


def graph_table(graph: Graph) -> Table:
    """The graph as a table whose first column draws its edges, each running down from an input."""
    last_use = {source: i for i, node in enumerate(graph.nodes) for source in node.inputs}
    lanes: list[int | None] = []  # The node whose edge runs down each, or None if it is free.
    rows: list[list[str | float]] = []
    for i, node in enumerate(graph.nodes):
        cells = [" " if source is None else "│" for source in lanes]
        feeding = [lane for lane, source in enumerate(lanes) if source in node.inputs]
        finished = [source for source in node.inputs if last_use[source] == i]
        lanes = [None if source in finished else source for source in lanes]
        if None not in lanes:
            lanes.append(None)
            cells.append(" ")
        home = next(lane for lane in (*feeding, *range(len(lanes))) if lanes[lane] is None)
        lanes[home] = i if i in last_use else None
        cells[home] = "◉" if node.grad else "◌"
        edges = _joined(cells, home, feeding, lanes)
        name = f"{node.name} = {node.formula}" if node.formula else node.name
        rows.append([edges, name, node.shape, node.value, node.grad])
    return Table(graph.title, ["", "node", "shape", "value", "gradient"], rows, mark=graph.active)


def _joined(cells: list[str], home: int, feeding: list[int], lanes: list[int | None]) -> str:
    """A row of lanes, with a line across from each lane that feeds the node in `home`."""
    first, last = min([*feeding, home]), max([*feeding, home])
    row = ""
    for lane, cell in enumerate(cells):
        if lane in feeding and lane != home:
            ends, goes_on = ("╯", "┤") if lane > home else ("╰", "├")
            cell = ends if lanes[lane] is None else goes_on
        elif cell == " " and first <= lane <= last:
            cell = "─"
        row += cell + ("─" if first <= lane < last else " ")
    return row.rstrip()


def draw_table(canvas: Canvas, table: Table) -> None:
    top = heading(canvas, table.title)
    header, rule, *body = table_rows(table, canvas.width, canvas.theme)
    room = canvas.height - top - 1
    head = [header, rule] if len(body) < room else [header]
    if len(body) > room:  # Keep the marked row in view.
        room = max(room - 1, 1)
        start = max(0, min((table.mark or 0) - room // 2, len(body) - room))
        place = f"rows {start + 1} to {start + room} of {len(body)}"
        body = [*body[start : start + room], [(place, "dim")]]
    for y, row in enumerate(head + body):
        canvas.write(0, top + y, fit(row, canvas.width))


def draw_graph(canvas: Canvas, graph: Graph) -> None:
    draw_table(canvas, graph_table(graph))


def note_rows(note: Note, width: int, theme: Theme) -> list[Row]:
    return wrap([(note.text.rstrip(), "")], width, theme)


def draw_note(canvas: Canvas, note: Note) -> None:
    draw_rows(canvas, heading(canvas, note.title), note_rows(note, canvas.width, canvas.theme))


def draw_rows(canvas: Canvas, top: int, rows: list[Row]) -> None:
    """As many rows as fit below `top`, and a count of the rest."""
    room = canvas.height - top
    if len(rows) > room:
        kept = max(room - 1, 0)
        rows = [*rows[:kept], [(f"… and {len(rows) - kept} more lines", "dim")]]
    for y, row in enumerate(rows):
        canvas.write(0, top + y, row)
