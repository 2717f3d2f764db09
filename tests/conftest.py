import os
import shutil

import pytest
from hypothesis import settings

from tests.support.parts import require, require_backend
from tests.support.product import write_suite
from tests.support.provider import Provider

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

MODELS = {
    "anthropic": "anthropic/claude-opus-4-7",
    "openai": "openai/gpt-5.5",
    "compatible": "compatible/local",
}


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No test uses the developer's cache, keys or endpoints."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "DEEPSEEK_", "ROOTBENCH_API_KEY")):
                patch.delenv(name)
        # Workers share one, so that each bundled snapshot is staged once.
        base = tmp_path_factory.getbasetemp()
        patch.setenv("ROOTBENCH_CACHE", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"))
        yield


@pytest.fixture
def without_docker(tmp_path, monkeypatch):
    """`auto` then means bubblewrap, which takes half the time."""
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")


@pytest.fixture(scope="session", params=["bubblewrap", "docker"])
def backend_name(request):
    """The value for --sandbox, once for each back end."""
    require_backend(request.param)
    return request.param


@pytest.fixture(params=MODELS.values(), ids=MODELS.keys())
def model(request):
    """A model's name, once for each protocol."""
    return request.param


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def settings_for(tmp_path, provider):
    """Settings for one episode on a small suite against the scripted provider, with any changes."""
    require(shutil.which("bwrap"), "bubblewrap")
    base = {
        "model": MODELS["compatible"],
        "suite": write_suite(tmp_path / "suite", 3),
        "scenario": "incident-1",
        "repeats": 1,
        "base_url": provider.url,
        "sandbox": "bubblewrap",
        "out": tmp_path / "run",
    }
    return lambda **changes: {name: value for name, value in {**base, **changes}.items() if value is not None}


@pytest.fixture
def play(provider, settings_for):
    """Run a script through the Python API."""
    import rootbench

    def play(script, **changes):
        provider.script = script
        return rootbench.run(**settings_for(**changes))

    return play


@pytest.fixture
def arguments(settings_for):
    """The same settings as command-line arguments."""

    def arguments(**changes):
        pairs = [
            (n, v)
            for n, values in settings_for(**changes).items()
            for v in (values if isinstance(values, list) else [values])
        ]
        return ["run", *(f"--{name.replace('_', '-')}={value}" for name, value in pairs)]

    return arguments


@pytest.fixture
def quick_retries(monkeypatch):
    from rootbench.models import remote

    patience = remote.Patience(first_wait=0.001)
    monkeypatch.setattr(remote, "Patience", lambda: patience)
