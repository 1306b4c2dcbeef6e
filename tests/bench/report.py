"""One line for each figure, with its target."""


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def ratio(what, ours, theirs, unit, at_most):
    line(what, f"{ours:.4g} against {theirs:.4g} {unit}: {ours / theirs:.2f}x")
    print(verdict(ours / theirs <= at_most, f"at most {at_most:g}x"))


def speedup(what, ours, theirs, at_least):
    line(what, f"{1000 * ours:.0f} against {1000 * theirs:.0f} ms: {theirs / ours:.2f}x as fast")
    print(verdict(theirs / ours >= at_least, f"at least {at_least:g}x"))


def figure(what, value, unit, at_most=None):
    line(what, f"{value:.4g} {unit}")
    print("" if at_most is None else verdict(value <= at_most, f"at most {at_most:g}"))


def line(what, result):
    print(f"  {what:50}{result:40}", end="")


def verdict(met, target):
    return f"{'met' if met else 'MISSED'} ({target})"
