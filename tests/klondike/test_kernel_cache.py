import numba
import pytest

from winnable.solvers.core import kernel

SEARCH = "winnable.solvers.klondike.search"


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("solvers.klondike.search", True),
        ("solvers.klondike.arrangement", True),  # imported at third hand
        ("rules.cards", True),
        ("solvers.klondike.line", False),
    ],
)
def test_the_cache_follows_imports(monkeypatch, edited, matters):
    before, read = kernel.source_hash(SEARCH), kernel._source
    monkeypatch.setattr(kernel, "_source", lambda name: read(name) + "#" * (name == edited))
    assert (kernel.source_hash(SEARCH) != before) == matters


def test_bounds_checking_has_its_own_cache(monkeypatch):
    before = kernel.source_hash(SEARCH)
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert kernel.source_hash(SEARCH) != before


def doubled(number):
    return 2 * number


def compile_in(folder, monkeypatch):
    """How often `doubled` came from the cache."""
    monkeypatch.setattr(kernel, "_folder", lambda _module: folder)
    compiled = kernel.kernel(doubled)
    assert compiled(21) == 42
    return compiled.stats.cache_hits.total()


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_heals(tmp_path, monkeypatch, pattern, kept):
    assert compile_in(tmp_path, monkeypatch) == 0
    (file,) = tmp_path.glob(pattern)
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert [compile_in(tmp_path, monkeypatch) for _ in range(2)] == [0, 1]


def test_a_full_disk_costs_only_time(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(kernel.caching.IndexDataCacheFile, "_open_for_write", full)
    assert [compile_in(tmp_path, monkeypatch) for _ in range(2)] == [0, 0]
