"""Reading a table of training runs: which of its rows belong in one law."""

import re
from itertools import compress

import numpy as np

from engine.arrays import Array
from engine.data.leaks import kinds
from engine.scaling import OnProgress, Runs, affordable, quietly
from tui.importing.answers import Answers, Unusable, on_lines, some, words
from tui.importing.categories import categories, spelling
from tui.importing.numerals import is_number, read_number
from tui.importing.sizes import check_units, find_columns, read_column
from tui.importing.tables import DataTable, read_table

CORPORA = re.compile(r"(\bset|dataset|corpus|data|tokeni[sz]er|language|task|split)( ?name)?$")
SEEDS = {"seed", "repeat", "replicate"}  # Runs that differ only in these are pooled.
POOL = {"*": "all of them together"}
SEVERAL = {"best": "the best run of each size"} | POOL


def load_runs(
    path: str,
    params: str = "",
    tokens: str = "",
    loss: str = "",
    where: str = "",
    read_as: str = "",
    progress: OnProgress = quietly,
) -> tuple[Runs, list[str]]:
    """The runs in a file, and notes on how it was read. The arguments are the block's controls."""
    table, conditions = read_table(path, read_as, progress), Answers(where, "where")
    given = {"loss": loss.strip(), "params": params.strip(), "tokens": tokens.strip()}
    columns, notes = find_columns(table, given), table.notes
    chosen = {table.find(name): value for name, value in conditions.pairs}
    wanted = select(table, chosen)
    values = {role: read_column(table, role, name, wanted, notes) for role, name in columns.items()}
    rows = np.asarray(~np.isnan([*values.values()]).any(axis=0))
    if not rows.any():
        raise Unusable(f"No run has a number above 0 in each of: {some(columns.values())}.")
    if left_out := table.lines[wanted & ~rows].tolist():
        notes.append(f"Left out, with a number missing or not above 0: {on_lines(left_out)}.")
    values = {role: column[rows] for role, column in values.items()}
    sizes = [column for role, column in values.items() if role != "loss"]
    if "flop" in values and len(values) == 3:
        known, missing = ("params", "tokens") if "params" in values else ("tokens", "params")
        values[missing] = affordable(values["flop"], values[known])
        notes.append(f"{missing.capitalize()} are FLOP / (6 × {known}).")
    check_units(table, columns, values)

    unused = [name for name in table.names if name not in columns.values() and name not in chosen]
    size = kinds(*np.log(sizes).round(2))  # Runs within 1% of each other are of one size.
    best, repeats = "best" in chosen.values(), sizes
    for name in [*unused, *chosen]:
        cells = list(compress(table.cells(name), rows))
        corpus, recurs = CORPORA.search(" ".join(words(name))), 2 * len(set(cells)) <= len(cells)
        if name in chosen or (SEEDS & {*words(name)} and (recurs or unused == [name])):
            repeats.append(categories(cells)[0])
        elif corpus or (recurs and not best):
            codes, groups = categories(cells)
            each = {group: f"{np.sum(codes == i):,} runs" for i, group in enumerate(groups[:20])}
            if len(groups) > 1 if corpus else kinds(size, codes).max() > size.max():
                question = f"{table.file} mixes runs that differ in {name}. Which should be fitted?"
                conditions.settle(name, question, each | POOL if corpus else SEVERAL | each)
    if best:
        order = np.argsort(values["loss"], kind="stable")
        kept = np.sort(order[np.unique(size[order], return_index=True)[1]])
        values = {role: column[kept] for role, column in values.items()}
        notes.append(f"Kept {SEVERAL['best']}.")
    elif kinds(*repeats, values["loss"]).max() > kinds(*repeats).max():
        question = f"{table.file} has several runs of one size. Which should be fitted?"
        conditions.settle(columns["loss"], question, SEVERAL)

    taken = [f"{role} = {name} (up to {values[role].max():.3g})" for role, name in columns.items()]
    notes.insert(
        1, f"Using {len(values['loss']):,} runs: {', '.join([*taken, *filter(None, [where])])}."
    )
    notes += [f"Not used: {', '.join(unused)}."] if unused else []
    notes += table.answers.notes()
    if values.keys() == {"loss", "flop"}:
        notes.append("The only size is FLOP, so N stands for it.")
        return Runs(values["flop"], None, values["loss"], ("FLOP", "tokens")), notes
    return Runs(values.get("params"), values.get("tokens"), values["loss"]), notes


def select(table: DataTable, chosen: dict[str, str]) -> Array:
    """Which rows meet the conditions (rows,)."""
    wanted = np.ones(len(table), bool)
    for name, value in chosen.items():
        if value not in SEVERAL:
            there = set(compress(cells := table.cells(name), wanted))
            if not (same := {cell for cell in there if meaning(cell) == meaning(value)}):
                raise Unusable(f"No row has {name}={value}. There is: {some(sorted(there), 12)}.")
            wanted &= [cell in same for cell in cells]
    return wanted


def meaning(cell: str) -> float | str:
    """What all spellings of a value share: 70M is 7e7, and Web is web."""
    return read_number(cell) if is_number(cell) else spelling(cell).casefold()
