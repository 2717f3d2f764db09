"""Draw the README's picture: the top of a report, down to the end of its leaderboard.

make demo && python scripts/report_picture.py runs/demo/report.html
"""

import io
import shutil
from pathlib import Path

import click
from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH = 1100
MARGIN = 12
MAX_BYTES = 150_000
PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"


def screenshot(report: Path) -> bytes:
    if not (chromium := shutil.which("chromium")):
        raise click.ClickException("chromium is not on PATH (on Debian: apt install chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-lcd-text"])
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, color_scheme="light")
        page.goto(report.resolve().as_uri())
        tables = page.locator("#leaderboard table")
        if not (tables.count() and (box := tables.first.bounding_box())):
            raise click.ClickException(f"{report} is not a rootbench report")
        bottom = box["y"] + box["height"] + MARGIN
        return page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom})


def with_palette(png: bytes) -> bytes:
    """A page has few colours. The default method would merge its pale ones, and lose the grid."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    picture.save(smaller := io.BytesIO(), "PNG", optimize=True)
    return smaller.getvalue()


@click.command(help=__doc__)
@click.argument("report", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=PICTURE, help="[docs/report.png]")
def main(report: Path, out: Path) -> None:
    if len(png := with_palette(screenshot(report))) > MAX_BYTES:
        raise click.ClickException(f"the picture takes {len(png):,} bytes, of {MAX_BYTES:,} at most; show fewer arms")
    out.write_bytes(png)
    click.echo(out)


if __name__ == "__main__":
    main()
