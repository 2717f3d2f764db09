"""Credentials that their form gives away. A repeat is bounded or consumes what it scans: time is linear."""

import re
from collections.abc import Container, Iterator

from rootbench.evidence.capture.redaction.names import Risk, is_credential

Span = tuple[int, int]

_ARGUMENT = r"""["']?(?P<it>[^\s"'-][^\s"']*+)"""
_SAME_COMMAND = r"\b[^\n|;&]{0,200}?"

# Lower-case hints, without which the pattern is not tried; the pattern; the risk of its group `it`.
_SHAPES = [
    (
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\+[nr])*+"
        # The second branch takes a key whose end was cut off.
        r"(?P<it>(?:[^-]|-(?!----)){1,16000}+(?=-----END)|(?:[\w+/=]{16,}+(?:\s|\\+[nr])*+)++)",
        Risk.PASSWORD,
    ),
    # "-----BEGIN " and then a private key's label, in base64.
    (
        ("ls0tls1crudjti",),
        r"(?P<it>LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI|FTkNSWVBU|EU0EgUFJJ)[\w+/=]*+)",
        Risk.PASSWORD,
    ),
    (
        ("@",),
        r"://[^\s:/\"'?#]{0,128}+:(?!\d{1,5}[/?,;])(?P<it>[^\s\"/]{1,256}|[^\s\"@]{1,256}+)@(?=[\w\[$%{(/])",
        Risk.PASSWORD,
    ),
    (("@",), r"://(?P<it>[\w.~%+=-]{16,256}+):?@", Risk.POSSIBLE),
    (("@tcp(", "@unix("), r"(?<=\w):(?P<it>[^\s:\"']{1,128})@(?:tcp|unix)\(", Risk.PASSWORD),
    (("jdbc:oracle",), r"jdbc:oracle:\w{1,8}:\w{1,64}/(?P<it>[^\s@]{1,128}+)@", Risk.PASSWORD),
    ((":5432:", ":*:"), r"(?m)^[ \t]*+[\w.*-]++:(?:5432|\*):[\w*-]++:[\w*-]++:(?P<it>\S++)$", Risk.PASSWORD),
    (("bearer",), r"(?i:bearer)(?: |%20)(?![a-z]{1,16}\.?(?![\w.-]))(?P<it>[\w.~+/=-]{8,}+)", Risk.TOKEN),
    (("basic ",), r"Basic (?P<it>[A-Za-z0-9+/]{12,}+={0,2})", Risk.POSSIBLE),
    (("eyj",), r"(?<![\w-])(?P<it>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]*+)", Risk.PASSWORD),
    (("akia", "asia"), r"\b(?P<it>(?:AKIA|ASIA)[A-Z0-9]{16})\b", Risk.PASSWORD),
    (
        (
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "glpat-",
            "glsa_",
            "xox",
            "aiza",
            "ya29.",
            "hvs.",
        ),
        r"\b(?P<it>(?:gh[pousr]_|github_pat_|glpat-|glsa_|xox[abeprs]-|AIza|ya29\.|hvs\.)[\w-]{16,}+)",
        Risk.PASSWORD,
    ),
    (
        ("sk-", "k_live_", "k_test_", "whsec_", "npm_", "hf_", "pypi-", "dckr_pat_"),
        r"(?<![\w-])(?P<it>(?:sk-|[sr]k_(?:live|test)_|whsec_|npm_|hf_|pypi-Ag|dckr_pat_)[\w-]{20,}+)",
        Risk.POSSIBLE,
    ),
    (("sg.",), r"\b(?P<it>SG\.[\w-]{16,32}+\.[\w-]{32,}+)", Risk.PASSWORD),
    (
        ("hooks.slack.com", "/api/webhooks/", "webhook.office.com"),
        r"(?:hooks\.slack\.com/\w{1,12}|/api/webhooks/\d{6,24}|webhook\.office\.com/\w{1,12})/(?P<it>[\w/@-]++)",
        Risk.PASSWORD,
    ),
    (
        ("$2", "$apr1$", "$5$", "$6$", "$argon2", "scram-sha-256$"),
        r"(?P<it>(?:\$(?:2[aby]|apr1|[56]|argon2(?:id|i|d))|SCRAM-SHA-256)\$[\w./$=+,:]{20,}+)",
        Risk.PASSWORD,
    ),
    (("identified ",), r"(?i:identified (?:with \w{1,40} )?by )\\?['\"](?P<it>[^'\"\\\n]++)", Risk.PASSWORD),
    (("curl",), rf"curl{_SAME_COMMAND} (?:-u ?|--user[ =])[\"']?[^\s:]{{0,128}}+:{_ARGUMENT}", Risk.PASSWORD),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb)(?:dump|admin)?{_SAME_COMMAND} -p{_ARGUMENT}", Risk.PASSWORD),
    (("-cli",), rf"(?:redis|valkey)-cli{_SAME_COMMAND} -a {_ARGUMENT}", Risk.PASSWORD),
    (
        ("sshpass", " login", "mongo"),
        rf"(?:sshpass|(?:docker|podman|registry|az|oc) login|mongo(?:sh|dump|restore)? (?=-))"
        rf"[^\n|;&]{{0,200}}?(?<= )-p ?{_ARGUMENT}",
        Risk.PASSWORD,
    ),
]


def shaped_credentials(text: str, lowered: str, names: Container[str]) -> Iterator[Span]:
    for hints, pattern, risk in _SHAPES:
        if any(hint in lowered for hint in hints):
            for match in re.finditer(pattern, text):
                if is_credential(risk, match["it"], names):
                    yield match.span("it")
