"""Made-up towns, each with its own fashion in names: fresh sources whose floors are known."""

from functools import lru_cache

import numpy as np

from engine.data import names

NUMBERS = range(1000, 10_000)
BIRTHS = 10_000_000


@lru_cache(maxsize=4)
def load(number: int) -> names.Names:
    """The names of one town. A name's share is in proportion to births^herding · taste^letters.

    Herding decides how much there is to learn, and so how far above the floor a model ends. A taste
    for long or short names moves the floor itself. Each name's share has some luck in it too.
    """
    # Steps of an irrational size never come round again, so neighbouring towns are far apart.
    herding = np.interp(number * 0.618034 % 1, [0, 1], [0.65, 1.25])
    taste = np.interp(number * 0.414214 % 1, [0, 1], [0.4, 1.6])
    nation = names.load()
    luck = np.random.default_rng(number).lognormal(0, 0.5, len(nation.names))
    shares = nation.births**herding * taste**nation.lengths * luck
    births = np.round(BIRTHS * shares / shares.sum()).astype(np.int64)
    return names.Names(nation.names[births > 0], births[births > 0], f"town {number}")
