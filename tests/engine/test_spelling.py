import pytest

from engine.data import names
from engine.data.spelling import next_letter_counts


@pytest.mark.parametrize("start", ["", "j", "Zoë", "mari", "christoph", "qqq"])
def test_the_counts_are_those_of_a_search_through_the_names(start):
    last = ("..." + names.letters(start))[-3:]
    expected = dict.fromkeys(names.ALPHABET, 0)
    source = names.load()
    for name, births in zip(source.names.tolist(), source.births.tolist(), strict=True):
        marked = f"...{name.decode()}."
        if last in marked:
            for place in range(3, len(marked)):
                if marked[place - 3 : place] == last:
                    expected[marked[place]] += births
    assert next_letter_counts(start).tolist() == list(expected.values())
