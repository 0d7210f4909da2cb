"""The Python package says what the protocol's headers say."""

import inspect
import re
import typing
from pathlib import Path

import akin
import pytest
from akin import messages, pictures, reports, session
from instance import TOP

INCLUDE = TOP / "client/protocol/include/akin"
SOURCE = re.sub(r"//.*", "", "".join(path.read_text() for path in INCLUDE.rglob("*.hpp")))

ENUMS = {
    name: [re.sub(r"\B([A-Z])", r"-\1", word).lower() for word in re.findall(r"\bk(\w+)", words)]
    for name, words in re.findall(r"^AKIN_ENUM\((\w+),(.*?)\);", SOURCE, re.S | re.M)
}
STRUCTS = {
    name: (base, body)
    for name, base, body in re.findall(
        r"^struct (\w+)(?: : (\w+))? {\n(.*?)^};", SOURCE, re.S | re.M
    )
}
REQUESTS = re.findall(r"\w+", re.search(r"using Request =\s*std::variant<(.*?)>", SOURCE, re.S)[1])

DECLARED = vars(messages) | vars(reports)

PLAIN = {"std::string": str, "Path": Path, "Bytes": bytes, "bool": bool, "double": float}

# `akin meaning` and akin-catalog are programs, which do more than ask the daemon.
NOT_OFFERED = {"Meaning", "PlanSearch", "RankRecords"}

METHODS = {"find-each": "find_each", "import": "import_records"}
KEYWORDS = {("Find", "in"): "within", ("Vectors", "examples"): "sources"}


def fields_of(struct):
    """The type and the default of each, by name."""
    base, body = STRUCTS[struct]
    own = re.findall(r"^  (?!static|using)([\w:<>]+) (\w+)(?: = (.*))?;", body, re.M)
    fields = (fields_of(base) if base else {}) | {name: (kind, start) for kind, name, start in own}
    listed = re.search(r"AKIN_FIELDS\((.*?)\)", body, re.S)
    assert list(fields) == re.findall(r"\w+", listed[1] if listed else "")
    return fields


def python_type(kind):
    if inner := re.fullmatch(r"std::(vector|optional)<(.*)>", kind):
        return list[python_type(inner[2])] if inner[1] == "vector" else python_type(inner[2]) | None
    if kind == "ErrorCode":
        return str
    if kind in ENUMS:
        return typing.Literal[tuple(ENUMS[kind])]
    return int if re.fullmatch(r"std::u?int\d+_t", kind) else PLAIN.get(kind) or getattr(akin, kind)


def replies():
    """The structs that the offered requests answer with, and those within them."""
    bodies = "".join(STRUCTS[name][1] for name in REQUESTS if name not in NOT_OFFERED)
    found = {"Progress", *re.findall(r"using (?:Item|Result) = (\w+)", bodies)} - {"Done", "Vector"}
    while more := {
        word
        for name in found
        for word in re.findall(r"\w+", f"{STRUCTS[name][0]} {list(fields_of(name).values())}")
        if word in STRUCTS and word not in found
    }:
        found |= more
    return found


def test_there_is_a_class_for_each_reply_and_no_other():
    classes = {n for n, c in DECLARED.items() if getattr(c, "_fields", ())}
    assert classes == replies()
    assert classes <= set(akin.__all__)


@pytest.mark.parametrize("struct", sorted(replies()))
def test_a_class_has_the_fields_of_its_struct(struct):
    kind = getattr(akin, struct)
    hints = typing.get_type_hints(kind, {**DECLARED, "Json": dict, "Client": object})
    fields = fields_of(struct)
    assert kind._fields == tuple(fields)
    assert {name: hints[name] for name in fields} == {
        name: python_type(declared) for name, (declared, _) in fields.items()
    }
    for name, (declared, start) in fields.items():
        if declared in ENUMS and declared != "ErrorCode":
            assert getattr(kind({name: "new"}), name) == start.partition("::k")[2].lower()


@pytest.mark.parametrize("struct", sorted(set(REQUESTS) - NOT_OFFERED))
def test_a_method_has_the_fields_of_its_request(struct):
    op = re.search(r'kOp = "(.*)"', STRUCTS[struct][1])[1]
    parameters = inspect.signature(getattr(akin.Client, METHODS.get(op, op))).parameters
    for name, (_, start) in fields_of(struct).items():
        default = parameters[KEYWORDS.get((struct, name), name)].default
        if default in (None, (), "", inspect.Parameter.empty):
            assert start in ("", "{}", "0"), name
        else:
            assert str(default).lower() == start, name


def test_there_is_an_exception_for_each_error_code():
    kinds = [getattr(akin, name) for name in akin.__all__ if name.endswith("Error")]
    assert sorted(kind.code for kind in kinds) == sorted(ENUMS["ErrorCode"])


def test_the_constants_agree():
    assert f"kProtocolVersion = {session.PROTOCOL_VERSION};" in SOURCE
    assert f"kMaxRequestBytes = std::size_t{{{pictures.MAX_REQUEST_BYTES >> 20}}} << 20" in SOURCE
    assert f"project(akin VERSION {akin.__version__} " in (TOP / "CMakeLists.txt").read_text()
