"""Which names hold a credential, and which values under such a name are harmless all the same."""

import re
from collections.abc import Container
from enum import IntEnum
from functools import lru_cache


class Risk(IntEnum):
    """What a name says about its value."""

    NONE = 0
    POSSIBLE = 1
    """A credential if it looks like one: `auth`, `flag_key`."""
    TOKEN = 2
    """A credential unless it is a small number, a path or an object's name: `api_key`, `secret`."""
    PASSWORD = 3
    """A credential whatever it looks like."""


STEMS = "pass|pw|secret|token|key|cred|auth|cookie|sig|salt|jwt|bearer|session"
"""Every name with a risk contains one of these, in lower case."""

_MAX_NAME = 200
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(r"(?:passw(?:or)?ds?|passphrase|passcode|pwd)$|^(?:(?:require|db|key|store|root)?pass|pw)$")
_TOKEN = re.compile(
    r"(?:secret|token|credentials?|authorization|(?:api|access|secret|private|auth|license)keys?)$"
    r"|^(?:creds|cookies?|masterauth|salt|jwt|bearer)$"
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POSSIBLE = word_set("auth key keys secrets tokens sig signature session sessionid jsessionid")
_TRAILERS = word_set("value values data hash base b encoded string plain plaintext txt pem old new default v")
_DESCRIPTIONS = word_set("""
    name names namespace file files filename path dir directory ref refs url uri endpoint host port addr
    address size length len count total limit max min rate ttl age timeout seconds ms minutes hours days
    interval period expiry expiration expires lifetime at time enabled disabled required type kind mode
    method policy provider algorithm encryption format version header field prefix env var source id uid
    issuer audience user username error errors failures attempts status reason result yaml yml json conf
    properties ini toml xml sh py js lua service
""")
_KEYS_THAT_UNLOCK = word_set("""
    api access secret private signing encryption license master client app application auth account shared
    ssh tls hmac jwt admin subscription service integration write preshared
""")
_KEYS_THAT_LOOK_UP = word_set("""
    cache partition routing idempotency primary foreign sort shard topology label public pub object flag
    feature lock redis queue message row hash group dedup
""")
_OTHER_MEANINGS = {
    "pass": word_set("proxy fastcgi uwsgi grpc scgi memcached first second single multi"),
    "secret": word_set("existing pull tls"),
    "token": word_set("max min next page continue continuation per"),
}

COMMON_WORDS = word_set("""
    access an authentication bad cannot connection context could denied deadline dial does empty eof error
    expired failed failure file forbidden has incorrect invalid is missing mismatch must no not ok open
    permission read rejected required rotated rpc the timed timeout too unable unauthorized unexpected
    unknown unset was wrong
""")
"""Words that open the rest of a message, as in `bad password: connection closed`."""

_SWITCHES = word_set("true false yes no on off null none nil enabled disabled optional required undefined")
_PLACEHOLDER = re.compile(
    r"\$\{[\w.:-]+\}|\$\(\w+\)|\$[A-Z_]+|\$[a-z]+_[a-z_]+|\$\d|\{\{.*\}\}|%\(?\w*\)?s|\*++[a-z_-]*"
    r"|<[a-z _-]+>|\[?(?:REDACTED|redacted|FILTERED)(?:-[0-9a-f]{8})?\]?"
)
_PATH = re.compile(r"(?:/[a-z0-9._-]+){2,}/?")
_LABEL_KEY = re.compile(r"(?:[a-z0-9-]++\.)++[a-z]++/[\w.-]++")
_NUMBER = re.compile(r"-?\d{1,6}(?:\.\d+)?[a-zA-Z]{0,2}")
_PLAIN = re.compile(r"(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14}|[a-z]\d{1,2}[a-z]?|\d{1,5})")
_SEPARATOR = re.compile(r"[-_./:, ]+")


def risk_of(name: str) -> Risk:
    return _risk_of(name[-_MAX_NAME:])


@lru_cache(maxsize=4096)
def _risk_of(name: str) -> Risk:
    words = [word.lower() for word in _WORD.findall(name)]
    while len(words) > 1 and words[-1] in _TRAILERS:
        words.pop()
    if not words or "checksum" in words or name in ("PWD", "OLDPWD", "PASS"):
        return Risk.NONE
    before, last = ["", *words][-2:]
    if (before, last) == ("secret", "id"):
        return Risk.POSSIBLE
    if last in _DESCRIPTIONS or before in _OTHER_MEANINGS.get(last, ()):
        return Risk.NONE
    if last in ("key", "keys"):
        if before in _KEYS_THAT_LOOK_UP:
            return Risk.NONE
        return Risk.TOKEN if before in _KEYS_THAT_UNLOCK or (before and name.isupper()) else Risk.POSSIBLE
    if _PASSWORD.search(last):
        return Risk.TOKEN if words == ["pass"] else Risk.PASSWORD
    if _TOKEN.search(last) or "password" in words:
        return Risk.TOKEN
    if last in _POSSIBLE or any(_TOKEN.search(word) or _PASSWORD.search(word) for word in words):
        return Risk.POSSIBLE
    return Risk.NONE


def is_plain(value: str) -> bool:
    """Made of words and small numbers, as names, hosts and settings are."""
    return all(_PLAIN.fullmatch(part) for part in _SEPARATOR.split(value) if part)


def looks_generated(value: str) -> bool:
    if len(value) < 8 or len(value.split(maxsplit=1)) > 1 or value[0] in "{[" or "://" in value:
        return False
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]{2})", " ", value)
    return not is_plain(words) and not value.replace(".", "").isdigit()


def is_credential(risk: Risk, value: str, names: Container[str]) -> bool:
    """Whether `value`, under a name of this risk, must go. `names` are those of the cluster's objects."""
    value = value.strip()
    if risk is Risk.NONE or not value or value.lower() in _SWITCHES:
        return False
    if _PLACEHOLDER.fullmatch(value) or _PATH.fullmatch(value):
        return False
    if risk is Risk.PASSWORD:
        return True
    if _NUMBER.fullmatch(value) or all(part in names for part in value.split("/", 1)):
        return False
    if risk is Risk.TOKEN:
        return value.lower() not in COMMON_WORDS
    return len(value) >= 12 and looks_generated(value) and not _LABEL_KEY.fullmatch(value)
