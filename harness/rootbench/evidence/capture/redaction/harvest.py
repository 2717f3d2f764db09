"""What a cluster's objects teach: which words are mere names, and which values are secret anywhere."""

import base64
import binascii
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rootbench.evidence.capture.redaction import finder
from rootbench.evidence.capture.redaction.known import automaton, is_unmistakable
from rootbench.evidence.capture.redaction.names import (
    COMMON_WORDS,
    Risk,
    is_plain,
    looks_generated,
    risk_of,
    word_set,
)
from rootbench.evidence.capture.redaction.structure import rewrite

Object = Mapping[str, Any]

_SHORTEST_CREDENTIAL = 4
_SHORTEST_OTHER = 8
_LONGEST_NAME = 253
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----")
_LINE_OF_FILE = re.compile(r"""(?m)(?:^|[=:])[ \t"']*+([\w+/-]{16,}+=*+)[ \r"',]*+$""")
_SETTING = re.compile(
    r"(?i)(?:user|username|login|host|hostname|server|addr|address|port|db|dbname|database|schema|namespace"
    r"|name|region|bucket|env|environment|mode|level|type|provider|driver|stage|tier)$"
)
# Removing a password such as these from every message would wreck the messages, and give it away besides.
_EVERYDAY = COMMON_WORDS | word_set("""
    admin default example false guest mysql none null pass password postgres redis root secret test token
    true user
""")


def names_in(objects: Iterable[Object]) -> frozenset[str]:
    """The words by which objects, their keys, their containers and their images are known."""
    names = set()
    for item in objects:
        metadata = item["metadata"]
        names |= {item["kind"], *(metadata.get(field) for field in ("name", "namespace", "uid"))}
        if item["kind"] in ("Secret", "ConfigMap") and item["apiVersion"] == "v1":
            names |= set(item.get("data") or ())
        if item["kind"] == "Pod" and item["apiVersion"] == "v1":
            for container in (*item["spec"].get("initContainers", ()), *item["spec"]["containers"]):
                names |= {container["name"], container.get("image")}
        names.update(_references(item.get("spec")))
    return frozenset(name for name in names if name and isinstance(name, str))


def _references(data: Any) -> Iterator[str]:
    """The Secrets and keys that a spec refers to. A missing one may well be the incident."""
    if isinstance(data, list):
        for item in data:
            yield from _references(item)
    elif isinstance(data, dict):
        for field, value in data.items():
            if field in ("secretRef", "secretKeyRef", "configMapKeyRef") and isinstance(value, dict):
                yield from (str(value.get(part, "")) for part in ("name", "key"))
            elif field == "secretName":
                yield str(value)
            else:
                yield from _references(value)


def secret_values(objects: Sequence[Object], names: frozenset[str]) -> set[bytes]:
    """The values of Secrets and the credentials in other objects, but for those that are names too."""
    values = {value for item in objects for value in _of_object(item, names)}
    short = [value for value in values if len(value) <= _LONGEST_NAME and value.isascii()]
    search = automaton(value.decode() for value in short)
    matches = search.find_matches_as_indexes(text := "\n".join(names), overlapping=True)
    return values - {short[index] for index, start, end in matches if is_unmistakable(text, start, end)}


def decoded(value: object) -> bytes:
    try:
        return base64.b64decode(value, validate=True) if isinstance(value, str) else b""
    except (binascii.Error, ValueError):
        return str(value).encode(errors="replace")


def _of_object(item: Object, names: Container[str]) -> Iterator[bytes]:
    if item["kind"] == "CustomResourceDefinition":
        return
    if item["kind"] == "Secret" and item["apiVersion"] == "v1":
        for key, value in (item.get("data") or {}).items():
            yield from _of_secret(key, decoded(value).strip(), names)
        item = item["metadata"]
    found: list[str] = []

    def visit(text: str, risk: Risk) -> str:
        found.extend(text[start:end].strip() for start, end in finder.in_value(text, risk, names))
        return text

    rewrite(item, visit)
    # A rule found these, and its mistakes must not spread: only what no one writes by chance counts.
    for text in found:
        if looks_generated(text) or (len(text) >= 12 and re.fullmatch(r"\S*\d\S*", text[:_LONGEST_NAME])):
            yield text.encode(errors="replace")


def _of_secret(key: str, value: bytes, names: Container[str]) -> Iterator[bytes]:
    try:
        text = value.decode()
    except UnicodeDecodeError:
        if len(value) >= _SHORTEST_OTHER:
            yield value
        return
    if not _CERTIFICATE.sub("", text).strip():
        return  # Certificates are public, and the cluster's own is in a ConfigMap of every namespace.
    credentials = [text[start:end].strip() for start, end in finder.in_value(text, Risk.NONE, names)]
    if risk_of(key) >= Risk.POSSIBLE:
        credentials.append(text)
    elif len(text) >= _SHORTEST_OTHER and not (is_plain(text) and _SETTING.search(key)):
        yield value
    # A log shows a value of several lines one line at a time, and a program shows one setting of a file.
    if "\n" in text:
        credentials += filter(looks_generated, _LINE_OF_FILE.findall(_CERTIFICATE.sub("", text)))
    for credential in credentials:
        shortest = _SHORTEST_OTHER if credential.isdigit() else _SHORTEST_CREDENTIAL
        if len(credential) >= shortest and credential.lower() not in _EVERYDAY:
            yield credential.encode()
