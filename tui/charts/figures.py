"""Figures as plain data: what the worker sends, and what the charts draw."""

from dataclasses import dataclass, field
from typing import Any, Literal

Limits = tuple[float | None, float | None]
Matrix = list[list[float]]


@dataclass
class Bars:
    title: str
    labels: list[str]
    groups: dict[str, list[float]]
    lim: Limits = (None, None)
    fmt: str = ".4g"
    mark: int | None = None


@dataclass
class Series:
    kind: Literal["line", "points", "level"]
    x: list[float]
    y: list[float]
    label: str = ""
    pinned: bool = False
    letters: list[str] = field(default_factory=list)
    """One for each point, to draw in place of its marker."""


@dataclass
class Axis:
    label: str = ""
    lim: Limits = (None, None)
    log: bool = False


@dataclass
class Plot:
    title: str
    series: list[Series]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)


@dataclass
class Regions:
    """`grid` holds the class at evenly spaced places within the limits, top row first."""

    title: str
    grid: list[list[int]]
    points: list[tuple[float, float, int]]
    names: list[str]
    x: Axis
    y: Axis


@dataclass
class Heat:
    title: str
    matrix: Matrix
    rows: list[str]
    columns: list[str]
    xlabel: str = ""
    ylabel: str = ""
    lim: Limits = (None, None)
    fmt: str | None = None


@dataclass
class Tiles:
    title: str
    matrices: list[Matrix]
    labels: list[str]


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str | float]]
    fmt: str = ".4g"
    mark: int | None = None


@dataclass
class Node:
    name: str
    formula: str
    inputs: list[int]
    shape: str
    value: str
    grad: str


@dataclass
class Graph:
    title: str
    nodes: list[Node]
    active: int | None = None


@dataclass
class Note:
    title: str
    text: str


Figure = Bars | Plot | Regions | Heat | Tiles | Table | Graph | Note


@dataclass
class Frame:
    """One call of `show`, and what the block has printed so far."""

    figures: list[Figure] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    progress: float | None = None
    printed: str = ""
