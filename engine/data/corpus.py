"""A text as characters or as learned tokens, on which any two models can be compared per byte."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Array
from engine.bpe import Tokenizer, learn_tokenizer, utf8
from engine.data.passages import Passages, shifted
from engine.data.text import LEAST_CHARACTERS, MOST_TOKENS, OTHER
from engine.data.tokens import CONTEXT, Examples

MOST_TRAINING, MOST_FOR_MERGES, MOST_HELD_OUT = 3_000_000, 1_000_000, 20_000  # In characters.


class Characters:
    """A token for each of a text's characters, the commonest first. Token 0 is for all others."""

    def __init__(self, text: str) -> None:
        kept = [character for character, _ in Counter(text).most_common(MOST_TOKENS - 1)]
        self.alphabet = OTHER + "".join(kept)
        self.tokens = {character: token for token, character in enumerate(kept, 1)}

    def __len__(self) -> int:
        return len(self.alphabet)

    def encode(self, text: str) -> list[int]:
        return [self.tokens.get(character, 0) for character in text]

    def decode(self, tokens: Iterable[int]) -> str:
        return "".join(map(self.label, tokens))

    def label(self, token: int) -> str:
        return self.alphabet[token]


class Corpus:
    """A source of both passages and examples, with `context` tokens in an example.

    Its tokens are characters, or with `merges`, bytes and that many merges of them. The text is
    divided before it is tokenized, so the very same bytes are held out whatever the tokens are.
    """

    def __init__(self, text: str, merges: int | None = None, context: int = CONTEXT) -> None:
        if len(text) < LEAST_CHARACTERS:
            raise ValueError(f"A text needs {LEAST_CHARACTERS} characters, not {len(text)}.")
        count = 10 * min(max(len(text) // 2000, 1), 10)
        length = len(text) // count
        stretches = [text[i * length : (i + 1) * length] for i in range(count)]
        held = sampled(stretches[9::10], MOST_HELD_OUT)
        del stretches[9::10]
        training = sampled(stretches, MOST_TRAINING)

        self.spelling = 0.0  # The nats that it takes to spell the characters that have no token.
        self.tokenizer: Characters | Tokenizer
        if merges is None:
            self.tokenizer = Characters(training)
            unknown = "".join(c for c in held if c not in self.tokenizer.tokens)
            self.spelling = len(utf8(unknown)) * np.log(256)
        else:
            self.tokenizer = learn_tokenizer(sampled(stretches, MOST_FOR_MERGES), merges)
        self.vocabulary, self.context, self.merges = len(self.tokenizer), context, merges
        self.training = np.array(self.tokenizer.encode(training))
        self.held, self.held_bytes = np.array(self.tokenizer.encode(held)), len(utf8(held))
        self.bytes_per_token = self.held_bytes / len(self.held)

        windows = sliding_window_view(self.with_lead_in(context), context + 1)
        self.held_out = Examples(windows[:, :-1], windows[:, -1])
        self.shares = np.full(len(self.held), 1 / len(self.held))

    def per_byte(self, loss: float) -> float:
        """A held-out loss in nats a token, as nats a byte. Only this compares across tokenizers."""
        return float((loss * len(self.held) + self.spelling) / self.held_bytes)

    def with_lead_in(self, count: int) -> Array:
        """The held-out tokens, after `count` training tokens that give the first ones a context."""
        return np.concatenate([self.training.take(np.arange(-count, 0), mode="wrap"), self.held])

    def windows(self, count: int, length: int, rng: np.random.Generator) -> Array:
        """(count, length): runs of training tokens. One that reaches the end goes round."""
        starts = rng.integers(len(self.training), size=(count, 1))
        return self.training.take(starts + np.arange(length), mode="wrap")

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        rows = self.windows(count, self.context + 1, rng)
        return Examples(rows[:, :-1], rows[:, -1])

    def passages(self, count: int, places: int, rng: np.random.Generator) -> Passages:
        return shifted(self.windows(count, places + 1, rng))

    def held_out_passages(self, places: int) -> Passages:
        """They overlap, and each scores its second half, so that every target has a context."""
        new = (places + 1) // 2
        lead, spare = places + 1 - new, -len(self.held) % new
        stream = np.pad(self.with_lead_in(lead), (0, spare))
        rows = sliding_window_view(stream, places + 1)[::new]
        weights = np.zeros((len(rows), places))
        weights[:, -new:] = 1
        weights[-1, places - spare :] = 0
        return shifted(rows, weights)


def sampled(stretches: list[str], most: int) -> str:
    """The stretches joined, each cut short if together they have more than `most` characters."""
    return "".join(stretch[: most // len(stretches)] for stretch in stretches)
