"use strict";
// The address names what is open, so that a link leads to one episode. Stored text enters only as text nodes.

const viewer = document.getElementById("viewer");
const grid = document.getElementById("grid");
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const VERDICTS = { true: "right", false: "wrong", repeat: "repeat" };
let unpacked = { scenario: null, pack: null };

// Control characters would be invisible, or would reorder the text around them.
function spelt(text) {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(2)) if (child) element.append(child instanceof Node ? child : spelt(child));
  return element;
}

async function unpack(script) {
  const binary = atob(script.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function pieces(text) {
  const gap = (count) => make("span.gap", `${count.toLocaleString("en")} characters left out of this page`);
  return [text].flat().map((piece) => (typeof piece === "number" ? gap(piece) : piece));
}

function folded(summary, text, open = false) {
  return Object.assign(make("details", make("summary", summary), make("pre", pieces(text))), { open });
}

function transcript(episode, texts) {
  let turn = 0;
  let begun = false;
  const shapes = {
    told: (role, text) => folded(role === "system" ? "System prompt" : begun ? "Told" : "Task", text, begun),
    aside: (role, text) => folded(role === "note" ? "Note" : `The agent's ${role}`, text, role === "note"),
    reply: (title, text) => [make("h4", `Turn ${++turn} `, make("small", title)), text && make("p", pieces(text))],
    reasoning: (title, text) => folded("Reasoning", text),
    command: (title, text) => [make("pre.typed", pieces(title)), make("pre", text ? pieces(text) : "(no output)")],
    notice: (title, text) => make("p", make("b", `${title}: `), pieces(text)),
  };
  shapes.call = shapes.command;
  return episode.steps.map(([kind, title, text]) => {
    begun ||= kind !== "told";
    return make(`div.step.${kind}`, shapes[kind](texts[title], texts[text]));
  });
}

function entry(tag, tone, name, ...notes) {
  return make("li", make(`span.tag.${tone}`, tag), make("div", make("code", name), notes));
}

function claim({ reasoning, evidence }) {
  return [reasoning && make("p", reasoning), evidence && make("blockquote", evidence)];
}

function verdicts(episode) {
  const named = episode.named.map(({ name, verdict, why, ...rest }) =>
    entry(VERDICTS[verdict], VERDICTS[verdict], name, make("p.muted", `Scorer: ${why}`), claim(rest)),
  );
  const missed = episode.missed.map((name) => entry("missed", "wrong", name));
  const ruledOut = episode.ruled_out.map((item) => entry("ruled out", "plain", item.name, claim(item)));
  return make("ul.entries", named, missed, ruledOut);
}

function key(groups) {
  const items = groups.map(({ role, name, accepts }) =>
    entry(role, role === "cause" ? "right" : "plain", name, accepts && make("p.muted", `Matches ${accepts}`)),
  );
  return make("ul.entries", items);
}

function link(text, scenario, arm, repeat, current) {
  const anchor = make("a", text);
  anchor.href = `#${new URLSearchParams({ scenario, arm, episode: repeat })}`;
  if (current) anchor.setAttribute("aria-current", "true");
  return anchor;
}

function render(pack, scenario, number, index) {
  const arm = pack.arms[number];
  const episode = arm?.episodes[index - 1];
  if (!episode) return false;
  const choice = make("select", Object.entries(pack.arms).map(([n, { name }]) => new Option(spelt(`${n}. ${name}`), n)));
  choice.value = number;
  choice.setAttribute("aria-label", "Arm");
  choice.onchange = () => link("", scenario, choice.value, 1).click();
  const tabs = arm.episodes.map((other, n) =>
    link([`Repeat ${other.repeat}`, make("b", other.score)], scenario, number, n + 1, other === episode),
  );
  const facts = Object.entries(episode.facts).map(([name, value]) => make("div", make("dt", name), make("dd", value)));
  const shortened = episode.steps.flatMap(([, ...ids]) => ids).some((id) => Array.isArray(pack.texts[id]));
  viewer.querySelector("h2").replaceChildren(spelt(scenario), make("small", pack.about));
  viewer.querySelector("nav").replaceChildren(choice, make("div.tabs", tabs));
  viewer.querySelector(".body").replaceChildren(
    make(
      "aside",
      make("p.score", episode.score),
      make("p.why", episode.why),
      make("h3", "Answer"),
      verdicts(episode),
      make("h3", "Key"),
      key(arm.key),
      make("h3", "Episode"),
      make("dl", facts),
    ),
    make(
      "article",
      make("h3", "Transcript"),
      shortened && make("p.shortened", "Long texts are shortened where marked. The agent saw them whole."),
      transcript(episode, pack.texts),
    ),
  );
  return true;
}

async function follow() {
  const address = location.hash;
  const wanted = new URLSearchParams(address.slice(1));
  const scenario = wanted.get("scenario");
  const script = [...document.querySelectorAll("script[data-scenario]")].find((s) => s.dataset.scenario === scenario);
  if (!script) return viewer.close();
  if (unpacked.scenario !== scenario) unpacked = { scenario, pack: unpack(script) };
  try {
    const pack = await unpacked.pack;
    if (address !== location.hash) return;
    if (!render(pack, scenario, wanted.get("arm"), wanted.get("episode") ?? 1)) return viewer.close();
  } catch (error) {
    viewer.querySelector(".body").replaceChildren(make("article", `This transcript could not be unpacked: ${error}`));
  }
  if (!viewer.open) viewer.showModal();
}

function dismiss(event) {
  event.preventDefault();
  viewer.close();
  history.replaceState(null, "", location.href.split("#")[0]);
}

function highlight(event) {
  const arm = event.target.closest("[data-arm]")?.dataset.arm;
  for (const element of document.querySelectorAll("[data-arm]")) {
    element.classList.toggle("lit", element.dataset.arm === arm);
  }
}

function filter(event) {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const row of grid.tBodies[0].rows) {
    row.hidden = !words.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
  }
}

viewer.querySelector("button").addEventListener("click", dismiss);
viewer.addEventListener("cancel", dismiss);
viewer.addEventListener("mousedown", (event) => event.target === viewer && dismiss(event));
document.getElementById("filter").addEventListener("input", filter);
document.addEventListener("mouseover", highlight);
window.addEventListener("hashchange", follow);
follow();
