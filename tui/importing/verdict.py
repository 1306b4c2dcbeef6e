"""A study of some runs in words: how far its law can be trusted, and what it forecasts."""

from contextlib import suppress
from typing import Any

from engine.scaling import short
from engine.study import Doubt, Forecast, Study
from tui.importing.answers import Unusable
from tui.importing.numerals import read_number

FAR = 30  # A forecast is far outside the runs when a size is this many times beyond them.
# What the runs can't determine, and why.
UNKNOWN = {
    Doubt.SAME_PARAMS: "A or alpha: all have the same parameters. This law is for tokens alone.",
    Doubt.SAME_TOKENS: "B or beta: all have the same tokens. This law is for parameters alone.",
    Doubt.LOCKSTEP: "size and data apart, since tokens rise in step with parameters. This law is "
    "for parameters alone, along that line. Train some sizes for longer or shorter.",
    Doubt.TWO_VALUES: "the law: a curve needs three different counts of {size}, not two.",
    Doubt.ONE_BUDGET: "the law: all have the same compute. Add runs with another budget.",
    Doubt.FEW_RUNS: "{constants} constants well: there are only {different} different sizes. "
    "Aim for {enough} or more.",
    Doubt.NO_FALL: "{exponent}: the loss doesn't clearly fall with more {size}.",
    Doubt.LOOSE_EXPONENT: "{exponent}: it could be {low:.2f} or {high:.2f}. Vary the {size} more.",
    Doubt.LOOSE_FLOOR: "the floor E: it could be about 0. Larger runs would show it.",
    Doubt.POOR_FIT: "one law: it misses a typical run by {miss:.0%}. Were all trained alike?",
}


def read_budget(typed: str, study: Study) -> float:
    """The amount to forecast for: as it was typed, or else ten times the largest run's."""
    if not typed.strip():
        return 10 * float(study.scale[1].max())
    with suppress(ValueError):
        if 1 <= (amount := read_number(typed)) < 1e100:
            return amount
    raise Unusable(f"{typed!r} isn't an amount from 1 to 1e100. Type one such as 3e21 or 70B.")


def verdict(study: Study) -> str:
    """The doubts in words, or that there are none."""
    fine = f"The runs determine the law. It misses a typical one by {study.typical_miss:.1%}."
    doubts = (UNKNOWN[doubt].format(**facts) for doubt, facts in study.doubts)
    return " ".join(f"The runs can't determine {words}" for words in doubts) or fine


def warning(guess: Forecast) -> str:
    size, reach = max(guess.reach.items(), key=lambda item: item[1])
    if reach <= FAR:
        return ""
    return (
        f"This forecast lies far outside the runs: {reach:.3g} times, in {size}. "
        "Its interval assumes that the law still holds there."
    )


def summary(study: Study, amount: float) -> str:
    """The verdict, and the forecast for this amount of the study's `scale`."""
    if (guess := study.forecast(amount)) is None:
        return verdict(study)
    words = f"At {short(amount)} {study.scale[0]}: a loss of {guess.loss:.4g}"
    if guess.low is not None:
        words += f" (refits give {guess.low:.4g} to {guess.high:.4g})"
    if guess.params and guess.tokens:
        words += f", with {short(guess.params)} parameters and {short(guess.tokens)} tokens"
    return f"{verdict(study)} {words}. {warning(guess)}".strip()


def report(study: Study, amount: float, notes: list[str]) -> dict[str, Any]:
    """Everything, as plain values. `notes` says where the runs came from."""
    forecast = None
    if guess := study.forecast(amount):
        forecast = {"at": amount, "unit": study.scale[0], **guess._asdict()}
        forecast["warning"] = warning(guess)
        del forecast["reach"]
    return study.constants | {
        "runs": len(study.runs.loss),
        "objective": study.objective,
        "determined": not study.doubts,
        "verdict": verdict(study),
        "forecast": forecast,
        "notes": notes,
        "intervals": study.intervals,
    }
