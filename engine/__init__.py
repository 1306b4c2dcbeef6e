"""The mathematics of the course, in NumPy. One file for each idea; start with probability.py."""

from engine import numpy_functions
from engine.nn import Network, cross_entropy
from engine.probability import entropy, log_softmax, sample, softmax
from engine.tensor import Tensor
from engine.training import train

numpy_functions.install()

__all__ = [
    "Network",
    "Tensor",
    "cross_entropy",
    "entropy",
    "log_softmax",
    "sample",
    "softmax",
    "train",
]
