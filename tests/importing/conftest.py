import csv

import pytest


@pytest.fixture
def write(tmp_path):
    """Saves bytes, a text, or a dict of columns as a new file, and returns its path."""

    def write(contents, encoding="utf-8"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        if isinstance(contents, dict):
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file).writerows([contents, *zip(*contents.values(), strict=True)])
        else:
            path.write_bytes(contents.encode(encoding) if isinstance(contents, str) else contents)
        return str(path)

    return write
