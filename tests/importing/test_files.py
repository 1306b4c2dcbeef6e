import gzip
import os
import pickle
import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.repeats import without_repeated_passages
from engine.data.tokens import decode
from engine.language import held_out_loss
from engine.ngram import InterpolatedNGram
from tui.errors import Unclear
from tui.importing.answers import Unusable
from tui.importing.files import read_bytes
from tui.importing.texts import load_text

GERMAN = """Als die Tür aufging, saß der müde Käfer schon draußen auf der Straße.
Über die Brücke läuft ein großer Bär, und er grüßt die Vögel am Fluß.
Später, als es dunkel wurde, hörte man die Glocken der kleinen Kirche läuten.
"""
RUSSIAN = """Утром мы пошли в лес, а вечером долго сидели дома и читали книгу.
Над рекой стоял туман, и дети долго ждали лодку у старого моста.
Потом пошёл дождь, и все вернулись в деревню, где уже топили печи.
Ночью было совсем тихо.
"""
POLISH = """Wczoraj wieczorem poszliśmy nad rzekę, żeby zobaczyć zachód słońca.
Dzieci śmiały się głośno i rzucały kamienie do wody, a pies biegał wśród drzew.
Później zrobiło się chłodno, więc wróciliśmy do domu na gorącą herbatę.
"""
JAPANESE = """朝の川には霧が出ていて、子供たちは古い橋のそばで船を待っていました。
その日は学校が休みだったので、みんなで向こうの町へ行くことになっていたのです。
「もう来るころだね」と、一番年上の子が時計を見ながら言いました。
やがて遠くからエンジンの音が聞こえ、白いボートがゆっくりと近づいてきました。
船長は大きな声であいさつをして、一人ずつ手を取って乗せてくれました。
町に着くと、パン屋の前には長い列ができていて、いいにおいがしました。
帰りには雨が降り出しましたが、だれも気にしませんでした。
"""


def invented(words, seed=0):
    rng = np.random.default_rng(seed)
    known = ["".join(rng.choice(list("abcdefghij"), rng.integers(2, 8))) for _ in range(400)]
    return " ".join(rng.choice(known, words))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(GERMAN, e) for e in ("utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-32")]
    + [(RUSSIAN, "cp1251"), (JAPANESE, "shift_jis"), (POLISH, "cp1250")]
    + [(JAPANESE, "iso2022_jp")],
    ids=lambda value: value[:9],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(write, text, encoding, ending):
    source, read = load_text(write(text.replace("\n", ending), encoding))
    assert read["characters"] == len(text)
    assert decode(source.stream[:150], source.alphabet) == text[:150]


def test_the_encoding_is_named_and_can_be_given(write):
    path = write(POLISH, "cp1250")
    assert "read as Windows-1250" in load_text(path)[1]["notes"][0]
    assert "³" in load_text(path, "latin-1")[0].alphabet
    with pytest.raises(Unusable, match="'polish' isn't an encoding"):
        load_text(path, "polish")


@pytest.mark.parametrize("text", [GERMAN + "ü", RUSSIAN + "я", JAPANESE + "猫"], ids=len)
def test_utf_8_cut_inside_its_last_character_is_read(write, text):
    source, read = load_text(write(text.encode()[:-1]))
    assert read["characters"] == len(text) - 1
    assert decode(source.stream[:150], source.alphabet) == text[:150]


def test_utf_8_with_a_damaged_byte_is_not_taken_for_another_encoding(write):
    path = write(GERMAN.encode() + b"\xff" + POLISH.encode())
    with pytest.raises(Unclear) as asked:
        load_text(path)
    assert asked.value.setting == "encoding" and "Tür" in asked.value.options["utf-8"]
    assert "Characters that couldn't be read: 1." in load_text(path, "utf-8")[1]["notes"]


def test_a_letter_and_its_accent_are_one_character(write):
    assert load_text(write(unicodedata.normalize("NFD", GERMAN)))[1]["characters"] == len(GERMAN)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (bytes(500), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (gzip.compress(GERMAN.encode())[:-20], "can't be read"),
        (GERMAN[:199], "at least 200 characters, and has 199"),
    ],
    ids=range(7),
)
def test_unreadable_contents_are_named(write, contents, cause):
    with pytest.raises(Unusable, match=cause):
        load_text(write(contents))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_limit_is_on_the_unpacked_size(write, pack):
    assert read_bytes(write(pack(b"a" * 1000)), 1000) == b"a" * 1000
    with pytest.raises(Unusable, match=r"the limit is 0\.001 MB"):
        read_bytes(write(pack(b"a" * 1001)), 1000)


def test_what_is_not_a_file_is_named(tmp_path):
    for path, cause in ((os.devnull, "a device"), (tmp_path, "a folder"), ("gone", "no file")):
        with pytest.raises(Unusable, match=cause):
            read_bytes(path, 1000)


def counted(path):
    source, _ = load_text(path)
    examples = source.distinct(10**6, np.random.default_rng(0))
    return held_out_loss(InterpolatedNGram(examples, 6, len(source.alphabet)), source)


@pytest.mark.parametrize("joint", ["", "\n", " Chapter two. "])
def test_repeats_do_not_flatter_the_loss(write, joint):
    text = invented(3000)
    thrice = write(joint.join([text] * 3))
    assert counted(thrice) == pytest.approx(counted(write(text)), abs=0.05)
    assert "repeat an earlier passage" in " ".join(load_text(thrice)[1]["notes"])


@pytest.mark.parametrize(
    "text",
    ["a" * 5000, "Der Bär grüßt die Möwe. " * 400, "yes\n" * 900, GERMAN[:190] * 30],
    ids=["letter", "sentence", "short line", "lines"],
)
def test_a_short_pattern_over_and_over_is_refused(write, text):
    with pytest.raises(Unusable, match=r"repeats itself.* at least 200"):
        load_text(write(text))


def test_short_lines_that_come_again_in_another_order_do_not_flatter_it(write):
    words = invented(3000).split()
    lines = [" ".join(words[i : i + 6]) for i in range(0, 3000, 6)]
    shuffled = np.random.default_rng(0).permutation(lines * 3)
    assert counted(write("\n".join(shuffled))) > counted(write("\n".join(lines))) - 0.1


def test_a_copy_with_its_lines_broken_elsewhere_is_left_out(write):
    text = invented(1000)
    source, _ = load_text(write("\n".join(textwrap.fill(text, width) for width in (40, 30))))
    assert source.characters == pytest.approx(len(text), abs=2)


@given(st.integers(0, 9), st.integers(0, 900), st.integers(60, 900))
def test_any_passage_that_comes_twice_is_kept_once(seed, start, length):
    text = invented(400, seed)
    assert without_repeated_passages(text) == text
    assert without_repeated_passages(f"{text}<{text[start : start + length]}>") == f"{text}<>"


def test_what_is_loaded_can_be_kept(write):
    source, _ = pickle.loads(pickle.dumps(load_text(write(GERMAN))))
    assert source.name == "0.csv"
