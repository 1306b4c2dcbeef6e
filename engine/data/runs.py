"""Reading a table of training runs: which columns hold what, and which rows belong together."""

import re
from itertools import compress
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data import numerals
from engine.data.columns import categories, meaning
from engine.data.files import DataError
from engine.data.tables import Table, on_lines, plain_name, read_table
from engine.scaling import Progress, Runs, affordable, quietly

EXAMPLE = """params, tokens, loss
70M, 1.4B, 3.61
70M, 14B, 3.06
400M, 8e9, 2.82
… ten rows or more, with at least three model sizes and three amounts of data."""

# For each role: the words that name it, then names that count only if no column has those words.
USUAL = {
    "params": ({"params", "param", "parameters", "parameter", "nparams"}, {"n", "size"}),
    "tokens": ({"tokens", "token", "toks", "ntokens"}, {"d", "data", "datasize", "datasetsize"}),
    "loss": ({"loss", "nll", "crossentropy", "xent", "bpb", "bpc"}, {"l", "ce"}),
    "flop": ({"flop", "flops", "compute"}, {"c", "budget"}),
}
FILLERS = {"n", "num", "number", "of", "count", "total", "model", "train", "training", "seen"}
DERIVED = {"per", "ratio", "batch", "vocab", "sec", "s", "std", "stderr", "se", "sd", "log", "ln"}
UNITS = {word: 10.0**power for word, power in numerals.POWERS.items()}
UNITS |= {f"{word}s": unit for word, unit in UNITS.items() if len(word) > 2}
CORPORA = {"dataset", "corpus", "data", "tokenizer", "tokeniser", "language", "task", "split"}


def read_runs(
    path: str | Path,
    params: str = "",
    tokens: str = "",
    loss: str = "",
    where: str = "",
    progress: Progress = quietly,
) -> tuple[Runs, list[str]]:
    """The runs in a file, and notes on how it was read.

    `params`, `tokens` and `loss` name columns, which are otherwise found by their usual names.
    `where` is COLUMN=VALUE, or several such joined by ";". COLUMN=* pools all of its values.
    """
    table = read_table(path, progress=progress)
    columns, notes = find_columns(table, {"params": params, "tokens": tokens, "loss": loss})
    wanted, settled = select(table, where)
    values = {role: numbers(table, column, role, notes) for role, column in columns.items()}
    usable = wanted & np.all([column > 0 for column in values.values()], axis=0)
    if not usable.any():
        used = ", ".join(table.names[column] for column in columns.values())
        raise DataError(f"No run in {table.file} has a number above 0 in each of: {used}.")
    if left_out := table.lines[wanted & ~usable].tolist():
        notes.append(f"Left out, with a number missing or not above 0: {on_lines(left_out)}.")
    runs = as_runs({role: column[usable] for role, column in values.items()}, notes)
    for column in sorted(set(range(len(table.names))) - settled - set(columns.values())):
        notes += check_pooling(table, column, usable, runs)
    return runs, [f"Read {usable.sum():,} of {len(table):,} rows.", *notes, *table.notes]


def words(name: str) -> list[str]:
    """The lower-case words of a name such as valLoss, n_params or Tokens (B)."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    spaced = re.sub(r"model\W*_?size", "params", re.sub(r"cross\W*_?entropy", "loss", spaced))
    return re.findall(r"[^\W_]+", spaced.replace("/", " per " if "loss" not in spaced else " "))


def candidates(table: Table, role: str, free: list[int]) -> tuple[list[int], list[int]]:
    """The columns that could best have this role, and any others that resemble them."""
    usual, fallbacks = USUAL[role]
    named = {column: set(words(table.names[column])) for column in free}
    unwanted = DERIVED - {"per", "log"} if role == "loss" else DERIVED | USUAL["loss"][0]
    alike = [c for c in free if named[c] & usual and not named[c] & unwanted]
    exact = [c for c in alike if named[c] - FILLERS - UNITS.keys() <= usual]
    if exact and role != "loss":  # Beside val_loss, a plain loss may well be the training loss.
        return exact, [c for c in alike if c not in exact]
    bare = {c: "".join(w for w in words(table.names[c]) if w not in UNITS) for c in free}
    return alike or [c for c in free if bare[c] in fallbacks and not is_text(table, c)], []


def find_columns(table: Table, given: dict[str, str]) -> tuple[dict[str, int], list[str]]:
    """The column for each role that the table fills, and notes that say which was taken."""
    columns = {role: table.find(name) for role, name in given.items() if name.strip()}
    if len(set(columns.values())) < len(columns):
        raise DataError("params, tokens and loss must be three different columns.")
    notes = []
    for role in USUAL:
        if role in columns or (role == "flop" and {"params", "tokens"} <= columns.keys()):
            continue
        free = [c for c in range(len(table.names)) if c not in columns.values()]
        best, others = candidates(table, role, free)
        if len(best) > 1:
            remedy = "Keep one" if role == "flop" else f"Choose one with --{role}"
            raise DataError(f"Which column holds the {role}: {listed(table, best)}? {remedy}.")
        if best:
            columns[role] = best[0]
        if others:
            notes.append(f"For {listed(table, others)} instead, use --{role}.")
    if "loss" not in columns or len(columns) < 2:
        lack, flags = ("size", "--params or --tokens") if "loss" in columns else ("loss", "--loss")
        everything = listed(table, list(range(len(table.names))))
        raise DataError(f"No column is named like a {lack}. Choose with {flags}: {everything}.")
    taken = ", ".join(f"{role} = {table.names[columns[role]]}" for role in USUAL if role in columns)
    return columns, [f"Columns: {taken}.", *notes]


def listed(table: Table, columns: list[int]) -> str:
    return either([table.names[column] for column in columns])


def either(names: list[str]) -> str:
    """A phrase such as: a, b or c."""
    *first, last = names if len(names) <= 12 else [*names[:12], f"{len(names) - 12:,} more"]
    return f"{', '.join(first)} or {last}" if first else last


def is_text(table: Table, column: int) -> bool:
    """Whether the top of the column holds words."""
    top = table.columns[column].split("\n", 100)[:100]
    return not all(numerals.is_number(cell) or numerals.is_missing(cell) for cell in top)


def numbers(table: Table, column: int, role: str, notes: list[str]) -> Array:
    """The column's numbers. Sizes may be written 1.3B, or as 1.3 under a name like Params (B)."""
    if role == "loss":
        return table.numbers(column, small=True)
    name, values = table.names[column], table.numbers(column, suffixes=True)
    if units := [UNITS[word] for word in words(name) if word in UNITS]:
        bare = np.array([not cell[-1:].isalpha() for cell in table.cells(column)])
        if (values[bare] > 0).any():
            notes.append(f"Plain numbers in {name} are multiplied by {units[-1]:,.0f}.")
        return np.where(bare, values * units[-1], values)
    if np.any((values > 0) & (values < 10)):
        notes.append(f"{name} has tiny counts. If they are billions, name it '{name} (B)'.")
    return values


def select(table: Table, where: str) -> tuple[Array, set[int]]:
    """Which rows meet the conditions (rows,), and the columns that the conditions name."""
    wanted, named = np.ones(len(table), bool), set()
    for condition in filter(str.strip, where.split(";")):
        name, equals, value = (part.strip() for part in condition.partition("="))
        if not equals:
            raise DataError(f"where is COLUMN=VALUE, such as dataset=books, not {condition!r}.")
        column = table.find(name)
        named.add(column)
        if value == "*":
            continue
        cells = table.cells(column)
        same = {cell for cell in set(cells) if meaning(cell) == meaning(value)}
        matches = np.array([cell in same for cell in cells])
        if numerals.is_number(value) and not is_text(table, column):  # 20 matches 20.0.
            matches |= table.numbers(column, False, True) == numerals.parse(value, ".", True)
        if not (matches & wanted).any():
            there = categories(list(compress(cells, wanted)))[1] or ["an empty value"]
            raise DataError(f"No row has {name}={value}. Choose from {either(there)}.")
        wanted &= matches
    return wanted, named


def as_runs(values: dict[str, Array], notes: list[str]) -> Runs:
    """Runs from the columns by role. A missing size follows from the other, as FLOP = 6·N·D."""
    loss, flop = values.pop("loss"), values.pop("flop", None)
    if flop is not None and not values:
        notes.append("The only size is FLOP, so N stands for it.")
        return Runs(flop, None, loss, ("FLOP", "tokens"))
    if flop is not None:
        known, missing = ("params", "tokens") if "params" in values else ("tokens", "params")
        values[missing] = affordable(flop, values[known])
        if values[missing].min() < 1:
            raise DataError(
                f"The compute column implies fewer than 1 of the {missing} in a run. "
                f"Give it in plain FLOP, or name a column with --{missing}."
            )
        notes.append(f"{missing.capitalize()} are FLOP / (6 × {known}).")
    return Runs(values.get("params"), values.get("tokens"), loss)


def check_pooling(table: Table, column: int, rows: Array, runs: Runs) -> list[str]:
    """One law describes one corpus. Refuse, or note, a column that parts the runs into groups."""
    name = table.names[column]
    is_corpus = plain_name(name).removesuffix("name") in CORPORA
    if not is_corpus and not is_text(table, column):
        return []
    codes, groups = categories(list(compress(table.cells(column), rows)))
    cells = codes.tolist()
    if len(groups) < 2 or (not is_corpus and 3 * len(groups) > len(cells)):
        return []  # One group, or a name for each run.
    sizes = list(zip(*(size.tolist() for size in runs.sizes.values()), strict=True))
    if is_corpus or len(set(zip(sizes, cells, strict=True))) > len(set(sizes)):
        raise DataError(
            f"{table.file} mixes runs whose {name} is {either(groups)}. Choose one, as in "
            f"--where '{name}={groups[0]}', or pool them with --where '{name}=*'."
        )
    if len({(size[0], cell) for size, cell in zip(sizes, cells, strict=True)}) == len(groups):
        return []  # A name for each size of model.
    return [f"Pooled {len(groups):,} values of {name}. --where picks one."]


def read_amount(typed: str) -> float:
    """A number as it is typed, such as 3e21 or 70B."""
    (amount, *more) = numerals.parse(typed.strip(), ".", suffixes=True).tolist()
    if more or not 1 <= amount < 1e100:
        raise DataError(f"{typed!r} isn't an amount from 1 to 1e100. Type one such as 3e21 or 70B.")
    return amount
