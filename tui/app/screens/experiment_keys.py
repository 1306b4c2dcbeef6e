"""The keys that work an experiment."""

from collections.abc import Callable, Iterator
from functools import partial

from tui.app.drawing.step_layout import StepLayout
from tui.app.screens import inside
from tui.app.screens.files import FileChooser
from tui.app.screens.menu import Picker
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Shortcut
from tui.course.controls import File, Slider
from tui.learner.experiment import OpenExperiment
from tui.learner.learner import Learner
from tui.learner.open_step import Page


class ExperimentKeys:
    def __init__(
        self, view: View, learner: Learner, layout: StepLayout, experiment: OpenExperiment
    ) -> None:
        self.view, self.learner, self.experiment = view, learner, experiment
        self.layout, self.step = layout, layout.step

    def for_controls(self) -> Iterator[Shortcut]:
        experiment, key, in_view = self.experiment, self._key, self.layout.controls_in_view
        usable = experiment.settings and not self.layout.asking
        one, many = usable and in_view, usable and in_view and len(experiment.settings) > 1
        slides = usable and experiment.focused[1].stops
        move, focus, end = experiment.move, experiment.move_focus, experiment.move_to_end
        yield key(
            "right", partial(move, 1), "raise the control", "change" if slides else "", usable, "←→"
        )
        yield key("left", partial(move, -1), "lower the control", "", usable)
        if not slides:
            yield key("enter", self._type, "type an exact value", "type", one)
        yield key("down tab", partial(focus, 1), "next control", "control", many, "↑↓")
        yield key("up shift+tab", partial(focus, -1), "previous control", "", many)
        yield key("home", partial(end, 0), "the control's lowest value", "", usable)
        yield key("end", partial(end, -1), "the control's highest value", "", usable)

    def for_the_run(self) -> Iterator[Shortcut]:
        experiment, key, panel = self.experiment, self._key, self.layout.panel
        streams, paused = experiment.frame.progress is not None, experiment.paused
        going, more = streams and experiment.running, panel and panel.has_more
        yield key(
            "x",
            experiment.pause_or_resume,
            "pause or resume a run",
            "resume" if paused else "pause",
            going,
        )
        yield key(
            ".",
            experiment.advance,
            "advance a run by one frame",
            "advance" if paused else "",
            streams,
        )
        yield key("v", self._next_charts, "view the next charts", "next chart", more)

    def others(self) -> Iterator[Shortcut]:
        view, learner, step, experiment = self.view, self.learner, self.step, self.experiment
        key, figures = self._key, experiment.frame.figures
        typeable = experiment.settings and not self.layout.asking and self.layout.controls_in_view
        reset = partial(experiment.change, experiment.code.defaults)
        rerun = partial(experiment.run, fresh=True)
        worth_rerunning = experiment.frame.progress is not None or experiment.failure
        edit = partial(inside.edit_block, view, learner, experiment)
        yield key(
            "enter",
            self._type,
            "type an exact value",
            "type",
            typeable and experiment.focused[1].stops,
        )
        yield key("r", reset, "reset the controls", "reset" if experiment.changed else "")
        yield key("g", rerun, "compute it all again", "rerun" if worth_rerunning else "")
        yield Shortcut(
            "z",
            step.zoom,
            "zoom a chart to the full screen",
            "" if step.zoomed else "zoom",
            figures,
        )
        yield Shortcut(
            "c", partial(inside.show_code, view, learner, experiment), "the block's code", "code"
        )
        yield key("f", self._pin, "freeze (pin) this run, to compare the next", "pin", figures)
        yield Shortcut("t", self._show_numbers, "the charts as tables", "table")
        yield key("e", edit, "edit the block's code", "" if step.step.exercise else "edit")
        yield key(
            "u", self._offer_to_restore, "undo your edit of the block", "restore", experiment.edit
        )
        yield Shortcut(
            "i",
            partial(inside.show_engine, view, learner, experiment),
            "inside the engine",
            "engine",
        )
        yield Shortcut(
            "w",
            partial(inside.offer_to_save, view, experiment),
            "write a script or a CSV file",
            "save",
        )

    def _key(
        self,
        keys: str,
        action: Callable[[], object],
        help: str,
        hint: str = "",
        when: object = True,
        label: str = "",
    ) -> Shortcut:
        """A key that also brings the experiment into view, and is hinted at only while it is."""

        def act() -> None:
            self.step.turn_to(Page.EXPERIMENT)
            action()

        return Shortcut(keys, act, help, hint if self.layout.controls_in_view else "", when, label)

    def _type(self) -> None:
        view, experiment = self.view, self.experiment
        name, control = experiment.focused
        now, question = control.format(experiment.settings[name]), experiment.failure

        def accept(typed: str) -> None:
            experiment.change({name: control.parse(typed)})

        if question and question.setting == name:
            view.open(Picker(view.context, question.message, question.options, accept))
        elif isinstance(control, File):
            view.open(FileChooser(view.context, now, accept))
        elif isinstance(control, Slider):
            span = f"from {control.format(control.low)} to {control.format(control.high)}"
            view.ask(Prompt(control.label, accept, help=span, replaceable=True), now)
        elif len(control.stops) == 2:
            experiment.move(1)
        else:
            options = ", ".join(map(control.format, control.stops))
            view.ask(Prompt(control.label, accept, help=options, replaceable=bool(options)), now)

    def _next_charts(self) -> None:
        if panel := self.layout.panel:
            self.step.chart = (max(panel.showing) + 1) % len(panel.figures)

    def _show_numbers(self) -> None:
        first = min(self.layout.panel.showing, default=0) if self.layout.panel else 0
        inside.show_numbers(self.view, self.experiment, first)

    def _pin(self) -> None:
        if self.experiment.pinned:
            self.experiment.unpin()
        else:
            self.experiment.pin()
            self.view.say("Pinned. Change a control, and the new run is drawn over this one.")

    def _offer_to_restore(self) -> None:
        discard = Shortcut("y", self.experiment.discard_edit, hint="discard it")
        self.view.offer("Discard your edit of this block?", discard)
