"""The README's pictures, from the real app on a pty. Run: python -m tests.screenshots"""

import tempfile
from html import escape
from itertools import groupby

from tests.terminal import APP, ROOT, Terminal

WIDTH, HEIGHT = 9, 19  # Of a cell, in pixels.
# Fonts leave seams between blocks, so these are drawn: (left, top, width, height), in cells.
BLOCKS = {"▀": [(0, 0, 1, 0.5)], "▐": [(0.5, 0, 0.5, 1)], "▕": [(7 / 8, 0, 1 / 8, 1)]}
BLOCKS |= {block: [(0, 0, n / 8, 1)] for n, block in enumerate("▏▎▍▌▋▊▉█", 1)}
BLOCKS |= {block: [(0, 1 - n / 8, 1, n / 8)] for n, block in enumerate("▁▂▃▄▅▆▇", 1)}
for block, quarters in zip("▘▝▖▗▚▞▛▜▙▟", [1, 2, 4, 8, 9, 6, 7, 11, 13, 14], strict=True):
    BLOCKS[block] = [(i % 2 / 2, i // 2 / 2, 0.5, 0.5) for i in range(4) if quarters >> i & 1]
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # Braille's, bit by bit.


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


def box(x, y, width, height, colour):
    place = f'x="{x * WIDTH:g}" y="{y * HEIGHT:g}"'
    return (
        f'<rect {place} width="{width * WIDTH:g}" height="{height * HEIGHT:g}" fill="#{colour}"/>'
    )


def glyphs(run, y, colour, bold):
    letters = []
    for x, character in run:
        if character in BLOCKS:
            for left, top, width, height in BLOCKS[character]:
                yield box(x + left, y + top, width, height, colour)
        elif "⠀" <= character <= "⣿":
            dots = (dot for bit, dot in enumerate(DOTS) if ord(character) >> bit & 1)
            yield from (box(x + i / 2, y + j / 4, 0.34, 0.16, colour) for i, j in dots)
        elif character.strip():
            letters.append(f'<tspan x="{x * WIDTH}">{escape(character)}</tspan>')
    if letters:
        weight = ' font-weight="bold"' * bold
        yield f'<text y="{y * HEIGHT + 14}" fill="#{colour}"{weight}>{"".join(letters)}</text>'


def svg(screen):
    behind, front = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        cells = [(x, c._replace(fg=c.bg, bg=c.fg) if c.reverse else c) for x, c in cells]
        for colour, run in groupby(cells, lambda cell: cell[1].bg):
            columns = [x for x, _ in run]
            behind.append(box(columns[0], y, len(columns), 1, colour))
        for style, run in groupby(cells, lambda cell: (cell[1].fg, cell[1].bold)):
            front += glyphs([(x, c.data) for x, c in run], y, *style)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" shape-rendering="crispEdges" font-size="15" '
        f'viewBox="0 0 {screen.columns * WIDTH} {screen.lines * HEIGHT}" '
        f"font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n"
        f"{''.join(behind)}\n{''.join(front)}\n</svg>\n"
    )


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
