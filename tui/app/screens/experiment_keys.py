"""The keys that work an experiment."""

from collections.abc import Callable, Iterator
from functools import partial

from tui.app.drawing.step_layout import StepLayout
from tui.app.screens import inside
from tui.app.screens.files import FileChooser
from tui.app.screens.menu import Picker
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Purpose, Shortcut
from tui.course.controls import File, Slider
from tui.lab.jobs import Reuse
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
        experiment, in_view = self.experiment, self.layout.controls_in_view
        usable = experiment.settings and not self.layout.asking
        one, many = usable and in_view, usable and in_view and len(experiment.settings) > 1
        slides = usable and experiment.focused[1].stops
        move, focus, end = experiment.move, experiment.move_focus, experiment.move_to_end
        basic, key = partial(self._key, purpose=Purpose.START), self._key
        change, choose = "lower or raise the control", "choose a control"
        yield basic("left", partial(move, -1), change, "", usable)
        yield basic("right", partial(move, 1), change, "change" if slides else "", usable, "←→")
        yield key("enter", self._type, "type an exact value", "" if slides else "type", one)
        yield basic("up shift+tab", partial(focus, -1), choose, "", many)
        yield basic("down tab", partial(focus, 1), choose, "control", many, "↑↓")
        yield key("home", partial(end, 0), "the lowest or highest value", "", usable)
        yield key("end", partial(end, -1), "the lowest or highest value", "", usable)

    def for_the_run(self) -> Iterator[Shortcut]:
        experiment, key, panel = self.experiment, self._key, self.layout.panel
        streams, paused = experiment.frame.progress is not None, experiment.paused
        going, more = streams and experiment.running, panel and panel.has_more
        worth_rerunning = experiment.reuse is not Reuse.NONE or experiment.failure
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
        yield key(
            "g",
            partial(experiment.run, fresh=True),
            "run it again. A long run's result is kept, to spare you a second wait",
            "rerun" if worth_rerunning else "",
        )
        yield key(
            "v", self._next_charts, "the next charts", "next chart", more, purpose=Purpose.LOOKING
        )

    def others(self) -> Iterator[Shortcut]:
        """The footer has these only when there is something for them to undo."""
        view, learner, experiment = self.view, self.learner, self.experiment
        key, figures = self._key, experiment.frame.figures
        reset = partial(experiment.change, experiment.code.defaults)
        yield key("r", reset, "reset the controls", "reset" if experiment.changed else "")
        unpin = "unpin" if experiment.pinned else ""
        yield key("f", self._pin, "pin this run, to compare the next", unpin, figures)

        look = partial(Shortcut, purpose=Purpose.LOOKING)
        yield look("z", self.step.zoom, "zoom a chart to the full screen", when=figures)
        yield look("t", self._show_numbers, "the charts as tables")
        yield look("c", partial(inside.show_code, view, learner, experiment), "the block's code")
        yield look("i", partial(inside.show_engine, view, learner, experiment), "inside the engine")

        own = partial(key, purpose=Purpose.OWN_WORK)
        edit = partial(inside.edit_block, view, learner, experiment)
        yield own("e", edit, "edit the block's code", when=not self.step.exercise)
        yield own("u", self._offer_to_restore, "undo that edit", "restore", experiment.edit)
        save = partial(inside.offer_to_save, view, experiment)
        yield Shortcut("w", save, "write a script or a CSV file", purpose=Purpose.OWN_WORK)

    def _key(
        self,
        keys: str,
        action: Callable[[], object],
        help: str,
        hint: str = "",
        when: object = True,
        label: str = "",
        purpose: Purpose = Purpose.EXPERIMENT,
    ) -> Shortcut:
        """A key that also brings the experiment into view, and is hinted at only while it is."""

        def act() -> None:
            self.step.turn_to(Page.EXPERIMENT)
            action()

        hint = hint if self.layout.controls_in_view else ""
        return Shortcut(keys, act, help, hint, when, label, purpose=purpose)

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
