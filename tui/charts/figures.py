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
    classes: bool = False
    """Whether the labels name classes, each with a colour of its own."""
    pinned: list[str] = field(default_factory=list)
    """The groups that come from an earlier run."""


@dataclass
class Series:
    """A level has no `x`, and nor has a band that runs from side to side."""

    kind: Literal["line", "points", "level", "band", "spot", "contours", "trail"]
    x: list[float]
    y: list[float]
    label: str = ""
    pinned: bool = False
    letters: list[str] = field(default_factory=list)
    """One for each point, to draw in place of its marker."""
    upper: list[float] = field(default_factory=list)
    """A band's upper edge. `y` is its lower one."""
    heights: list[float] = field(default_factory=list)
    """For contours, lowest first: the height at each point. A NaN in `x` ends each contour."""
    left_out: int = 0
    """How many more points there were than can be sent."""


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
    predicted: list[int] = field(default_factory=list)
    """The region that each point is in, which `grid` is too coarse to tell."""
    left_out: int = 0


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


@dataclass
class LitArray:
    title: str
    matrix: Matrix
    lit: list[tuple[int, int]]
    rows: list[str]
    columns: list[str]
    fmt: str = ".4g"


@dataclass
class ColouredText:
    """With no `values`, the colours only show where each token ends."""

    title: str
    tokens: list[str]
    values: list[float]
    label: str = ""
    lim: Limits = (None, None)
    fmt: str = ".3g"


Figure = Bars | Plot | Regions | Heat | Tiles | Table | Graph | Note | LitArray | ColouredText
WithAxes = Plot | Regions
Wording = list[tuple[str, str]]
"""A readout, as pairs of some words and the number that follows them."""


@dataclass
class Frame:
    """One call of `show`, and what the block has printed so far."""

    figures: list[Figure] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    progress: float | None = None
    printed: str = ""
    readouts: dict[str, Wording] = field(default_factory=dict)
    """How to word some of the values. One with an empty wording stays out of the readouts."""
