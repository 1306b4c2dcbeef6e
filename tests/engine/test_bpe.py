from collections import Counter
from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.bpe import WORD, Tokenizer, learn_merges, learn_tokenizer, utf8

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("ab '\n\ud83d\ude00"))


@given(ANY_TEXT, ANY_TEXT)
def test_any_text_survives_the_round_trip(learned_from, text):
    tokenizer = learn_tokenizer(learned_from * 2, 30)
    for whole in text, learned_from, "\ud83d\ude00" + text:
        assert tokenizer.decode(tokenizer.encode(whole)) == whole


def merged(word, pair, new):
    out = []
    for token in word:
        if out and (out[-1], token) == pair:
            out[-1] = new
        else:
            out.append(token)
    return out


@given(st.text("aab é", max_size=80))
def test_merges_and_tokens_are_those_of_counting_afresh_each_time(text):
    words, merges = [list(utf8(word)) for word in WORD.findall(text)], list(learn_merges(text))
    for new, merge in enumerate(merges, 256):
        counts = Counter(pair for word in words for pair in pairwise(word))
        best = min(counts, key=lambda pair: (-counts[pair], pair))
        assert merge == (*best, counts[best])
        words = [merged(word, best, new) for word in words]
    assert set(Counter(pair for word in words for pair in pairwise(word)).values()) <= {1}
    assert Tokenizer(merges).encode(text) == [token for word in words for token in word]


def test_a_few_merges_by_hand():
    tokenizer = Tokenizer(islice(learn_merges("low low lower"), 3))
    tokens = tokenizer.encode("low slow é")
    assert [*map(tokenizer.label, tokens)] == ["low", " ", "s", "low", " ", "\\xc3", "\\xa9"]
    assert tokenizer.decode(tokens[:-1]) == "low slow �"


@pytest.mark.parametrize("token", [-1, 256])
def test_an_unknown_token_is_refused(token):
    with pytest.raises(ValueError, match="from 0 to 255"):
        Tokenizer().decode([token])
