"""Keys are planted wherever a user may hold one and echoed back, and nothing stored or printed may have them."""

import base64
import json
import traceback
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote

import pytest
from click.testing import CliRunner

import rootbench
from rootbench.cli import main
from rootbench.evidence.secrecy import Scrubber
from rootbench.models.spec import ModelSpec, find_credentials
from tests.report.reading import everything_in
from tests.support.product import CAUSE
from tests.support.provider import Provider, Raw, shell, submit

MARK = "Zq7vK2mX"
VARIABLES = ("ROOTBENCH_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "HF_TOKEN", "ACME_KEY_PROD")


def key(place):
    return f"{MARK}{place}w9LpT4sd81hB"


@pytest.fixture(autouse=True)
def planted(monkeypatch):
    for name in VARIABLES:
        monkeypatch.setenv(name, key(name))
    monkeypatch.setenv("STORE_URL", f"postgres://app:{key('login')}@db/shop")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {key('header')}")


def refusal_of(call, **settings):
    with pytest.raises(rootbench.RootbenchError) as refusal:
        call(**settings)
    return "".join(traceback.format_exception(refusal.value))


def all_that_shows(run):
    commands = [["results", f"--format={form}"] for form in ("table", "jsonl", "csv", "atif")]
    printed = [CliRunner().invoke(main, [*command, str(run.path)], catch_exceptions=False) for command in commands]
    assert all(result.exit_code == 0 for result in printed)
    stored = [path.read_text() for path in run.path.rglob("*") if path.is_file()]
    report = everything_in(rootbench.report(run, out=run.path.with_name("report.html")))
    return "\n".join([*stored, *(r.output for r in printed), report, repr(vars(run)), repr(rootbench.compare(run))])


def test_a_key_is_known_in_each_form_that_it_may_come_back_in():
    secret = key("a/b+c")
    forms = [secret, quote(secret, safe=""), base64.b64encode(f"me:{secret}".encode()).decode()[4:], secret[:18]]
    assert {Scrubber(secret).output(f"\ud800 said {form} twice") for form in forms} == {"\ud800 said [secret] twice"}


def test_a_word_that_serves_as_a_key_stays_in_an_answer(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "password")
    monkeypatch.setenv("TLS_SECRET_NAME", "payments-db-credentials")
    monkeypatch.setenv("DATABASE_URL", "postgres://postgres:postgres@db/shop")
    answer = "shop/Secret/payments-db-credentials has the wrong password for postgres"
    assert Scrubber().known(answer) == answer


def test_an_agent_that_prints_and_submits_its_environment(run_agent, program, notices):
    body = f"""
        held = json.dumps([value for value in os.environ.values() if {MARK!r} in value])
        print(held, "\\n", held, file=sys.stderr)
        call("shell", command="echo " + held)
        call("submit", root_causes=[CAUSE, held])
    """
    shown = all_that_shows(run_agent(program(body)))
    assert MARK not in shown + "".join(notices) and "[secret]" in shown and CAUSE in shown


@pytest.mark.parametrize(
    "words", ["--api-key {}", "--token={}", "http://me:{}@localhost", "http://localhost?key={}", "-H 'X-Api-Key: {}'"]
)
def test_a_command_that_holds_a_key_is_refused(run_agent, words):
    said = refusal_of(run_agent, agent="command:true " + words.format(key("typed")))
    assert "pass it in the environment" in said and MARK not in said


def test_a_provider_that_echoes_its_headers(play, model, provider, monkeypatch, quick_retries):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)

    def script(request):
        heard = json.dumps(request.headers)
        cut = Raw(500, {"error": {"message": "x" * 470 + request.headers["authorization"]}})
        replies = [Raw(500, heard[-400:]), cut, shell(f"echo {heard}", text=heard, reasoning=heard)]
        return replies[request.number - 1] if request.number <= len(replies) else submit(CAUSE, heard)

    shown = all_that_shows(play(script, model=model))
    assert MARK not in shown and "[secret]" in shown


@pytest.mark.parametrize(
    "entry",
    [
        {"extra": {"api_key": key("extra")}},
        {"api_key": key("field")},
        {"api_key_env": key("name")},
        {"base_url": f"http://me:{key('url')}@localhost/v1"},
        {"base_url": f"me:{key('url')}@localhost/v1"},
        {"base_url": f"http://localhost/{key('HF_TOKEN')}/v1"},
        {"base_url": f"http://localhost/sk-proj-{key('unexported')}/v1"},
    ],
)
def test_a_key_in_a_model_s_settings_is_refused(play, tmp_path, entry):
    assert MARK not in refusal_of(play, script=None, model=[{"name": "compatible/x", **entry}])
    assert not any(MARK in path.read_text() for path in tmp_path.rglob("run.json"))


def test_an_account_s_id_in_the_url_is_no_key(monkeypatch):
    monkeypatch.setenv("CLOUDFLARE_ACCOUNT_ID", account := "9a7806061c88ada191ed06f989cc3dac")
    spec = ModelSpec(name="compatible/x", base_url=f"http://localhost/v1/{account}/my-gateway/compat")
    assert find_credentials(spec).key == key("ROOTBENCH_API_KEY")


def test_a_redirect_takes_no_header_to_another_host(play, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    with Provider(lambda request: submit(CAUSE)) as other:
        run = play(lambda request: Raw(307, "", {"Location": f"{other.url}/chat/completions"}))
    assert "HTTP 307" in run.stopped and other.requests == []


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        error = {"code": 1, "message": f"no entry for {self.path} with {self.headers.values()}"}
        reply = {"jsonrpc": "2.0", "id": asked.get("id"), "error": error}
        body = (self.path if "junk" in self.path else json.dumps(reply)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def test_an_mcp_server_that_echoes_its_tokens(tmp_path, caplog):
    with Provider() as server:
        server.RequestHandlerClass = Echo
        url = f"http://me:{key('user')}@127.0.0.1:{server.server_port}/{key('path')}/mcp?t={key('query')}"
        (settings := tmp_path / "mcp.json").write_text(
            json.dumps({"mcpServers": {"a": {"url": url, "headers": {"X-Team": key("team")}}}})
        )
        printing = f"command:sh -c 'env | grep {MARK[:4]} >&2; echo $1 >&2' --token {key('argument')}"
        said = [
            refusal_of(rootbench.route, mcp=source, model="compatible/x", base_url=server.url, out=tmp_path / "run")
            for source in (settings, f"{url}&junk", printing, f"{printing} '", f"localhost/mcp?token={key('typo')}")
        ]
    assert "no entry for /[secret]/mcp" in said[0] and "it printed" in said[2]
    assert MARK not in "".join([*said, caplog.text])
