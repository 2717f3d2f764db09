import shutil

import pytest

from benchmarks.analysis import chromium
from tests.support.parts import require


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "chromium")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open a report from its file. The test fails if the page asks for anything else, or reports an error."""
    context, troubles = browser.new_context(), []

    def visit(report, width=1280, fragment=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("request", lambda request: request.url.split("#")[0] == report.as_uri() or troubles.append(request.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.goto(report.as_uri() + fragment)
        return page

    yield visit
    context.close()
    assert troubles == []
