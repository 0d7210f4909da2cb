"""Python's values as the protocol's JSON, and back."""

import binascii
import functools
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Literal,
    get_args,
    get_origin,
)

from .errors import BadRequestError

if TYPE_CHECKING:
    from .client import Client

Json = dict[str, Any]
StrPath = str | os.PathLike[str] | os.PathLike[bytes]
#: One path, or any number.
Paths = StrPath | Iterable[StrPath]

EXACT_SUFFIX = "_base64"

_NAMES_ARE_UTF8 = sys.getfilesystemencoding() == "utf-8"


def base64_of(data: bytes | bytearray | memoryview) -> str:
    return binascii.b2a_base64(data, newline=False).decode("ascii")


def absolute_name(path: StrPath | bytes) -> str:
    """Leaves `..` to the daemon, since it may follow a link."""
    name = os.fsdecode(path)
    if not name.startswith("/"):
        if not name:
            raise BadRequestError("a file or folder was given an empty name")
        if name.startswith("~") and not os.path.lexists(name.partition("/")[0]):
            name = os.path.expanduser(name)
        name = os.path.join(os.getcwd(), name)
    return name


def path_to_wire(path: StrPath | bytes) -> str | Json:
    name = absolute_name(path)
    if name.isascii():
        return name
    exact = os.fsencode(name)
    try:
        return exact.decode()
    except UnicodeDecodeError:
        return {"path" + EXACT_SUFFIX: base64_of(exact)}


def paths_to_wire(*groups: Paths) -> list[str | Json]:
    return [
        path_to_wire(path)
        for group in groups
        for path in ([group] if isinstance(group, str | bytes | os.PathLike) else group)
    ]


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):  # a NumPy number or array
        return value.tolist()
    raise TypeError(f"akin cannot take a {type(value).__name__} here")


encode = json.JSONEncoder(separators=(",", ":"), default=_plain).encode


def name_from_wire(text: str) -> str:
    return text if _NAMES_ARE_UTF8 else os.fsdecode(text.encode())


def name_from_base64(text: str) -> str:
    return os.fsdecode(binascii.a2b_base64(text))


_Reader = Callable[[Any, "Client | None"], Any]


def _read_list(each: _Reader, values: list[Any], client: "Client | None") -> list[Any]:
    return [each(value, client) for value in values]


def _reader(kind: Any, is_exact: bool) -> _Reader | None:
    """What turns a field's JSON into `kind`, unless it is that already."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _reader(arguments[0], is_exact)
    if origin is list:
        each = _reader(arguments[0], is_exact)
        return None if each is None else functools.partial(_read_list, each)
    if origin is Literal:
        # A newer daemon may know more words. The last is the one that claims least.
        return lambda value, _: value if value in arguments else arguments[-1]
    if kind is Path:
        name_from = name_from_base64 if is_exact else name_from_wire
        return lambda value, _: Path(name_from(value))
    if kind is bytes:
        return lambda value, _: binascii.a2b_base64(value)
    if kind is float:
        return lambda value, _: float(value)
    reader: _Reader | None = kind if issubclass(kind, Message) else None
    return reader


class _Field:
    """Converts a field when it is first read, so that an answer costs only what is used of it."""

    def __init__(self, name: str, kind: Any) -> None:
        self.name = name
        self.exact_name = name + EXACT_SUFFIX
        self.kind = kind
        self.read = _reader(kind, is_exact=False)
        self.read_exact = _reader(kind, is_exact=True) if Path in (kind, *get_args(kind)) else None

    def __get__(self, message: "Message | None", _: type) -> Any:
        if message is None:
            return self
        wire = message._wire
        if self.read_exact and self.exact_name in wire:
            value = self.read_exact(wire[self.exact_name], None)
        elif (value := wire.get(self.name)) is None:
            value = self.default()
        elif self.read:
            value = self.read(value, message._client)
        message.__dict__[self.name] = value
        return value

    def default(self) -> Any:
        origin = get_origin(self.kind)
        if origin is Literal:
            return get_args(self.kind)[-1]
        return None if origin is UnionType else self.kind()


class Message:
    """Something that the daemon sent. Its attributes are the protocol's fields, and read-only."""

    __slots__ = ("_wire", "_client", "__dict__")

    _wire: Json
    _client: "Client | None"
    _fields: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        cls._fields += tuple(own)
        for name, kind in own.items():
            setattr(cls, name, _Field(name, kind))

    def __init__(self, wire: Json, client: "Client | None" = None) -> None:
        """`wire` is as `to_json` gives it. A notebook asks `client` for thumbnails."""
        _set_wire(self, wire)
        _set_client(self, client)

    def to_json(self) -> Json:
        """As the protocol has it, for `json.dump` or `pandas.DataFrame`."""
        return dict(self._wire)

    if not TYPE_CHECKING:  # where it would allow any attribute

        def __setattr__(self, name, value):
            raise AttributeError(f"the fields of a {type(self).__name__} are read-only")

    def __reduce__(self) -> tuple[type, tuple[Json, "Client | None"]]:
        return type(self), (self._wire, self._client)

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self) and isinstance(other, Message) and self._wire == other._wire
        )

    def __hash__(self) -> int:
        return hash(json.dumps(self._wire, sort_keys=True))

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in self._fields)
        shown = (f"{name}={brief(value)}" for name, value in values if value not in (None, "", []))
        return f"{type(self).__name__}({', '.join(shown)})"


_set_wire = vars(Message)["_wire"].__set__
_set_client = vars(Message)["_client"].__set__

# As many as a query gives by default.
_MOST_IN_A_REPR = 20


def brief(value: object) -> str:
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    if isinstance(value, list):
        rest = [f"<{len(value) - _MOST_IN_A_REPR} more>"] * (len(value) > _MOST_IN_A_REPR)
        return f"[{', '.join([*map(brief, value[:_MOST_IN_A_REPR]), *rest])}]"
    return repr(value)
