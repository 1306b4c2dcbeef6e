"""A block's controls, read from its syntax tree without running it."""

import ast
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tui.importing.numerals import read_number
from tui.text import number

Value = float | str | bool
Settings = dict[str, Value]


@dataclass
class Control:
    """A line of text, and the base of the other controls."""

    default: Any = ""
    label: str = ""
    of: str = field(default="", kw_only=True)
    """The file control that this one describes. Choosing another file resets it."""

    def __post_init__(self) -> None:
        if not isinstance(self.label, str):
            raise ValueError("A label is a string.")
        self.default = self.accept(self.default)

    def accept(self, value: Any) -> Value:
        """`value` as this control holds it, or a ValueError that says what it takes."""
        if not isinstance(value, str) or len(value) > 20_000:
            raise ValueError("It takes up to 20,000 characters of text.")
        return value

    def parse(self, typed: str) -> Value:
        return self.accept(typed)

    def format(self, value: Any) -> str:
        """The value as it could be typed."""
        return f"{value:,}" if type(value) is int and abs(value) >= 10_000 else str(value)

    @property
    def stops(self) -> Sequence[Value]:
        """The values that the arrow keys go through."""
        return []

    def moved(self, value: Any, by: int) -> Value:
        stops = self.stops
        return stops[(stops.index(value) + by) % len(stops)] if stops else value


class File(Control):
    def parse(self, typed: str) -> Value:
        if len(typed) > 1 and typed[0] == typed[-1] in "'\"":  # As a dragged-in file is pasted.
            typed = typed[1:-1]
        try:
            return self.accept(os.path.abspath(os.path.expanduser(typed)) if typed else "")
        except FileNotFoundError:
            raise ValueError("The working folder has gone. Give the file's whole path.") from None


@dataclass
class Choice(Control):
    options: Sequence[Value] = ()

    def accept(self, value: Any) -> Value:
        if not all(isinstance(option, (str, int, float)) for option in self.options):
            raise ValueError("Options are strings or numbers.")
        if value not in self.options:
            raise ValueError(f"It takes one of: {', '.join(map(self.format, self.options))}.")
        return self.options[self.options.index(value)]

    def parse(self, typed: str) -> Value:
        for option in self.options:
            if self.format(option).casefold() == typed.strip().casefold():
                return option
        try:
            return self.accept(read_number(typed))
        except ValueError:
            return self.accept(typed)

    @property
    def stops(self) -> Sequence[Value]:
        return self.options


class Toggle(Choice):
    def format(self, value: Any) -> str:
        return "on" if value else "off"

    def parse(self, typed: str) -> Value:
        words = {"true": "on", "yes": "on", "false": "off", "no": "off"}
        return super().parse(words.get(typed.strip().lower(), typed))


@dataclass
class Slider(Control):
    low: float = 0
    high: float = 1
    step: float | None = None
    log: bool = False

    def __post_init__(self) -> None:
        numbers = [self.default, self.low, self.high, 1 if self.step is None else self.step]
        if not all(type(n) in (int, float) and abs(n) < 1e300 for n in numbers):
            raise ValueError("A slider's default, low, high and step are numbers.")
        if not self.low < self.high or numbers[3] <= 0 or (self.log and self.low <= 0):
            raise ValueError("A slider needs low < high, a step above 0, and low > 0 if log.")
        if self.step and (self.high - self.low) / self.step > 10_000:
            raise ValueError("A slider has at most 10,000 steps; any value between can be typed.")
        self.whole = all(type(n) is int for n in numbers)
        super().__post_init__()

    def accept(self, value: Any) -> Value:
        in_range = type(value) in (int, float) and self.low <= value <= self.high
        if not in_range or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            raise ValueError(
                f"It takes {kind} from {self.format(self.low)} to {self.format(self.high)}."
            )
        return int(value) if self.whole else float(value)

    def parse(self, typed: str) -> Value:
        try:
            return self.accept(read_number(typed))
        except ValueError:
            return self.accept(None)

    def format(self, value: Any) -> str:
        if self.whole:
            return super().format(value)
        return number(value, ".15g" if abs(value) < 1e7 else ".10g")

    @cached_property
    def widest(self) -> int:
        """The length of the longest stop, as it is written."""
        longest = (self.low, self.high) if self.whole else self.stops  # A seed has thousands.
        return max(len(self.format(stop)) for stop in longest)

    @cached_property
    def stops(self) -> list[float]:
        """Round values from low to high, and the default."""
        if self.log:
            first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
            fine = last - first <= 3
            leads = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8] if fine else [1, 2, 3, 5]
            leads = [1] if last - first > 10 else leads
            stops = [float(f"{n}e{power}") for power in range(first, last + 1) for n in leads]
        else:
            span = self.high - self.low
            power = 10.0 ** math.floor(math.log10(span / 40))
            step = self.step or next(n * power for n in (1, 2, 5, 10) if span / n / power < 41)
            step = max(step, 1) if self.whole else step
            start = self.low if self.step else math.floor(self.low / step) * step
            count = int(span / step) + 2
            stops = [
                round(start + i * step, 9 - math.floor(math.log10(step))) for i in range(count)
            ]
        kind = round if self.whole else float
        inside = {kind(stop) + 0 for stop in stops if self.low <= stop <= self.high}
        return sorted({kind(self.low), kind(self.high), self.default} | inside)

    def moved(self, value: Any, by: int) -> Value:
        if by > 0:
            ahead = [stop for stop in self.stops if stop > value]
        else:
            ahead = [stop for stop in reversed(self.stops) if stop < value]
        return ahead[min(abs(by), len(ahead)) - 1] if ahead else value

    def share(self, value: Any) -> float:
        """How far along its track the value is, from 0 to 1."""
        low, at, high = (math.log(n) if self.log else n for n in (self.low, value, self.high))
        return (at - low) / (high - low)


def slider(
    default: Any, low: Any, high: Any, step: Any = None, log: bool = False, label: str = ""
) -> Control:
    return Slider(default, label, low, high, step, log)


def choice(default: Any, options: Any, label: str = "") -> Control:
    return Choice(default, label, list(options))


def toggle(default: Any = False, label: str = "") -> Control:
    return Toggle(default, label, [False, True])


KINDS = {"slider": slider, "choice": choice, "toggle": toggle, "text": Control, "file": File}


class Code:
    """A block's source and its controls. A mistake in either is a SyntaxError with its line."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.controls: dict[str, Control] = {}
        self._calls: dict[str, ast.Call] = {}
        tree = parse_python(source)
        self.names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        """Every variable and function that it mentions."""
        for node in tree.body:
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(kind)) as call) if (
                    kind in KINDS
                ):
                    self._add(name, kind, call)
        for inner in ast.walk(tree):
            match inner:
                case ast.Call(ast.Name("slider" | "toggle")) if inner not in self._calls.values():
                    raise _mistake("A control is a top-level line: name = control(...)", inner)

    def _add(self, name: str, kind: str, call: ast.Call) -> None:
        if name in self.controls:
            raise _mistake(f"There are two controls called {name}", call)
        try:
            args = [ast.literal_eval(arg) for arg in call.args]
            named = {str(k.arg): ast.literal_eval(k.value) for k in call.keywords}
        except (ValueError, TypeError):
            raise _mistake(f"The arguments of {kind} must be literals, such as 0.5", call) from None
        try:
            control = KINDS[kind](*args, **named)  # type: ignore[operator]
        except (TypeError, ValueError) as error:
            raise _mistake(f"The control {name} is wrong. {error}".rstrip("."), call) from None
        control.label = control.label or name
        self.controls[name], self._calls[name] = control, call

    @property
    def defaults(self) -> Settings:
        return {name: control.default for name, control in self.controls.items()}

    def read(self, assignments: Sequence[str]) -> Settings:
        """Settings from NAME=VALUE texts, or a ValueError that names the wrong one."""
        settings = {}
        for assignment in assignments:
            name, equals, typed = assignment.partition("=")
            if not equals:
                raise ValueError(f"A setting is written NAME=VALUE, not {assignment!r}.")
            if (name := name.strip()) not in self.controls:
                have = ", ".join(self.controls) or "none"
                raise ValueError(f"There is no control {name!r} here. The controls are: {have}.")
            try:
                settings[name] = self.controls[name].parse(typed)
            except ValueError as error:
                raise ValueError(f"{name} can't be {typed[:60]!r}. {error}") from None
        return settings

    def restore(self, saved: Mapping[str, Any]) -> Settings:
        """The defaults, overlaid with those saved values that the controls still take."""
        settings = self.defaults
        for name in settings.keys() & saved.keys():
            try:
                settings[name] = self.controls[name].accept(saved[name])
            except ValueError:
                continue
        return settings

    def with_settings(self, settings: Mapping[str, Value]) -> str:
        """Plain Python, with each control replaced by its value and no line moved."""
        lines = self.source.encode().split(b"\n")  # The tree's columns count bytes.
        for name, call in reversed(self._calls.items()):
            first, last = call.lineno - 1, (call.end_lineno or 0) - 1
            value = repr(settings.get(name, self.controls[name].default)).encode()
            line = lines[first][: call.col_offset] + value + lines[last][call.end_col_offset :]
            lines[first : last + 1] = [line] + [b""] * (last - first)
        return b"\n".join(lines).decode()


def parse_python(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (ValueError, RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply, or holds a null byte") from None


def _mistake(message: str, node: ast.expr) -> SyntaxError:
    return SyntaxError(message, ("", node.lineno, 1, ""))
