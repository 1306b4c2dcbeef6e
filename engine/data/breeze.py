"""A friend's diary, whose habit no straight border can follow."""

import numpy as np

from engine.arrays import Array
from engine.data.weather import season


def breeze_rule(weather: Array) -> Array:
    """Kite if wind is from 0.35 to 0.65, else read if rain > 0.5, else picnic."""
    rain, wind = weather[:, 1], weather[:, 2]
    return np.select([(wind >= 0.35) & (wind <= 0.65), rain > 0.5], [1, 2], 0)


def breeze_days(days: int = 600, seed: int = 0) -> tuple[Array, Array]:
    """Weather (days, 3) and activities (days,). On 1 day in 10 the friend chooses at random."""
    weather, whims = season(days, noise=1.0, seed=seed)
    on_a_whim = np.random.default_rng([seed, 1]).random(days) < 0.1
    return weather, np.where(on_a_whim, whims, breeze_rule(weather))
