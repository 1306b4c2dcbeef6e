import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import text
from engine.data.files import DataError
from engine.data.tokens import decode
from engine.language import LanguageModel, held_out_loss, invent_text, learn
from engine.ngram import NGram

GERMAN = "Über die Brücke läuft ein großer Bär, müde und süß.\nEr grüßt die Vögel am Fluß.\n" * 9
RUSSIAN = "Утром над рекой стоял туман, и дети долго ждали лодку у старого моста.\n" * 9
JAPANESE = """朝の川には霧が出ていて、子供たちは古い橋のそばで船を待っていました。
その日は学校が休みだったので、みんなで向こうの町へ行くことになっていたのです。
「もう来るころだね」と、一番年上の子が時計を見ながら言いました。
やがて遠くからエンジンの音が聞こえ、白いボートがゆっくりと近づいてきました。
船長は大きな声であいさつをして、一人ずつ手を取って乗せてくれました。
町に着くと、パン屋の前には長い列ができていて、いいにおいがしました。
帰りには雨が降り出しましたが、だれも気にしませんでした。
"""


def distinct(count):
    return "".join(chr(0x20000 + i) for i in range(count))


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *[(GERMAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "latin-1")],
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
    ],
    ids=lambda value: value[:9],
)
def test_usual_encodings_and_windows_line_ends(tmp_path, words, encoding):
    path = tmp_path / "story.txt"
    path.write_bytes(words.replace("\n", "\r\n").encode(encoding))
    source = text.load(path)
    assert source.characters == len(words)
    assert decode(source.stream[:200], source.alphabet) == words[:200]


def test_a_guessed_encoding_is_named(tmp_path):
    (path := tmp_path / "story.txt").write_bytes(GERMAN.encode("latin-1"))
    assert "Read as cp1252" in text.load(path).summary()


def test_a_long_text_reports_its_progress(tmp_path):
    (path := tmp_path / "story.txt").write_text("cafe\u0301 " * 400_000, encoding="utf-8")
    shares = []
    assert text.load(path, progress=shares.append).characters == 2_000_000
    assert 0 < shares[0] < shares[1] < shares[2] == 1


def test_a_letter_and_its_accent_are_one_character(tmp_path):
    path = tmp_path / "story.txt"
    path.write_bytes(unicodedata.normalize("NFD", GERMAN).encode())
    assert text.load(path).alphabet == text.Text(GERMAN).alphabet


@settings(max_examples=15)
@given(st.integers(text.LEAST_CHARACTERS, 30_000))
def test_no_character_is_both_trained_and_tested_on(length):
    source = text.Text("a" * length)
    source.stream = np.arange(len(source.stream))  # Each token now tells where it came from.
    trained = np.column_stack(source.draw(100_000, np.random.default_rng(0)))
    held = source.places(source.held_starts, np.arange(len(source.shares)))[:, None] - np.arange(9)
    assert (np.diff(trained) == 1).all()
    assert not np.isin(held, trained).any()
    assert len(np.unique(trained)) > 0.88 * length


def test_characters_never_seen_in_training_have_a_finite_loss():
    source = text.Text("ab" * 90 + distinct(20))
    assert source.alphabet == text.OTHER + "ab"
    assert not np.column_stack(source.held_out).any()
    assert "100% of those held out are rare or new" in source.summary()
    network = LanguageModel(16, 3)
    list(learn(network, source, 20_000))
    for model in network, NGram(source.draw(1000, np.random.default_rng(0)), 2, 3):
        assert 1 < held_out_loss(model, source) < np.inf
        np.testing.assert_allclose(model.probabilities(source.held_out.contexts).sum(-1), 1)


def test_the_rarest_of_thousands_of_characters_share_a_token():
    source = text.Text(distinct(5000) + "的" * 5000)
    assert len(source.alphabet) == text.MOST_TOKENS
    assert source.alphabet[:2] == text.OTHER + "的"
    model = LanguageModel(16, text.MOST_TOKENS)
    list(learn(model, source, 2000))
    assert held_out_loss(model, source) < np.log(text.MOST_TOKENS) - 1
    assert len(invent_text(model, source, 10)) == 10


def test_a_short_text_is_told_the_least_length_that_works():
    with pytest.raises(DataError, match="at least 200 characters, and has 199"):
        text.Text(GERMAN[:199])
    source = text.Text(GERMAN[:200])
    assert (source.size, len(source.shares)) == (108, 12)


def test_an_oversized_file_is_told_the_limit(tmp_path):
    path = tmp_path / "huge.txt"
    with path.open("wb") as file:
        file.truncate(61_000_000)
    with pytest.raises(DataError, match="the limit is 60 MB"):
        text.load(path)


def test_a_network_learns_a_text_that_repeats():
    source = text.Text("the cat sat on the mat. " * 50)
    model = LanguageModel(32, len(source.alphabet))
    list(learn(model, source, 30_000))
    assert held_out_loss(model, source) < 0.02
    assert "cat sat on the mat" in invent_text(model, source, 60)


def test_the_manual_is_long_enough_to_learn_from():
    assert text.manual().characters > 150_000
