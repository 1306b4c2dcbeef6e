"""Screens with a list to choose from."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.app.widgets.choice_list import GUTTER, ChoiceList, MenuItem
from tui.app.widgets.rows import place
from tui.charts.cells import Row, shown, wrap

TITLE_COLUMN = len(" Logit Lab  ")


class Menu(View):
    def __init__(self, context: AppContext, cursor: int = 0) -> None:
        super().__init__(context)
        self.choice_list = ChoiceList()
        self._first_cursor: int | None = cursor

    def items(self, width: int) -> list[MenuItem]:
        raise NotImplementedError

    def list_region(self) -> Region:
        return self.body

    def widgets(self) -> Iterable[Widget]:
        return [self.choice_list]

    def update(self) -> None:
        region = self.list_region()
        width = region.width - 1  # The last column is for the scroll bar.
        place(self.choice_list, region)
        self.choice_list.show(self.items(width - GUTTER), width, self.colours)
        if self._first_cursor is not None:
            self.choice_list.cursor, self._first_cursor = self._first_cursor, None
            self.call_after_refresh(self.choice_list.scroll_to_highlight)

    def back_key(self) -> Shortcut:
        return Shortcut("escape", self.close, "go back", "back")

    def list_keys(self, verb: str = "open") -> Iterator[Shortcut]:
        move, count = self.choice_list.move, len(self.choice_list.items)
        yield Shortcut("up shift+tab", partial(move, -1), "choose")
        yield Shortcut("down tab", partial(move, 1), "choose", "choose", label="↑↓")
        moving = partial(Shortcut, purpose=Purpose.MOVING)
        yield moving("pageup", partial(move, -8), "further up or down")
        yield moving("pagedown", partial(move, 8), "further up or down")
        yield moving("home", partial(move, -count), "first or last")
        yield moving("end", partial(move, count), "first or last")
        yield Shortcut("enter", self.choice_list.choose, verb, verb)


class Finder(Menu):
    """A list that follows what is typed in the header."""

    TITLE_TEXT, VERB = "Find", "open"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._listed_for = ""

    @property
    def typed(self) -> str:
        return self._listed_for if self.prompt else self.input.value

    def heading(self) -> tuple[str, Row]:
        return f"{self.TITLE_TEXT}:", [("" if self.typed else "type to find", "dim")]

    def takes_letters(self) -> bool:
        return True

    def keeps_input(self) -> bool:
        return True

    def own_keys(self) -> Iterator[Shortcut]:
        yield self.back_key()
        yield from self.list_keys(self.VERB)
        yield Shortcut("ctrl+u", partial(self.input.begin, ""), hint="clear", when=self.typed)

    def cancel_prompt(self) -> None:
        super().cancel_prompt()
        self.input.begin(self._listed_for)

    def type_into(self, text: str) -> None:
        self.input.add(text)

    async def unclaimed(self, event: events.Key) -> None:
        await self.input.press(event)

    def matches(self, text: str) -> bool:
        return all(word in text.casefold() for word in self.typed.casefold().split())

    def update(self) -> None:
        if not self.prompt:
            left = TITLE_COLUMN + cell_len(self.TITLE_TEXT) + 2
            place(self.input, Region(left, 0, self.area.width - left - 14, 1))
            self.set_focus(self.input)
        if self.typed != self._listed_for:
            self._listed_for, self._first_cursor = self.typed, 0
        super().update()


class Picker(Menu):
    """A question that only the user can settle, and its possible answers."""

    def __init__(
        self,
        context: AppContext,
        question: str,
        options: Mapping[str, str],
        accept: Callable[[str], None],
    ) -> None:
        super().__init__(context)
        self.question, self.options, self.accept = question, options, accept

    def heading(self) -> tuple[str, Row]:
        return "Which is right?", []

    def own_keys(self) -> Iterator[Shortcut]:
        yield self.back_key()
        yield from self.list_keys("use it")

    def items(self, width: int) -> list[MenuItem]:
        theme, width = self.colours, min(width, 86)
        items = [MenuItem([[], *wrap([(self.question, "warn")], width, theme), []])]
        for value, meaning in self.options.items():
            spans = [(shown(value, theme), "bold"), (f"  {meaning}", "dim")]
            items.append(MenuItem(wrap(spans, width, theme), partial(self._pick, value)))
        return items

    def _pick(self, value: str) -> None:
        self.accept(value)
        self.close()
