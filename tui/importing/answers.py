"""What the learner has said about a file, and how to ask for more."""

import re
from collections.abc import Collection, Iterable, Mapping

from tui.errors import Unclear


class Unusable(ValueError):
    """Something is wrong with a file. The message names the cause and the remedy."""


class Answers:
    """The text of one control, such as "sheet=2024; price=decimal comma"."""

    def __init__(self, typed: str = "", setting: str = "read_as") -> None:
        self.setting = setting
        self.pairs: list[tuple[str, str]] = []
        for part in filter(str.strip, re.split(";(?=[^;]*=)", typed.strip("; "))):
            name, equals, value = part.partition("=")
            if not equals:
                raise Unusable(f"Write {setting} as COLUMN=VALUE, not as {part.strip()!r}.")
            self.pairs.append((name.strip(), value.strip()))
        self.unused = set(self.pairs)

    def given(self, name: str, options: Collection[str] | None = None) -> str:
        """The last thing said about `name` that is among the options, or ""."""
        found = ""
        for said, value in self.pairs:
            if plain_name(said) == plain_name(name) and (options is None or value in options):
                self.unused.discard((said, value))
                found = value
        return found

    def question(self, words: str, options: Mapping[tuple[str, str], str]) -> Unclear:
        """A question whose every option keeps the answers so far."""
        before = "".join(f"{name}={value}; " for name, value in self.pairs)
        typed = [f"{before}{re.sub('[=;]', ' ', name)}={value}" for name, value in options]
        return Unclear(words, self.setting, dict(zip(typed, options.values(), strict=True)))

    def settle(self, name: str, words: str, options: Mapping[str, str]) -> str:
        """The option that was chosen for `name`. If none was, this asks."""
        if chosen := self.given(name, options):
            return chosen
        raise self.question(words, {(name, value): why for value, why in options.items()})

    def notes(self) -> list[str]:
        """The answers, once the file is read. A last word that nothing called for is a mistake."""
        for name, value in sorted(dict(self.pairs).items() & self.unused):
            raise Unusable(f"{name}={value} says nothing about this file. Check its spelling.")
        return [f"As you said, {name} is {value}." for name, value in dict.fromkeys(self.pairs)]


def plain_name(name: str) -> str:
    """The letters and digits, in lower case: Body Mass (g) then matches body_mass_g."""
    return re.sub(r"[\W_]", "", name.casefold())


def words(name: str) -> list[str]:
    """The lower-case words of a name such as valLoss, n_params or Tokens (B)."""
    return re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def some(items: Iterable[object], most: int = 5) -> str:
    """A phrase such as: a, b, c, d, e and 9 more."""
    names = [str(item)[:60] for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def on_lines(lines: list[int]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {some(lines, 3)}"
