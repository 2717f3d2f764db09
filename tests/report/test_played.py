"""Reports on runs that were really played, against the scripted provider."""

from playwright.sync_api import expect

from rootbench import api
from tests.report.reading import everything_in
from tests.support.product import CAUSE, rootbench
from tests.support.provider import Raw, Say, in_order, in_turn, shell, submit

MARKUP = '</script></title><img src=x onerror="window.ran=1"><b class=planted>$\\frac{a}{$ {{7*7}} &amp;<!--'
KEY = "key-0123456789abcdef"


def test_markup_stays_text(play, visit, tmp_path):
    answer = {"root_causes": [{"name": MARKUP, "reasoning": MARKUP, "evidence": MARKUP}, {"name": CAUSE}]}
    printing = shell(f"printf '%s\\033[2J' '{MARKUP}'", text=MARKUP, reasoning=MARKUP)
    model = {"name": "compatible/local", "label": MARKUP, "price": "1,1,1"}
    run = play(in_turn(printing, Say([("submit", answer)])), model=[model], agent="rules")
    rootbench("report", run.path, "--out", out := tmp_path / "report.html")

    page = visit(out)
    page.locator("#grid td a").first.click()
    for place in (".reply p", ".reasoning pre", ".command .typed", "aside code", "aside blockquote", "option"):
        expect(page.locator(f"#viewer {place}").first).to_contain_text(MARKUP)
    expect(page.locator("#viewer .command pre").last).to_have_text(MARKUP + "\\u001b[2J")
    for place in ("#summary .arm", "#leaderboard .arm", "#cost .dot[data-arm='1'] title", "#grid .name"):
        assert MARKUP in page.locator(place).first.text_content()
    assert MARKUP[:20] in page.locator("#cost .wide .label[data-arm='1'] text").text_content()
    expect(page.locator("img, .planted")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_free_unknown_and_unfinished_arms_are_told_apart(play, visit, tmp_path):
    models = [{"name": "compatible/paid", "price": "1,1,1"}, "compatible/unpriced"]
    run = play(in_turn(submit(CAUSE)), model=models, agent="rules", scenario="incident-[12]")
    finished = [episode for episode in run.episodes if episode.slot != ("compatible/paid", "incident-2", 1)]
    (run.path / "episodes.jsonl").write_text("".join(episode.model_dump_json() + "\n" for episode in finished))
    out = api.report(run.path, out=tmp_path / "report.html")

    page = visit(out)
    for caveat in ("is incomplete", "different scenarios", "cost of compatible/unpriced is unknown"):
        expect(page.locator("#caveats")).to_contain_text(caveat)
    rows = page.locator("#leaderboard table").first.locator("tbody tr")
    expect(rows.filter(has_text="compatible/paid")).to_contain_text("1 pending")
    expect(rows.filter(has_text="unpriced").locator("[data-label^=Per]")).to_have_text(["unknown", "unknown"])
    drawn = page.locator("#cost .wide .dot title").all_text_contents()
    assert [title.split(":")[0] for title in drawn] == ["rules", "compatible/paid"]
    expect(page.locator("#cost .wide")).to_contain_text("free")
    expect(page.locator("#cost figcaption")).to_contain_text("The cost is unknown for compatible/unpriced.")
    expect(page.locator("#turns .wide .dot")).to_have_count(3)
    expect(page.locator("#grid td:empty")).to_have_count(1)


def test_baselines_alone_show_no_costs_and_no_designs(play, visit, tmp_path):
    run = play(None, model=None, agent=["rules", f"constant:{CAUSE}"])
    page = visit(api.report(run.path, out=tmp_path / "report.html"))
    expect(page.locator("#leaderboard table").first.get_by_text("baseline")).to_have_count(2)
    expect(page.locator("#cost, #designs, a[href='#cost'], a[href='#designs']")).to_have_count(0)
    assert "$" not in page.locator("#leaderboard").text_content()
    expect(page.locator("#turns .wide .dot")).to_have_count(2)


def test_no_key_and_no_host_path_gets_out(play, tmp_path, monkeypatch, quick_retries):
    monkeypatch.setenv("OUR_CREDENTIAL", KEY)
    model = {
        "name": "compatible//home/someone/models/m.gguf",
        "api_key_env": "OUR_CREDENTIAL",
        "extra": {"user": "u-77"},
    }
    failure = Raw(500, {"error": {"message": f"no /home/someone/models/m.gguf for sk-{'x' * 30}"}})
    reply = shell("echo /var/log/ads/app.log", text=f"{KEY} in {tmp_path}/suite")
    script = in_order(failure, reply, submit(CAUSE))
    runs = [play(script, model=[model], out=tmp_path / folder / "run").path for folder in "ab"]

    text = everything_in(api.report(*runs, out=tmp_path / "report.html"))
    for private in (KEY, "sk-xxx", str(tmp_path.parent), "someone", "127.0.0.1", "u-77"):
        assert private not in text
    for kept in ("[secret] in suite", "A request failed", "/var/log/ads/app.log", "run#1:", "run#2:", "m.gguf"):
        assert kept in text


def test_one_episode_with_no_answer_and_no_price_makes_a_page(play, visit, tmp_path):
    run = play(in_turn(shell("ls")), max_turns=1)
    page = visit(api.report(run.path, out=tmp_path / "report.html"))
    expect(page.locator("#summary")).to_contain_text("Its cost is unknown.")
    expect(page.locator("#cost svg, #differences")).to_have_count(0)
    page.locator("#grid td a").click()
    expect(page.locator("#viewer .why")).to_contain_text("ran out of turns")
