"""Numbers as people write them."""

import math
import re


def read_number(typed: str) -> float:
    """A number as people type it: 0.5, 0,5, −2, 1e3, 10,000, 10k, 1/3 or 50%."""
    text = re.sub(r"[\s_]", "", typed).replace("−", "-")
    thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    text = text.replace(",", "" if thousands else ".")
    power = {"k": "e3", "K": "e3", "M": "e6", "B": "e9", "%": "e-2"}.get(text[-1:])
    top, slash, bottom = (text[:-1] + power if power else text).partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{typed!r} isn't a number.")
    return value
