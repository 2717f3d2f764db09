"""Compare and report on a generated run of 20 arms x 177 episodes of 30 turns. It needs chromium on PATH.

python -m benchmarks.analysis [--arms 20] [--seed N]
"""

import argparse
import shutil
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from benchmarks.support.made_up_run import generate
from benchmarks.support.seeding import parse_with_seed
from benchmarks.support.table import at_most, print_table
from benchmarks.support.timing import scratch, timed
from tests.support.product import COMMAND

TARGETS = {"compare": 2, "report": 15, "page open": 3}
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)


def seconds_to_open(report):
    """Until the whole page has loaded and the last cell of its grid shows a transcript."""
    with chromium() as browser:
        page, began = browser.new_page(), time.perf_counter()
        page.goto(report.as_uri())
        page.locator("#grid td a").last.click()
        page.locator("#viewer .command").first.wait_for()
        return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--arms", type=int, default=20)
    options = parse_with_seed(parser)
    if not shutil.which("chromium"):
        sys.exit("this benchmark needs chromium on PATH")
    with scratch() as folder:
        run, report = generate(folder / "run", options.arms, seed=options.seed), folder / "report.html"
        took = {
            "compare": timed([*COMMAND, "compare", run]).seconds,
            "report": timed([*COMMAND, "report", run, "--out", report]).seconds,
            "page open": seconds_to_open(report),
        }
        size = sum(path.stat().st_size for path in run.rglob("*.jsonl"))
        print(f"Run: {size / 1e6:.0f} MB. Page: {report.stat().st_size / 1e6:.1f} MB.\n")
    return print_table({"Step": step, "Seconds": at_most(took[step], target)} for step, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(main())
