"""The one decorator that compiles search code, and the cache it keeps.

Numba's own cache notices a change only in a kernel's own file, and ignores NUMBA_BOUNDSCHECK.
Each module's kernels are therefore kept in a folder named by a hash of that setting, the module,
and every module of this package that it imports, directly or not.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from winnable import rules, solvers
from winnable.solvers.core.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

UNUSED_SECONDS = 14 * 24 * 3600  # a folder of kernels that nothing has used this long is removed

_ROOTS = {"rules": Path(rules.__file__).parent, "solvers": Path(solvers.__file__).parent}
_IMPORT = re.compile(r"^from winnable\.((?:rules|solvers)[\w.]*) import (\([^)]*\)|.*)", re.M)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, inline: bool = ..., allocates: bool = ...) -> Callable[[F], F]: ...
def kernel(
    function: F | None = None, /, *, inline: bool = False, allocates: bool = False
) -> F | Callable[[F], F]:
    """Compile a function with Numba, releasing the GIL. Kernels must not recurse.

    inline: a helper that LLVM always inlines. It is cached as part of its callers.
    allocates: the function makes or returns arrays. Others skip reference counting, which makes
    passing arrays to them cheap.
    """

    def compile_(function: F) -> F:
        dispatcher = numba.njit(
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            forceinline=inline,
            _nrt=allocates,
        )(function)
        if not inline and not numba.config.DISABLE_JIT and _folder(function.__module__):
            with contextlib.suppress(OSError, RuntimeError):  # no source file, or no room
                dispatcher._cache = _Cache(function)
        return cast(F, dispatcher)

    return compile_ if function is None else compile_(function)


def source_hash(module: str) -> str:
    """A digest of everything that is compiled into the kernels of `module`."""
    seen: set[str] = set()
    waiting = [module.removeprefix("winnable.")]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for package, members in _IMPORT.findall(_source(name)):
                waiting.append(package)
                waiting += [f"{package}.{member}" for member in re.findall(r"\b[a-z]\w*", members)]
    settings = f"{numba.__version__} {numba.config.BOUNDSCHECK}"
    sources = (_source(name) for name in sorted(seen))
    return hashlib.sha256("".join([settings, *sources]).encode()).hexdigest()[:16]


@functools.cache
def _source(name: str) -> str:
    """The text of a module named like `rules.cards`, or nothing if there is no such module."""
    root, *parts = name.split(".")
    if root in _ROOTS:
        path = _ROOTS[root].joinpath(*parts)
        for file in (path.with_suffix(".py"), path / "__init__.py"):
            with contextlib.suppress(OSError):
                return file.read_text(encoding="utf-8")
    return ""


@functools.cache
def _folder(module: str) -> Path | None:
    """Where the kernels of `module` are cached, or None if they cannot be."""
    if not module.startswith("winnable.solvers."):
        return None
    folder = cache_folder() / "kernels" / f"{module}-{source_hash(module)}"
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(folder.parent)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return None
    return folder


def _prune(parent: Path) -> None:
    for folder in parent.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(folder)


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """The module's folder, which is the same for every copy of the same source."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = str(_folder(function.__module__))


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A file that is damaged or cannot be written costs only the time to compile again."""

    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load all that its compiler needs, which is a quarter of a warm start.
        # Compiled kernels need only its runtime.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a cut file can raise nearly anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)
