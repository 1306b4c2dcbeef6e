"""Formulas typed as $…$, in Unicode."""

import re
from functools import cache
from typing import Any

# As in Pandoc, "$5 and $6" is no formula. Code spans are matched only to be passed over.
FORMULA = re.compile(
    r"(?P<code>(`+).+?(?<!`)\2(?!`))"
    r"|(?<![\\$])\$\$(?P<display>[^$]+?)\$\$"
    r"|(?<![\\$])\$(?P<inline>[^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)",
    re.S,
)
WORDS = ("ln", "log", "exp", "max", "min", "sin", "cos", "tanh", "arg", "det", "lim")
GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
# On one line, 1/n x would read as 1/(n x).
FRACTION_TIMES = rf"\\frac{GROUP}{GROUP}(?=\s*(?:[\w(]|\\(?![lg]eq?\b|neq?\b|approx|q?quad)[a-z]))"
SPACE = "\ue000"  # The library drops real spaces.
SYNONYMS = {"le": "\\leq", "ge": "\\geq", "ne": "\\neq", "dots": "…", "ldots": "…", "mid": "|"}


def with_unicode_formulas(markdown: str) -> str:
    """A formula that can't be converted stays as it is, for `check` to report."""

    def convert(found: re.Match[str]) -> str:
        text = None if found["code"] else to_unicode(found["display"] or found["inline"])
        return found[0] if text is None else re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", text)

    return FORMULA.sub(convert, markdown) if "$" in markdown else markdown


def to_unicode(latex: str) -> str | None:
    latex = re.sub(r"\\(left|right|big|Big)(?![a-zA-Z])", "", latex)
    latex = re.sub(FRACTION_TIMES, r"(\g<0>)", latex)
    latex = re.sub(
        r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}",
        lambda m: "{" + m[1].replace(" ", SPACE) + "}",
        latex,
    )
    latex = re.sub(r"\\(?:[,;: ]|q?quad)", SPACE, latex)
    latex = re.sub(rf"\\({'|'.join(WORDS)})(?![a-zA-Z])(?=\s*[^\s(_^])", rf"\1{SPACE}", latex)
    latex = re.sub(rf"\\({'|'.join(WORDS)})(?![a-zA-Z])", r"\1", latex)
    latex = re.sub(r"\\([a-z]+)", lambda m: SYNONYMS.get(m[1], m[0]), latex)
    try:
        text = str(_converter().convert(latex))
    except Exception:  # It has no one kind of error.
        return None
    text = re.sub(r"\(([∑∏∫][^()]*)\)([⁰-ⁿ¹²³ᴬ-ᵡʰ-ʸ]+|\^\w|\^\([^()]*\))", r"\1\2 ", text)
    text = re.sub(r"([=≈≤≥≠<>→]|(?<=[\w)\]])[-+](?![^(]*\)))", r" \1 ", text)
    return None if "\\" in text else " ".join(text.replace(SPACE, " ").replace("-", "−").split())


@cache
def _converter() -> Any:
    import flatlatex  # Slow to import, and most lessons have no use for it.

    return flatlatex.converter()
