"""The one table reader: from a text file or a workbook to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from tui.importing.answers import Answers, Unusable
from tui.importing.files import WHICH, decode, encodings, read_bytes

MOST_BYTES, MOST_ROWS = 150_000_000, 1_000_000
SAMPLE = 1000  # The lines that decide the separator and the header.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .xls files begin.
NOT_TABLES = {"JSON": r'\A\s*(\[\s*)?\{\s*"', "ARFF": r"(?im)^@attribute\s"}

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
        reader = csv.reader(
            (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True
        )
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
        lines = (line for line in self.lines if line.strip() and not is_comment(line))
        widths: Counter[int] = Counter()
        with suppress(Unusable):  # Judge by the rows before a fault. The real reading reports it.
            sample = list(islice(lines, SAMPLE))
            widths.update(len(cells) for _, cells in self.split(sample, separator))
        most = max((count for width, count in widths.items() if width > 1), default=0)
        if separator == " ":  # The last resort, for which nearly every row must agree.
            return 0.3 if most > 1 and most + 1 > 0.8 * widths.total() else 0
        return most / max(widths.total(), 1)


def is_comment(line: str) -> bool:
    return re.match(r"(#+|%+|//)(?![\dA-Fa-f]{6}\b)|```", line) is not None  # Not #ff0000.


def worksheet(file: str, data: bytes, answers: Answers) -> tuple[str, str]:
    """A sheet's name, and its cells as CSV."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        heights = {name: book.get_sheet_by_name(name).height for name in shown}
        if not (sheets := {name: f"{rows:,} rows" for name, rows in heights.items() if rows}):
            raise Unusable(f"{file} is empty. Choose a file with something in it.")
        name = next(iter(sheets))
        if len(sheets) > 1 or answers.given("sheet"):
            name = answers.settle("sheet", f"Which sheet of {file} holds the table?", sheets)
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Unusable(f"{file} can't be read as a workbook ({error}). Save it as CSV.") from None
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(
        [str(cell).removesuffix(".0") if type(cell) is float else cell for cell in row]
        for row in rows
    )
    return name, out.getvalue()
