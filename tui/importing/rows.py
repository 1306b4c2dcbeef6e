"""The one table reader: from a text file or a workbook to rows of cells, and their header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from statistics import median

from tui.importing.answers import Answers, Unusable
from tui.importing.files import WHICH, decode, encodings, read_bytes
from tui.importing.numerals import is_missing, is_number, share_of_numbers

MOST_BYTES, MOST_ROWS = 150_000_000, 1_000_000
SAMPLE = 1000  # The lines that decide the separator and the header.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .xls files begin.
NOT_TABLES = {"JSON": r'\A\s*(\[\s*)?\{\s*"', "ARFF": r"(?im)^@attribute\s"}
COMMENT = re.compile(r"(#+|%+|//)(?![\dA-Fa-f]+\b)|```")  # But #12 and #ff0000 are data.

Record = tuple[int, list[str]]  # A line number, counted from 1, and the cells that start there.


class Records:
    """A file's rows that aren't empty, to go through as often as needed."""

    def __init__(self, path: str | Path, answers: Answers, most_bytes: int = MOST_BYTES) -> None:
        self.file = Path(path).name
        data = read_bytes(path, most_bytes)
        if data.startswith(WORKBOOKS):
            sheet, text = worksheet(self.file, data, answers)
            self.form = f"from sheet {sheet}"
        else:
            encoding, *rivals = options = encodings(self.file, data, answers.given("encoding"))
            if rivals:
                encoding = answers.settle("encoding", WHICH.format(self.file), options)
            sheet, text = "", decode(self.file, data, encoding)
        del data
        for kind, sign in NOT_TABLES.items():
            if re.search(sign, text[:1_000_000]):
                raise Unusable(f"{self.file} holds {kind}. Save it as CSV.")
        if text.count("\n") > MOST_ROWS + SAMPLE:
            raise Unusable(f"{self.file} has over {MOST_ROWS:,} rows. Save a part as a new file.")
        self.lines, self.separator = text.split("\n"), ","
        if not sheet:
            best = max(SEPARATORS, key=self.agreement)
            self.separator = best if self.agreement(best) else ","
            self.form = f"in {encoding}, split at {SEPARATORS[self.separator]}"

    def __iter__(self) -> Iterator[Record]:
        return self.split(self.lines, self.separator)

    def split(self, lines: list[str], separator: str) -> Iterator[Record]:
        csv.field_size_limit(MOST_BYTES)
        if separator == " ":
            lines = [line.replace("\t", " ").strip() for line in lines]
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
        start = 0
        for cells in reader:
            if reader.line_num > start + 1:  # A quoted cell holds line breaks, or never ends.
                whole = [line + "\n" for line in lines[start : reader.line_num]]
                try:
                    next(csv.reader(whole, reader.dialect, strict=True))
                except csv.Error:
                    where = f"{self.file}, line {start + 1}"
                    raise Unusable(f'{where}: a cell runs on. Is a closing " missing?') from None
                cells = [cell.replace("\n", " ") for cell in cells]
            if any(cells := list(map(str.strip, cells))):
                yield start + 1, cells
            start = reader.line_num

    def agreement(self, separator: str) -> float:
        """The share of the first rows that this separator cuts to one width."""
        lines = (line for line in self.lines if line.strip() and not COMMENT.match(line))
        widths: Counter[int] = Counter()
        with suppress(Unusable):  # Judge by the rows before a fault. The real reading reports it.
            sample = list(islice(lines, SAMPLE))
            widths.update(len(cells) for _, cells in self.split(sample, separator))
        most = max((count for width, count in widths.items() if width > 1), default=0)
        if separator == " ":  # The last resort, for which nearly every row must agree.
            return 0.3 if most > 1 and most + 1 > 0.8 * widths.total() else 0
        return most / max(widths.total(), 1)


def worksheet(file: str, data: bytes, answers: Answers) -> tuple[str, str]:
    """A sheet's name, and its cells as CSV."""
    from python_calamine import CalamineError, CalamineWorkbook  # Wine 8 can't load it.

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
        sheets = {name: f"{s.height:,} rows" for name, s in found.items() if s.height > 3}
        name = max(found, key=lambda name: found[name].height)
        if len(sheets) > 1 or answers.given("sheet"):
            name = answers.settle("sheet", f"Which sheet of {file} holds the table?", sheets)
        rows = found[name].to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Unusable(f"{file} can't be read as a workbook ({error}). Save it as CSV.") from None
    cells = ([str(c).removesuffix(".0") if type(c) is float else c for c in row] for row in rows)
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(cells)
    return name, out.getvalue()


def find_header(records: Records) -> tuple[list[str], int, int]:
    """The columns' names ("" for none), their line (0 for none), and the data's first line."""
    rows = list(islice((row for row in records if not COMMENT.match(row[1][0])), SAMPLE))
    body = [cells for _, cells in rows[len(rows) // 2 :][:100]] or [[""]]  # What data looks like.
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = list(zip(*(cells for cells in body if len(cells) == width), strict=True))
    numeric = [i for i, cells in enumerate(columns) if share_of_numbers(cells) > 0.5]

    def is_data(cells: list[str]) -> bool:
        """Whether it has numbers where the data do, or a word that comes again in its column."""
        pairs = (pair for _, row in rows if row != cells for pair in zip(cells, row, strict=False))
        numbers = [cells[i] for i in numeric if i < len(cells)]
        counting = numbers[:3] in ([str(n + i) for i in range(3)] for n in (0, *range(1900, 2100)))
        recurs = (a == b and not is_missing(a) and not is_number(a) for a, b in pairs)
        return (share_of_numbers(numbers) >= 0.5 and not counting) or any(recurs)

    # Titles are shorter than the rows, so the first full row is the header or the first example.
    usual = median(map(filled, body))
    full = next((line for line, cells in rows if filled(cells) >= usual), 0)
    header, names = 0, [""] * width
    for line, cells in takewhile(lambda row: row[0] <= full, records):
        cells = cells[1:] if cells[0] == "#" and len(cells) > width else cells  # numpy.savetxt's.
        enough = len(cells) == width if COMMENT.match(cells[0]) else len(cells) >= width / 2
        if enough and (line == full or filled(cells[1:]) >= width // 2) and not is_data(cells):
            header, names = line, cells
    if len(names) == width - 1:  # R doesn't name its row names; others end rows with a comma.
        names = ["", *names] if any(columns[-1]) else [*names, ""]
    # A row of units or of dashes may lie between the header and the data.
    below = (row for row in rows if row[0] > header and not all(map(is_missing, row[1])))
    data = (line for line, cells in below if (header and not numeric) or is_data(cells))
    return names, header, next(data, header + 1)


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
