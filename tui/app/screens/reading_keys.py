"""The keys that move through a step: its text, its experiment, and then what that showed."""

from collections.abc import Callable, Iterator
from functools import partial

from tui.app.drawing.step_layout import Mode, StepLayout
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.learner.open_step import Page


class ReadingKeys:
    def __init__(
        self, view: View, layout: StepLayout, leave: Callable[[], None], leads_to: str
    ) -> None:
        """`leave` goes on from the step's end, and `leads_to` says where."""
        self.view, self.layout, self.step = view, layout, layout.step
        self.leave, self.leads_to = leave, leads_to
        self.paged = layout.mode is Mode.PAGED

    def onward_and_back(self) -> Iterator[Shortcut]:
        onward, where = self._onward()
        back = self._back()
        yield Shortcut("space", onward, "read on, and then to the next step", where)
        yield Shortcut("b pageup", back or (lambda: None), "go back a page", "back", back)

    def others(self) -> Iterator[Shortcut]:
        step, layout = self.step, self.layout
        hint = "text" if layout.controls_in_view else "experiment"
        moving, text = partial(Shortcut, purpose=Purpose.MOVING), layout.text_region
        yield moving("o", self._switch, "the text or the experiment", hint, step.experiment)
        yield moving("j down", partial(self._scroll, 1), "scroll the text down or up", when=text)
        yield moving("k up", partial(self._scroll, -1), "scroll the text down or up", when=text)
        yield moving("pagedown", partial(self._page, 1), "page down the text", when=text)

    def _onward(self) -> tuple[Callable[[], None], str]:
        """What Space does now, and a word for it."""
        step, layout = self.step, self.layout
        if not layout.text_at_end:
            return partial(self._page, 1), "read on"
        # Until its first frame, an experiment may yet turn out to need a page of its own.
        run = step.experiment if layout.mode is Mode.STACKED else None
        unseen = run and run.runs_started <= 1 and not run.heard_from
        if (self.paged or unseen) and step.page is Page.INTRODUCTION and not step.reopened:
            return partial(step.turn_to, Page.EXPERIMENT), "experiment"
        if not layout.asking and not layout.alone and step.open_question:
            return partial(step.reopen, step.open_question), "question"
        if layout.asking and step.nudged is not layout.asking:
            return self._nudge, ""
        if self.paged and step.page is Page.EXPERIMENT and step.has_explanation:
            return partial(step.turn_to, Page.EXPLANATION), "read on"
        if step.awaiting_result and step.has_explanation and not step.told_to_wait:
            return self._ask_to_wait, ""
        if layout.asking and step.is_open(layout.asking):
            return partial(step.skip, layout.asking), ""
        return self.leave, self.leads_to

    def _back(self) -> Callable[[], None] | None:
        step = self.step
        if self.layout.top > 0:
            return partial(self._page, -1)
        if self.paged and step.page is Page.EXPLANATION:
            return partial(step.turn_to, Page.EXPERIMENT)
        if self.layout.alone:
            return partial(step.turn_to, Page.INTRODUCTION)
        return None

    def _switch(self) -> None:
        step = self.step
        if not self.paged:
            step.switch_text_only()
        else:
            step.turn_to(step.last_text_page if step.page is Page.EXPERIMENT else Page.EXPERIMENT)

    def _nudge(self) -> None:
        self.step.nudged = self.layout.asking
        self.view.say("Make a prediction first, or press Space again to skip it.")

    def _ask_to_wait(self) -> None:
        self.step.told_to_wait = True
        self.view.say("The text goes on when the run ends. Press Space again to leave it.")

    def _page(self, direction: int) -> None:
        self._scroll(direction * max(1, self.layout.text_height - 2))

    def _scroll(self, rows: int) -> None:
        self.step.scroll_to(self.layout.top + rows)
