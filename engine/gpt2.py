"""GPT-2 (Radford et al., 2019) in our terms: its designs, its weights' names, and its tokens."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from engine.arrays import Array
from engine.bpe import WORD, Tokenizer, utf8
from engine.reading import OneHead, Reading, write
from engine.scaling import OnProgress, quietly
from engine.transformer import Design, Transformer

END_OF_TEXT = "<|endoftext|>"
LONGEST_TOKEN = 128  # In bytes.

# GPT-2 numbers the printable bytes first. Its files write each of the others as a letter from Ā on.
PRINTABLE = bytes([*range(33, 127), *range(161, 173), *range(174, 256)])
SINGLES = PRINTABLE + bytes(byte for byte in range(256) if byte not in PRINTABLE)
LETTERS = PRINTABLE.decode("latin-1") + "".join(map(chr, range(256, 512 - len(PRINTABLE))))

THEIR_NAMES = {
    "tokens": "wte",
    "positions": "wpe",
    "attention_norm": "ln_1",
    "query": "attn.c_attn",
    "key": "attn.c_attn",
    "value": "attn.c_attn",
    "mix": "attn.c_proj",
    "feed_norm": "ln_2",
    "expand": "mlp.c_fc",
    "shrink": "mlp.c_proj",
    "final_norm": "ln_f",
}
THIRDS = ["query", "key", "value"]  # GPT-2 keeps these side by side in one array.


def gpt2_design(width: int, layers: int) -> Design:
    """Every size of GPT-2 has the same vocabulary and context, and heads of size 64."""
    return Design(50_257, 1024, width, layers, heads=width // 64, tied=True)


def our_weights(name: str, theirs: Callable[[str], Array]) -> Array:
    """Our array `name`, such as "3.query.bias", from a function that gives GPT-2's by its names."""
    layer, _, part = name.removesuffix(".bias").rpartition(".")
    prefix = f"h.{layer}." if layer else ""
    suffix = ".bias" if name.endswith(".bias") else ".weight"
    array = theirs(prefix + THEIR_NAMES[part] + suffix)
    if layer:
        array = array.T  # Its layers are (inputs, outputs).
    if part in THIRDS:
        third = len(array) // 3
        array = array[THIRDS.index(part) * third :][:third]
    return array


def numbered_merges(pairs: Iterable[Sequence[str]]) -> list[tuple[int, int]]:
    """Merges as GPT-2's files spell them, such as ("Ġt", "he"), as pairs of token numbers."""
    tokens, merges = {letter: token for token, letter in enumerate(LETTERS)}, []
    for left, right in pairs:
        merges.append((tokens[left], tokens[right]))
        tokens[left + right] = len(tokens)
    return merges


class GPT2:
    """A transformer with its tokenizer, so that it reads and writes text."""

    def __init__(self, model: Transformer, merges: Iterable[Sequence[int]]) -> None:
        self.model, self.tokenizer = model, Tokenizer(merges, SINGLES, END_OF_TEXT)
        self.last: tuple[str, Reading] | None = None

    def tokens(self, prompt: str) -> list[int]:
        """The prompt's tokens, once it is known that the model can read them."""
        if not prompt:
            raise ValueError("The prompt is empty. Type a few words for the model to continue.")
        most = self.model.design.context
        too_long = f"The model reads at most {most:,} tokens, and this prompt has"
        # No token spans two words, so a far longer prompt can be refused without encoding it.
        words = WORD.finditer(prompt.replace(END_OF_TEXT, ""))
        if len(utf8(prompt)) > most * LONGEST_TOKEN or any(islice(words, 2 * most, None)):
            raise ValueError(f"{too_long} far more. Shorten it.")
        tokens = self.tokenizer.encode(prompt)
        if len(tokens) > most:
            raise ValueError(f"{too_long} {len(tokens):,}. Shorten it.")
        return tokens

    def read(
        self, prompt: str, attention: OneHead | None = None, progress: OnProgress = quietly
    ) -> Reading:
        """One pass over the prompt. With the engine's attention, the last one is remembered."""
        if attention is None and self.last and self.last[0] == prompt:
            return self.last[1]
        self.last = None  # So that two are never in memory at once.
        reading = Reading(self.model, self.tokens(prompt), attention, progress)
        if attention is None:
            self.last = prompt, reading
        return reading

    def write(
        self,
        prompt: str,
        length: int,
        temperature: float = 1.0,
        mass: float = 1.0,
        seed: int = 0,
        attention: OneHead | None = None,
        progress: OnProgress = quietly,
    ) -> Iterator[str]:
        """After each of up to `length` new tokens, yield all the new text so far.

        It stops early where the model ends the text. A character shows once it is whole.
        """
        decoder, text = codecs.getincrementaldecoder("utf-8")("replace"), ""
        tokens = self.tokens(prompt)
        for token in write(
            self.model, tokens, length, temperature, mass, seed, attention, progress
        ):
            if token == len(self.tokenizer) - 1:
                return
            text += decoder.decode(self.tokenizer.piece(token))
            yield text
