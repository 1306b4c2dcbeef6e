"""The keys that work an experiment."""

from functools import partial
from typing import TYPE_CHECKING

from tui.app.screens import inside
from tui.app.screens.files import FileChooser
from tui.app.screens.view import Key
from tui.app.widgets.lab import Lab
from tui.app.widgets.prompt import Prompt
from tui.course.controls import File, Slider, Value

if TYPE_CHECKING:
    from tui.app.screens.lesson import LessonScreen


class Actions:
    def __init__(self, screen: "LessonScreen", lab: Lab) -> None:
        self.screen, self.lab, self.bench = screen, lab, lab.bench

    def change(self, settings: dict[str, Value]) -> None:
        self.screen.text_only = False
        if any(self.bench.settings[name] != value for name, value in settings.items()):
            self.bench.set(settings)
            self.screen.run()

    def move(self, by: int) -> None:
        name, control = self.bench.focused
        self.change({name: control.moved(self.bench.settings[name], by)})

    def jump(self, end: int) -> None:
        name, control = self.bench.focused
        if control.stops:
            self.change({name: control.stops[end]})

    def focus(self, by: int) -> None:
        self.bench.focus = (self.bench.focus + by) % len(self.bench.settings)

    def type(self) -> None:
        name, control = self.bench.focused
        now = control.format(self.bench.settings[name])

        def accept(typed: str) -> None:
            self.change({name: control.parse(typed)})

        if isinstance(control, File):
            self.screen.app.push_screen(FileChooser(now, accept))
        elif isinstance(control, Slider):
            span = f"from {control.format(control.low)} to {control.format(control.high)}"
            self.screen.prompt = Prompt(control.label, accept, now, span)
        elif len(control.stops) == 2:
            self.move(1)
        else:
            options = ", ".join(map(control.format, control.stops))
            self.screen.prompt = Prompt(control.label, accept, now, options or "Enter sets it")

    def pause(self) -> None:
        self.bench.worker.command("resume" if self.bench.worker.paused else "pause")

    def step(self) -> None:
        if not self.bench.running:
            self.screen.run()
        self.bench.worker.command("step" if self.bench.worker.paused else "pause")

    def pin(self) -> None:
        self.bench.pinned = [] if self.bench.pinned else self.bench.frame.figures
        if self.bench.pinned and self.lab.figures == self.bench.frame.figures:
            self.bench.pinned = []
            self.screen.say("Only bars and curves can be pinned.")
        elif self.bench.pinned:
            self.screen.say("Pinned. Change a control, and the new run is drawn over this one.")

    def zoom(self) -> None:
        self.lab.zoomed, self.screen.text_only = not self.lab.zoomed, False

    def restore(self) -> None:
        def discard() -> None:
            self.bench.record.set("edit", self.bench.block.id, None)
            self.bench.load()
            self.screen.run()

        self.screen.offer(
            "Discard your edit of this block?", Key("y", discard, hint="y:discard it")
        )


def experiment_keys(screen: "LessonScreen", lab: Lab, active: bool) -> tuple[list[Key], list[Key]]:
    """The keys that come before the lesson's own in the footer, and those that come after."""
    do, bench = Actions(screen, lab), lab.bench
    one, many = active and bench.settings, active and len(bench.settings) > 1
    streams, figures = bench.frame.progress is not None, bench.frame.figures
    going, paused = streams and bench.running, bench.worker.paused
    typed = one and not bench.focused[1].stops
    first = [
        Key("escape", do.zoom, hint="Esc:unzoom", when=lab.zoomed),
        Key("right", partial(do.move, 1), "raise the control", "" if typed else "←→:change", one),
        Key("left", partial(do.move, -1), "lower the control", when=one),
        Key("down tab", partial(do.focus, 1), "next control", "↑↓:control", many),
        Key("up shift+tab", partial(do.focus, -1), "previous control", when=many),
        Key("enter", do.type, "type an exact value", "" if going else "Enter:type", one),
        Key("home", partial(do.jump, 0), "the control's lowest value", when=one),
        Key("end", partial(do.jump, -1), "the control's highest value", when=one),
        Key("x", do.pause, "pause or resume a run", "x:resume" if paused else "x:pause", going),
        Key(".", do.step, "advance a run by one frame", ".:advance" if paused else "", streams),
    ]
    reset = partial(do.change, bench.code.defaults)
    others = [
        Key("r", reset, "reset the controls", "r:reset" if bench.changed else ""),
        Key(
            "g", screen.run, "run again from the start", "g:rerun" * bool(streams or bench.failure)
        ),
        Key(
            "z", do.zoom, "zoom a chart to the full screen", "" if lab.zoomed else "z:zoom", figures
        ),
        Key("v", lab.turn_page, "view the next charts", "v:next chart", lab.has_more),
        Key("c", partial(inside.show_code, screen, bench), "the block's code", "c:code"),
        Key("f", do.pin, "freeze (pin) this run, to compare the next", "f:pin", figures),
        Key("t", partial(inside.show_numbers, screen, lab), "the charts as tables", "t:table"),
        Key("e", screen.edit_block, "edit the block's code", "e:edit" * (not bench.step.exercise)),
        Key("u", do.restore, "undo your edit of the block", "u:restore", bench.edit),
        Key("i", partial(inside.show_engine, screen, bench), "inside the engine", "i:engine"),
        Key(
            "w",
            partial(inside.offer_to_save, screen, lab),
            "write a script or a CSV file",
            "w:save",
        ),
    ]
    return first, others
