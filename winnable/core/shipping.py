"""A user's own code, made fit to name in a folder and to send to workers."""

import contextlib
import dataclasses
import functools
import hashlib
import pickle
import pkgutil
import sys
import sysconfig
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from winnable.rules.errors import InputError

_PACKAGE = __name__.partition(".")[0]
_SCALARS = (type(None), bool, int, float, complex, str, bytes)


class Shipped:
    """A function or object, known by its name and digest. From a folder, it is only those."""

    def __init__(self, name: str, digest: str, value: Any = None, pickled: bytes = b"") -> None:
        self.name, self.digest, self._value, self._pickled = name, digest, value, pickled

    @classmethod
    def of(cls, value: Any) -> "Shipped":
        named = value.func if isinstance(value, functools.partial) else value
        named = named if hasattr(named, "__name__") else type(named)
        module = getattr(named, "__module__", None)
        name = named.__name__ if module in (None, "__main__") else f"{module}:{named.__name__}"
        digest = hashlib.sha256("\0".join(_parts(value, {})).encode(errors="replace"))
        return cls(name, digest.hexdigest()[:16], value)

    def load(self) -> Any:
        if self._value is None:
            if not self._pickled:
                raise InputError(f"{self.name} cannot be pickled, so it must run with --jobs 1")
            self._value = pickle.loads(self._pickled)
        return self._value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shipped) and (self.name, self.digest) == (other.name, other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._pickled and self._value is not None:
            # Forked workers have it already, and a study's results do not need it.
            with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
                self._pickled = _by_value(self._value)
        return Shipped, (self.name, self.digest, None, self._pickled)


def import_function(reference: str) -> Callable[..., Any]:
    """The function `module:name`. The module may be a file in the current folder."""
    module, _, name = reference.strip().rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).absolute().parent, Path(module).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(f"{module}:{name}")
    except Exception as error:  # importing runs the user's code
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"cannot load the strategy {reference!r}: {cause}") from error
    if not callable(function):
        raise InputError(f"the strategy {reference!r} is not a function")
    return function


def _by_value(value: Any) -> bytes:
    """Pickle `value` with its code, since a worker may not have the user's files."""
    import cloudpickle

    reached: dict[int, Any] = {}
    list(_parts(value, reached))
    names = {_module_of(thing) for thing in reached.values()} - {"__main__"}
    own = [sys.modules[name] for name in names if name in sys.modules and _is_users(name)]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(value))
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _module_of(thing: Any) -> str:
    is_module = isinstance(thing, types.ModuleType)
    return str(thing.__name__ if is_module else getattr(thing, "__module__", None) or "")


def _is_users(module: str) -> bool:
    """Whether a module is neither Python's, nor this package's, nor installed."""
    top = module.partition(".")[0]
    if top == _PACKAGE or (top in sys.stdlib_module_names and top != "__main__"):
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    installed = (sysconfig.get_path(kind) for kind in ("purelib", "platlib"))
    return file is None or not any(map(Path(file).is_relative_to, installed))


def _parts(value: Any, reached: dict[int, Any], names: tuple[str, ...] = ()) -> Iterator[str]:
    """Text that changes with the value, or with any of the user's code or data that it reaches.

    It holds no address, file name or line number, so it is the same in every process.
    """
    if isinstance(value, _SCALARS):
        yield repr(value)
    elif isinstance(value, set | frozenset):
        yield from sorted("\0".join(_parts(item, dict(reached))) for item in value)
    elif isinstance(value, tuple):
        yield f"tuple of {len(value)}"
        for item in value:
            yield from _parts(item, reached, names)
    elif isinstance(value, types.ModuleType):
        yield value.__name__
        if _is_users(value.__name__):
            reached[id(value)] = value
            members = [vars(value)[name] for name in names if name in vars(value)]
            yield from _parts(tuple(m for m in members if id(m) not in reached), reached, names)
    elif id(value) not in reached:
        is_entry, reached[id(value)] = not reached, value
        yield from _parts(_contents(value, is_entry), reached, _names(value))


def _contents(value: Any, is_entry: bool) -> tuple[Any, ...]:
    if isinstance(value, types.CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, list | Mapping):
        return tuple(value.items() if isinstance(value, Mapping) else value)
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, types.MethodType):
        return value.__func__, value.__self__
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, types.FunctionType | type):
        if not (is_entry or _is_users(_module_of(value))):
            return (value.__qualname__,)
        if isinstance(value, type):
            members = vars(value).items()
            return value.__bases__, *(m for m in members if callable(m[1]) or m[0][:2] != "__")
        known = value.__globals__
        used = tuple((name, known[name]) for name in _names(value) if name in known)
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, used
    if isinstance(value, types.CellType):
        with contextlib.suppress(ValueError):  # an empty cell
            return (value.cell_contents,)
    if hasattr(value, "__wrapped__"):
        return (value.__wrapped__,)
    if hasattr(value, "dtype") and hasattr(value, "tobytes") and not value.dtype.hasobject:
        return (hashlib.sha256(value.tobytes()).hexdigest(),)
    if dataclasses.is_dataclass(value):
        fields = (field.name for field in dataclasses.fields(value) if field.compare)
        return type(value), *(getattr(value, name) for name in fields)
    own = _is_users(type(value).__module__) or isinstance(value, types.SimpleNamespace)
    return type(value), getattr(value, "__dict__", None) if own else None


def _names(value: Any) -> tuple[str, ...]:
    """The global names and attributes that a function uses, in its inner functions too."""
    code = value.__code__ if isinstance(value, types.FunctionType) else value
    if not isinstance(code, types.CodeType):
        return ()
    return (*code.co_names, *(name for inner in code.co_consts for name in _names(inner)))
