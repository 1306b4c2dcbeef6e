"""The README's pictures, from the real app on a pty. Run: python -m tests.screenshots"""

import tempfile

from tests.terminal import APP, ROOT, Terminal
from tui.charts.svg import Cell, svg_of_cells


def training(t):
    t.see("held-out loss")


def exercise(t):
    t.see("e write it").press("e").see("^R check")
    t.press("^U", "    return np.exp(z) / z.sum()", "^R")
    t.see("you gave")


def sweep(t):
    t.see("exponent", "0.6521", "2.916")


SCENES = {
    "training": ("hidden-layer/train", (120, 36), training),
    "exercise": ("softmax/yours", (80, 24), exercise),
    "scaling": ("scaling-law/sweep", (80, 24), sweep),
}


def svg(screen):
    def cell(c):
        colour, background = (c.bg, c.fg) if c.reverse else (c.fg, c.bg)
        return Cell(c.data, f"#{colour}", f"#{background}", c.bold)

    rows = (screen.buffer[y] for y in range(screen.lines))
    return svg_of_cells([[cell(row[x]) for x in range(screen.columns)] for row in rows])


def main():
    for name, (target, size, play) in SCENES.items():
        with tempfile.TemporaryDirectory() as state:
            env = {"XDG_STATE_HOME": state, "XDG_CACHE_HOME": state}
            env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
            with Terminal([*APP, target], size, env | {"LC_ALL": "C.UTF-8", "NO_COLOR": ""}) as t:
                play(t)
                path = ROOT / "docs" / "pictures" / f"{name}.svg"
                path.write_text(svg(t.settle(1).screen), encoding="utf-8")
                print(path.relative_to(ROOT))


if __name__ == "__main__":
    main()
