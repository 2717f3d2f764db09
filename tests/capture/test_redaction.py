"""Credentials go, and the evidence around them stays."""

import base64
import json
import re
import textwrap
from urllib.parse import quote

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from rootbench.evidence.capture.redaction import Redactor, assignments, redactor

MARK = re.compile(r"REDACTED-[0-9a-f]{8}")
VALUE = "Zq7vK2mXw9LpT4sd"
KEY_LINES = [base64.b64encode(bytes(range(n, n + 48))).decode() for n in range(20)]
PEM = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", *KEY_LINES, "-----END RSA PRIVATE KEY-----"])

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

# § is where the credential goes. It may be any word in these, and must look generated in the next.
NAMED = r"""
password=§
connecting with password=§ user=app
DB_PASSWORD=§
CREATE USER shop PASSWORD '§';
export PGPASSWORD='§'
spring.datasource.password = §
  password: §
{"level":"info","password":"§","user":"app"}
{"msg":"config {\"apiKey\":\"§\"} loaded"}
{'client_secret': '§', 'retries': 3}
config={Host:db Password:§ Port:5432}
Config(user='app', password='§')
:password => "§"
Server=db;User Id=sa;Pwd=§;Encrypt=true
GET /login?user=a&access_token=§&next=/cart HTTP/1.1
GET /cb?next=%2Fa%3Fx%26password%3D§ 200
postgres://app:§@db:5432/shop
redis://:§@cache:6379/0
dial amqps://app:§@broker/ failed
app:§@tcp(db:3306)/shop
jdbc:oracle:thin:app/§@db:1521
db:5432:shop:app:§
Authorization: Bearer §
headers=map[Authorization:[Basic §] Accept:[*/*]]
X-Api-Key: §
proxy_set_header Authorization "Bearer §";
server --db-password § --port 80
server --token=§ --verbose
["server", "--api-key", "§", "--port", "80"]
curl -sf -u admin:§ http://api/health
mysql -h db -u root -p§ shop
redis-cli -h cache -a § ping
docker login -u ci -p § registry.example
requirepass §
machine api.example login ci password §
ALTER ROLE app WITH PASSWORD '§';
CREATE USER app IDENTIFIED BY '§';
<password>§</password>
<add key="DbPassword" value="§"/>
[{"name":"API_TOKEN","value":"§"}]
AWS_SECRET_ACCESS_KEY=§
SECRET_KEY_BASE=§
STRIPE_KEY=§
//registry.example/:_authToken=§
login failed, password: §
rejected password "§" for app
url: ${DB_PASSWORD:§}
""".strip().splitlines()
NAMED += ["\x1b[36mpassword\x1b[0m=§ ok", "\x1b[36mtoken=\x1b[0m§", "Pwd={§};Uid=a", '{"password":["§","§"]}']
GENERATED = """
API key § was rejected
signing with secret §
the password is § for now
using token § for the upstream
sent Bearer § upstream
https://§@git.example/shop.git
https://blob.example/c?sv=2024&sig=§&se=2030
{"auth":"§"}
stripe_key=§
https://hooks.slack.com/services/§
""".strip().splitlines()

HARMLESS = r"""
FATAL:  password authentication failed for user "shop"
error: invalid password: authentication failed for user shop
password: authentication failed
Error: secret "db-credentials" not found
Error: couldn't find key password in Secret shop/db-credentials
MountVolume.SetUp failed for volume "db-secret" : secret "db-7f9c8d6b5t" not found
secrets "db-password" is forbidden: User "system:serviceaccount:shop:token-cleaner" cannot get it
failed to refresh token: connection refused
failed to fetch token: serviceaccounts "ads" not found
Post "https://auth.example/oauth/token": dial tcp 10.0.0.1:443: i/o timeout
open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory
auth: upstream returned 503
calling http://auth-token:8080/verify
Pulling image "registry.example/vault-secret:1.15.2-alpine3"
token_bucket_size: 5
maxTokens=4096 max_tokens: 100000000 tokens=17
{"token_ttl_seconds": 3600, "password_min_length": 12, "require_password": true}
secretName: db-credentials
existingSecret: db-credentials
PASSWORD_FILE=/run/secrets/db
password: ${DB_PASSWORD}
CREATE USER shop PASSWORD :'given';
password: {{ .Values.password }}
postgres://app:$(DB_PASSWORD)@db:5432/shop
proxy_pass http://frontend:8080;
proxy_set_header Authorization $http_authorization;
PWD=/app
tests: pass=12 fail=0
cache_key=cart:9f8e7d6c5b4a39281706 idempotency_key=0b0e5f0e-8a52-4c0b-9d0e-0c5a1f7e2d11
duplicate key value violates unique constraint "orders_pkey"
feature_flag.key=adsHighCpu flag=adsHighCpu key=adsHighCpu
trace_id=4bf92f3577b34da6a3ce929d0e0e4736 span_id=00f067aa0ba902b7
app@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
uid 0b0e5f0e-8a52-4c0b-9d0e-0c5a1f7e2d11 on http://ads:8080/users/a@example.com
volume kube-api-access-x7k2p mounted for pod auth-5f45f75855-j5sn9
NOAUTH Authentication required.
WRONGPASS invalid username-password pair or user is disabled.
Access denied for user 'app'@'10.0.0.1' (using password: YES)
fe_sendauth: no password supplied
x509: certificate signed by unknown authority
missing bearer authentication.
token expired at 2026-01-31T09:00:00Z
server --token-file /etc/token --password-stdin --port 80
""".strip().splitlines()


def b64(text):
    return base64.b64encode(text.encode()).decode()


def kube(kind, name="thing", **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": "shop"}, **fields}


def secret(**values):
    return kube("Secret", "db-credentials", data={key: b64(value) for key, value in values.items()})


def as_log(text, redactor=None):
    return "\n".join(line for _, line in (redactor or Redactor()).lines(enumerate(text.split("\n"))))


def as_field(text):
    return Redactor().data(text)


@pytest.mark.parametrize("redact", [as_log, as_field])
def test_only_the_credential_goes(redact):
    cases = [(form, value) for form in NAMED for value in (VALUE, "swordfish")]
    cases += [(form, VALUE) for form in GENERATED]
    results = {(form, value): MARK.sub("§", redact(form.replace("§", value))) for form, value in cases}
    assert {case: result for case, result in results.items() if result != case[0]} == {}


@pytest.mark.parametrize("redact", [as_log, as_field])
def test_evidence_stays(redact):
    assert [result for line in HARMLESS if (result := redact(line)) != line] == []
    assert redact("\n".join(HARMLESS)) == "\n".join(HARMLESS)


@pytest.mark.parametrize(
    "token",
    [
        "AKIA" + "ABCD2345" * 2,
        "ghp_" + VALUE * 2,
        "xoxb-" + VALUE * 2,
        "sk-" + VALUE * 2,
        "$2b$12$" + VALUE * 3,
        ".".join(b64(part).rstrip("=") for part in ('{"alg":"HS256"}', '{"sub":"shop"}', VALUE)),
        b64(PEM),
    ],
)
def test_a_token_is_known_by_its_form(token):
    assert MARK.sub("§", as_log(f"got {token} back")) == "got § back"


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("postgres://app:§@db/shop", "p@ss:w0rd"),
        ("postgres://app:§@db/shop", "ab/cd+ef=="),
        ("password: § # rotated", "correct horse battery"),
        ("a=1 password=§ b=2", "x&y;z,w'v"),
        ('{"password":"§","b":2}', r"a \"b\" c"),
        ("Cookie: §", "theme=dark; sid=abc"),
        ("password=§ b=2", "x" * 5000),
        ("İİİ password=§ é", "пароль"),
    ],
)
def test_an_awkward_credential_goes_whole(form, value):
    assert MARK.sub("§", as_log(form.replace("§", value))) == form


@pytest.mark.parametrize("text", [PEM, json.dumps({"k": PEM}), PEM[:-200], PEM.replace("\n", " ")])
def test_a_private_key_goes(text):
    for result in (as_log(text), as_field(text)):
        assert "BEGIN RSA PRIVATE KEY" in result
        assert not any(line[:20] in result for line in KEY_LINES)


def test_a_key_that_straddles_two_batches_of_a_log_goes():
    filler = ["x" * 99] * (redactor._BATCH // 100 - 5)
    result = as_log("\n".join([*filler, PEM, "after"])).split("\n")
    assert result[: len(filler)] == filler
    assert all(MARK.fullmatch(line) for line in result[len(filler) + 1 : -2])
    assert result[-2:] == ["-----END RSA PRIVATE KEY-----", "after"]


def test_a_document_keeps_its_shape_and_comments():
    document = textwrap.dedent(r"""
        # Réglages
        shared: &shared §
        db: {host: db, password: *shared}
        api_keys:
          - §
          - "§"
        client_secret:
          §
        password: |
          §
        env:
          - value: §
            name: API_TOKEN
          - name: OTHER_TOKEN
            valueFrom: {secretKeyRef: {name: db-7f9c8d6b5t, key: token2x9}}
        command: [redis-cli, -a, §]
        nested: "{\"passwords\": [\"§\", \"§\"], \"retries\": 3}"
        token_bucket_size: 5
        ---
        kind: Secret
        stringData: {anything: §}
        """)
    assert MARK.sub("§", as_field(document.replace("§", VALUE))) == document


def test_a_pod_keeps_its_references():
    def pod(value):
        reference = {"secretKeyRef": {"name": "db-credentials", "key": "password"}}
        container = {
            "name": "auth",
            "image": "registry.example/token:2",
            "command": ["server", f"--token={value}", "--password"],
            "args": [value, "--max-tokens", "4096"],
            "env": [{"name": "DB_PASSWORD", "value": value}, {"name": "TOKEN", "valueFrom": reference}],
            "livenessProbe": {"httpGet": {"httpHeaders": [{"name": "X-Auth-Token", "value": value}]}},
        }
        spec = {
            "automountServiceAccountToken": False,
            "containers": [container],
            "imagePullSecrets": [{"name": "pull-7f9c8d6b5t"}],
            "tolerations": [{"key": "nvidia.com/a100x8", "effect": "NoSchedule"}],
            "volumes": [{"name": "secret", "secret": {"secretName": "gone", "defaultMode": 420}}],
        }
        return json.dumps(kube("Pod", spec=spec), ensure_ascii=False)

    item = json.loads(pod("swordfish"))
    assert MARK.sub("§", json.dumps(Redactor([item]).object(item))) == pod("§")


def test_a_short_option_is_known_by_its_program():
    assert "swordfish" not in str(Redactor().data({"command": ["/bin/mysql"], "args": ["-pswordfish"]}))
    assert Redactor().data(["mkdir", "-p", "swordfish"]) == ["mkdir", "-p", "swordfish"]


def test_an_object_keeps_its_name():
    item = kube("Role", "argocd-secret:reader")
    assert Redactor([item]).object(item) == item


def test_a_secret_keeps_its_keys_and_sizes():
    item = secret(password=VALUE, empty="")
    applied = json.dumps({"kind": "Secret", "stringData": {"old": "swordfish"}})
    item["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": applied}
    result = Redactor([item]).object(item)
    assert result["data"] == {"password": b64("*" * len(VALUE)), "empty": ""}
    (annotation,) = result["metadata"]["annotations"].values()
    assert MARK.fullmatch(json.loads(annotation)["stringData"]["old"])
    assert item["data"]["password"] == b64(VALUE)


def test_binary_data_keeps_only_its_size():
    item = kube("ConfigMap", binaryData={"store.jks": b64(VALUE)}, data={"mode": "fast"})
    assert Redactor([item]).object(item) == item | {"binaryData": {"store.jks": b64("*" * len(VALUE))}}


def test_parts_of_a_secret_and_literal_credentials_are_known_elsewhere():
    literal = kube("ConfigMap", data={"api_token": VALUE[::-1]})
    known = Redactor([secret(url=f"postgres://app:{VALUE}@db/shop", file=PEM, pin_password="hunter2"), literal])
    for value in (VALUE, VALUE[::-1], KEY_LINES[3], "hunter2", b64("hunter2")):
        assert MARK.sub("§", as_log(f"saw {value}.", known)) == "saw §."


def test_one_setting_of_a_file_in_a_secret_is_known_elsewhere():
    known = Redactor([secret(env=f"MODE=fast\nUPSTREAM={VALUE}\n")])
    assert MARK.sub("§", known.data(f"fast with {VALUE}")) == "fast with §"


def test_a_missing_secret_keeps_its_name():
    known = Redactor([kube("Job", spec={"volumes": [{"secret": {"secretName": "db-gone"}}]})])
    assert known.data("cannot mount secret=db-gone") == "cannot mount secret=db-gone"


@pytest.mark.parametrize("repeats", [1, 20])
def test_a_long_secret_goes_whole_or_cut_short(repeats):
    value = "".join(KEY_LINES) * repeats
    known = Redactor([secret(blob=value)])
    assert MARK.sub("§", known.data(f"a {value} b {value[:300]} c {b64(value)}")) == "a § b § c §"


def test_ordinary_words_in_a_secret_stay_elsewhere():
    held = secret(username="orders_app", password="password", host="db.shop.svc", stage="production", pw="shop")
    line = 'production: password authentication failed for user "orders_app" at db.shop.svc in shop'
    assert as_log(line, Redactor([held])) == line
    assert as_log("secret=shop/db-credentials", Redactor([held])) == "secret=shop/db-credentials"


def test_marks_tell_credentials_apart_within_one_capture_only():
    one = Redactor()
    first, again, other = (one.data({"password": value}) for value in ("a1", "a1", "b2"))
    assert first == again != other
    assert Redactor().data({"password": "a1"}) != first


values = st.text(st.characters(min_codepoint=33, max_codepoint=0x17F, exclude_categories=["C", "Z"]), min_size=8)


@quick
@given(values, st.text("abc:", max_size=7), st.text("xyz\n", max_size=4))
def test_a_secrets_value_goes_in_every_encoding(tail, before, after):
    value = f"k9{tail}"
    known = Redactor([secret(password=value)])
    for spelling in (value, b64(value), quote(value, safe=""), json.dumps(value)[1:-1], value.encode().hex()):
        assert MARK.sub("§", as_log(f"saw {spelling} today", known)) == "saw § today"
    assert MARK.search(known.data(b64(before + value + after)))


@quick
@given(values, st.sampled_from([json.dumps, yaml.safe_dump]), st.integers(1, 3))
def test_a_password_goes_from_documents_inside_documents(tail, dump, depth):
    text = dump({"db": {"password": f"{VALUE}{tail}{VALUE}"}, "retries": 3})
    for _ in range(depth - 1):
        text = json.dumps({"config": text})
    result = as_field(text)
    assert VALUE not in result
    assert isinstance(yaml.safe_load(result), dict)


fragments = [
    "password",
    "token",
    "--secret",
    "=",
    ": ",
    '"',
    "'",
    "\\",
    "\n",
    " ",
    "|",
    "://",
    "@",
    "[",
    "{",
    "- ",
]
noise = st.lists(st.sampled_from([*fragments, VALUE, "\ud800", "\0", "\r", "İ"]) | st.text(max_size=3)).map("".join)


@quick
@given(noise)
def test_any_text_keeps_its_lines(text):
    assert as_log(text).count("\n") == as_field(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("unit", ["token=", "auth=a", "key:", "token '", "token ", "password", "auth: |\n"])
def test_the_text_read_for_names_grows_linearly(unit, monkeypatch):
    read = []
    monkeypatch.setattr(assignments, "is_credential", lambda _, value, __: read.append(len(value)))
    monkeypatch.setattr(assignments, "risk_of", lambda name: read.append(len(name)) or assignments.Risk.TOKEN)

    def work(repeats):
        read.clear()
        as_log(unit * repeats)
        return sum(read)

    assert 0 < work(4000) < 2.2 * work(2000)
