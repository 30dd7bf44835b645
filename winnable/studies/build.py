"""A digest of the code and weights that play a study's games.

Two builds may share a version and yet play differently. It is taken as this module is imported,
so that a worker which has been running for a while does not speak for files changed since.
"""

import hashlib
from pathlib import Path

from winnable import core, games, rules, solvers, studies

_KINDS = {".py", ".toml", ".txt", ".npz"}


def _digest() -> str:
    digest = hashlib.sha256()
    for package in (rules, solvers, core, games, studies):
        root = Path(str(package.__file__)).parent
        files = {file.relative_to(root).as_posix(): file for file in root.rglob("*")}
        for name in sorted(name for name, file in files.items() if file.suffix in _KINDS):
            if "/." not in f"/{name}":  # not an editor's or a notebook's copy
                # A checkout on Windows has other line endings.
                digest.update(name.encode() + files[name].read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


BUILD = _digest()
