"""Byte-pair encoding: start with a token for each byte, and keep merging the commonest pair."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import regex

from engine.arrays import Array

# GPT-2's rule. A word is an ending such as 's; or a run of letters, of digits or of other marks,
# with the space before it; or a run of spaces. No token reaches from one word into the next.
WORD = regex.compile(r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")
BYTES = bytes(range(256))
GAP = 0x10FFFF  # It stands between words, and is no token's number.


class Merge(NamedTuple):
    """Two tokens that become one, and how many times they stood side by side."""

    left: int
    right: int
    times: int


def utf8(text: str) -> bytes:
    """The bytes of any text, even one with half of a surrogate pair."""
    return text.encode("utf-8", "surrogatepass")


class Tokenizer:
    """Tokens 0 to 255 are the bytes, in the order of `singles`. Merge i makes token 256 + i.

    If there is an `end` mark, such as GPT-2's "<|endoftext|>", it is the last token.
    """

    def __init__(
        self, merges: Iterable[Sequence[int]] = (), singles: bytes = BYTES, end: str = ""
    ) -> None:
        self.merges = [(merge[0], merge[1]) for merge in merges]
        self.byte_tokens, self.end = bytes.maketrans(singles, BYTES), end
        self.pieces = [bytes([byte]) for byte in singles]  # The bytes of each token.
        for left, right in self.merges:
            self.pieces.append(self.pieces[left] + self.pieces[right])
        if end:
            self.pieces.append(utf8(end))

    def __len__(self) -> int:
        return len(self.pieces)

    def encode(self, text: str) -> list[int]:
        """The text's tokens."""
        parts = text.split(self.end) if self.end else [text]
        words = [WORD.findall(part) for part in parts]
        known = self.encode_words(set(chain.from_iterable(words)))
        tokens = []
        for part in words:
            for word in part:
                tokens += known[word]
            tokens.append(len(self) - 1)  # The end mark, which only stands between parts.
        return tokens[:-1]

    def encode_words(self, words: set[str]) -> dict[str, list[int]]:
        """Each word's tokens: its bytes, after every merge in turn.

        Token i is written as the character chr(i), so that a merge is one `replace`.
        """
        spelled = (utf8(word).translate(self.byte_tokens).decode("latin-1") for word in words)
        line = chr(GAP).join(spelled)
        seen = set(map(ord, set(line)))  # Most of GPT-2's merges join tokens that never come up.
        for token, (left, right) in enumerate(self.merges, 256):
            if left in seen and right in seen and chr(left) + chr(right) in line:
                line = line.replace(chr(left) + chr(right), chr(token))
                seen.add(token)
        merged = (list(map(ord, word)) for word in line.split(chr(GAP)))
        return dict(zip(words, merged, strict=False))

    def decode(self, tokens: Iterable[int]) -> str:
        """The text of these tokens. Bytes that make no whole character become �."""
        data = b"".join(map(self.piece, tokens))
        try:
            return data.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            return data.decode("utf-8", "replace")

    def label(self, token: int) -> str:
        """One token, to show by itself. A part of a character appears as bytes, such as \\xc3."""
        return self.piece(token).decode("utf-8", "backslashreplace")

    def piece(self, token: int) -> bytes:
        if not 0 <= token < len(self):
            raise ValueError(f"Tokens go from 0 to {len(self) - 1}, so there is no {token}.")
        return self.pieces[token]


def learn_tokenizer(text: str, merges: int) -> Tokenizer:
    """A tokenizer with up to this many merges."""
    return Tokenizer(islice(learn_merges(text), merges))


def learn_merges(text: str) -> Iterator[Merge]:
    """Merge the commonest pair, again and again, until none comes twice. The lowest wins a tie."""
    words = Counter(WORD.findall(text))
    # Each different word is written once, and each of its tokens weighs as much as its count.
    spelled = [utf8(word) for word in words]
    tokens = np.fromiter(chain([GAP], *((*word, GAP) for word in spelled)), np.int32)
    weights = np.repeat([0, *words.values()], [1, *(len(word) + 1 for word in spelled)])
    tally = PairTally()
    tally.add(tokens, weights, np.arange(len(tokens) - 1), 1)
    for new in range(256, GAP):
        merge = tally.commonest()
        if merge is None:
            return
        yield merge
        at = pair_places(tokens, merge.left, merge.right)
        tally.add(tokens, weights, np.union1d(at, [at - 1, at + 1]), -1)  # Only these pairs change.
        tokens[at] = new
        tokens, weights = np.delete(tokens, at + 1), np.delete(weights, at + 1)
        at -= np.arange(len(at))
        tally.add(tokens, weights, np.union1d(at, at - 1), 1)


def pair_places(tokens: Array, left: int, right: int) -> Array:
    """Where the pair starts, reading from the left and using no token twice: "aaa" has one "aa"."""
    at = np.flatnonzero((tokens[:-1] == left) & (tokens[1:] == right))
    run_starts = np.maximum.accumulate(np.where(np.diff(at, prepend=-2) > 1, at, 0))
    return at[(at - run_starts) % 2 == 0]


class PairTally:
    """How often each pair occurs, with a heap that finds the commonest without a search."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[int, int]] = Counter()
        self.heap: list[tuple[int, tuple[int, int]]] = []

    def add(self, tokens: Array, weights: Array, at: Array, sign: int) -> None:
        """Count the pairs that start at these places; or with a sign of −1, stop counting them."""
        at = at[(tokens[at] != GAP) & (tokens[at + 1] != GAP)]
        codes = tokens[at].astype(np.int64) * GAP + tokens[at + 1]
        codes, which = np.unique(codes, return_inverse=True)
        totals = np.bincount(which, weights[at]).astype(np.int64)
        for code, total in zip(codes.tolist(), totals.tolist(), strict=True):
            pair = divmod(code, GAP)
            self.counts[pair] += sign * total
            if self.counts[pair] > 1:
                heapq.heappush(self.heap, (-self.counts[pair], pair))

    def commonest(self) -> Merge | None:
        while self.heap:
            negative, pair = heapq.heappop(self.heap)
            if self.counts[pair] == -negative:  # Otherwise its count has changed since.
                return Merge(*pair, -negative)
        return None
