import os

import pytest

from engine.data.files import PROSE, DataError, decode, read_text, remember_last

GERMAN = "Als die Tür aufging, saß der müde Käfer schon draußen auf der Straße.\n" * 20
RUSSIAN = "Утром мы пошли в лес, а вечером долго сидели дома и читали книгу.\n" * 20
JAPANESE = "今日は天気がいいので、公園でお弁当を食べてから本を読みました。\n" * 20


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(GERMAN, e) for e in ("utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-32")]
    + [(RUSSIAN, "cp1251"), (JAPANESE, "shift_jis")],
    ids=lambda value: value[:9],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, ending):
    (path := tmp_path / "a.txt").write_bytes(text.replace("\n", ending).encode(encoding))
    assert decode(path, 10**6, PROSE)[0] == text


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (bytes(500), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (b"a" * 1001, "the limit is 0.001 MB"),
    ],
    ids=range(6),
)
def test_unreadable_contents_are_named(tmp_path, contents, cause):
    (path := tmp_path / "a.txt").write_bytes(contents)
    with pytest.raises(DataError, match=cause):
        read_text(path, 1000)
    with pytest.raises(DataError, match=cause):
        decode(path, 1000, PROSE)


def test_what_is_not_a_file_is_named(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("pipe", "a pipe"), (".", "a folder"), ("gone", "no file")):
        with pytest.raises(DataError, match=cause):
            read_text(tmp_path / name, 1000)


def test_a_file_is_loaded_again_only_when_it_or_the_arguments_change(tmp_path):
    calls = []

    @remember_last
    def load(path, times, progress=None):
        calls.append(times)
        return path.read_text() * times

    (path := tmp_path / "a.txt").write_text("a")
    assert load(path, 1) == load(path, 1, progress=print) == "a"
    assert load(path, 2) == "aa"
    path.write_text("b")
    os.utime(path, (1, 1))
    assert load(path, 2) == "bb"
    assert calls == [1, 2, 2]
