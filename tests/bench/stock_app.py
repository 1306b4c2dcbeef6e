"""The app that Textual's defaults give: Header, Footer, 60 lines of Markdown and a chart.

It shows `bars`, a `curve` that was computed beforehand, or `training` as it runs in a thread.
"""

import sys
from typing import ClassVar

from textual.app import App
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Footer, Header, Markdown
from textual.worker import get_current_worker
from textual_plotext import PlotextPlot

from engine import Network, softmax, train
from engine.data.weather import ACTIVITIES, season

PARAGRAPH = (
    "## Part {}\n\nDividing the **scores** by a temperature before `softmax` changes how sure the\n"
    "model is, and leaves the order alone.\n\n- Cold is sure.\n- Hot is even.\n\n> Try it.\n\n"
)
TEMPERATURES = [0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2, 2.5, 3]  # Stops of temperature/bars.


class Stock(App):
    BINDINGS: ClassVar = [("right", "move(1)", "Raise"), ("left", "move(-1)", "Lower")]
    CSS = "VerticalScroll { width: 2fr; } PlotextPlot { width: 3fr; }"
    AUTO_FOCUS = None

    def compose(self):
        yield Header()
        with Horizontal():
            yield VerticalScroll(Markdown("".join(map(PARAGRAPH.format, range(6)))))
            yield PlotextPlot()
        yield Footer()

    def on_mount(self):
        self.chart, self.stop = self.query_one(PlotextPlot), TEMPERATURES.index(1)
        self.history, self.shown = [], 0
        if MODE == "curve":
            self.history = [*train(Network([3, 16, 3]), *season(), 0.5, 5000, reports=200)]
        if MODE != "bars":
            self.set_interval(0.1, self.draw_curve)
        self.action_move(0)

    def action_move(self, by):
        if MODE == "training":
            self.run_worker(self.learn, thread=True, exclusive=True)
        elif MODE == "bars":
            self.stop = max(0, min(self.stop + by, len(TEMPERATURES) - 1))
            p, plt = softmax([0.8, 0.3, 0.5], TEMPERATURES[self.stop]), self.chart.plt
            plt.clear_data()
            plt.bar(ACTIVITIES, p.tolist())
            plt.title(f"Chance of each activity: picnic {p[0]:.1%}")
            self.chart.refresh()

    def learn(self):
        self.history = history = []
        for report in train(Network([3, 16, 3]), *season(), 0.5, 50_000):
            history.append(report)
            if get_current_worker().is_cancelled:
                break

    def draw_curve(self):
        self.shown += 1
        if drawn := self.history[: self.shown] if MODE == "curve" else self.history[:]:
            self.chart.plt.clear_data()
            self.chart.plt.plot(*zip(*drawn, strict=True))
            self.chart.plt.title(f"Training loss {drawn[-1][1]:.4f}")
            self.chart.refresh()


MODE = sys.argv[1]
Stock().run()
