"""Fill the templates and write the page."""

import base64
import hashlib
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rootbench import wording
from rootbench.analysis.calibration import TITLES
from rootbench.analysis.comparison import Comparison
from rootbench.analysis.report.charts import draw
from rootbench.analysis.report.outline import Outline
from rootbench.analysis.report.packs import about, make_packs
from rootbench.analysis.report.privacy import Censor
from rootbench.documents import read_text, reading, replace_text
from rootbench.terminal import printable

_TEMPLATES = Path(__file__).parent / "templates"


def write_report(comparison: Comparison, out: Path) -> None:
    page = _render(comparison)
    with reading(out):
        replace_text(out, page)


def _render(comparison: Comparison) -> str:
    censor = Censor.of(comparison.runs)

    def shown(text: str) -> str:
        return printable(censor.host(text))

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Every value passes through here, so that no template has to remember to.
        finalize=lambda value: value if isinstance(value, Markup) else shown(str(value)),
    )
    figures = (wording.percent, wording.points, wording.dollars, wording.seconds)
    environment.filters |= {f.__name__: f for f in figures} | {"about": about, "markup": Markup}
    outline, script = Outline(comparison, shown), read_text(_TEMPLATES / "viewer.js")
    environment.globals |= {"comparison": comparison, "outline": outline, "draw": draw, "axes": TITLES}
    return environment.get_template("page.html").render(
        packs=make_packs(comparison, censor),
        days=sorted({session.started.date() for run in comparison.runs for session in run.manifest.sessions}),
        version=version("rootbench"),
        style=Markup(read_text(_TEMPLATES / "page.css") + read_text(_TEMPLATES / "viewer.css")),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )
