"""A folder of kept results. Whatever goes wrong with it costs only the time to compute again."""

import contextlib
import hashlib
import os
from pathlib import Path

from tui import system
from tui.files import replace_file

MOST_BYTES = 256_000_000
LARGEST_ENTRY = MOST_BYTES // 2
SEAL_SIZE = 32


class Cache:
    """One file for each key, only ever replaced whole, so that several copies can share it."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self.folder, self.most_bytes = folder, most_bytes

    def get(self, key: str) -> bytes | None:
        """What was put under `key`, unless it is damaged, or someone else could have written it."""
        path = self.folder / key
        try:
            if not path.is_file():
                return None
            with open(path, "rb") as file:
                facts = os.fstat(file.fileno())
                if not system.only_i_can_write(facts) or facts.st_size > LARGEST_ENTRY + SEAL_SIZE:
                    return None
                seal, data = file.read(SEAL_SIZE), file.read()
        except OSError:
            return None
        with contextlib.suppress(OSError):
            os.utime(path)  # What was used longest ago is the first to go.
        return data if seal == _seal(key, data) else None

    def put(self, key: str, data: bytes) -> None:
        if len(data) <= min(LARGEST_ENTRY, self.most_bytes - SEAL_SIZE):
            with contextlib.suppress(OSError):
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                self._shrink_to(self.most_bytes - SEAL_SIZE - len(data))
                replace_file(self.folder / key, _seal(key, data) + data, durable=False)

    def _shrink_to(self, size: int) -> None:
        files = []
        for entry in os.scandir(self.folder):
            with contextlib.suppress(OSError):  # Another copy has just removed it.
                files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        excess = sum(length for _, length, _ in files) - size
        for _, length, path in sorted(files):
            if excess <= 0:
                break
            with contextlib.suppress(OSError):
                os.unlink(path)
            excess -= length


def _seal(key: str, data: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(data)
    return digest.digest()
