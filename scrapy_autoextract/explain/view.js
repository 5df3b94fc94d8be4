"use strict";

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const frame = byId("page");
const FIELDS = {title: "Title", datetime: "Date", authors: "Author", content: "Body", next: "Next page"};
const MANY = new Set(["list", "drop"]);

// For each key of the hint, its selectors and the nodes that they match.
const draft = new Map();
// The node that was clicked, then each wider one that the user has stepped out to.
let trail = [];

const elementOf = node => frame.contentDocument.getElementById(`n${node}`);
const holds = (outer, node) => outer <= node && node < data.ends[outer];
const counted = links => `${links.length} link${links.length === 1 ? "" : "s"}`;

function selectorOf(node) {
  let selector = "";
  for (let at = node; at !== null; at = data.bases[at]) selector = data.tails[at] + selector;
  return selector;
}

function linkAround(node) {
  while (node && !(node in data.runOf)) node = data.parents[node];
  return node || null;
}

function runOf(link) {
  return data.runs[data.runOf[link]] ?? {selector: selectorOf(link), links: [link]};
}

// The links like `link` that are inside `region`.
function runWithin(link, region) {
  const run = runOf(link);
  const links = run.links.filter(other => holds(region, other));
  if (region === link || links.length === run.links.length) return run;
  let tail = "";
  for (let at = link; at !== region; at = data.parents[at]) tail = ` > ${data.kinds[at]}${tail}`;
  return {selector: selectorOf(region) + tail, links};
}

// Where an entry has several like links, such as "owner / project", those in the place of `link`.
function runInPlace(run, link) {
  const position = data.positions[link];
  return {selector: run.selector + position, links: run.links.filter(other => data.positions[other] === position)};
}

// The draft

function put(key, selector, nodes, {adding = false} = {}) {
  if (!(adding && draft.has(key))) draft.set(key, new Map());
  draft.get(key).set(selector, nodes);
  showDraft();
}

// A list hint replaces the automatic choice, so adding to that choice starts by naming it.
function addEntries(run) {
  if (!draft.has("list")) {
    draft.set("list", new Map(data.entries.map(runOf).map(taken => [taken.selector, taken.links])));
  }
  put("list", run.selector, run.links, {adding: true});
}

function hintText() {
  const lines = [`version = ${data.version}`, "", "[[hint]]"];
  const quote = text => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
  if (data.site) lines.push(`site = ${quote(data.site)}`);
  if (byId("section-only").checked) lines.push(`url = ${quote(data.urlPattern)}`);
  for (const [key, selectors] of draft) {
    const quoted = [...selectors.keys()].map(quote);
    lines.push(`${key} = ${quoted.length > 1 ? `[\n  ${quoted.join(",\n  ")},\n]` : quoted[0]}`);
  }
  return lines.join("\n") + "\n";
}

function highlight(name, nodes) {
  for (const element of frame.contentDocument.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const node of nodes) elementOf(node)?.classList.add(name);
}

function showDraft() {
  for (const id of ["result", "copy", "clear"]) byId(id).hidden = !draft.size;
  byId("invitation").hidden = draft.size > 0;
  byId("scope").hidden = !data.urlPattern;
  byId("hint").textContent = hintText();
  byId("copy").textContent = "Copy";
  highlight("drafted", [...draft.values()].flatMap(selectors => [...selectors.values()].flat()));
}

// The selection

function offer(caption, actions) {
  const row = document.createElement("p");
  row.append(caption);
  for (const [label, act] of actions) {
    const button = row.appendChild(document.createElement("button"));
    button.textContent = label;
    button.addEventListener("click", act);
  }
  byId("actions").append(row);
}

function offerRuns(link, region) {
  const run = holds(link, region) ? runOf(link) : runWithin(link, region);
  offerRun(run, holds(link, region) ? "like this" : "like this in here");
  const placed = runInPlace(run, link);
  if (placed.links.length > 1 && placed.links.length < run.links.length) offerRun(placed, "in this place");
}

function offerRun(run, likeness) {
  offer(`${counted(run.links)} ${likeness}:`, [
    ["The entries", () => put("list", run.selector, run.links)],
    ["Also entries", () => addEntries(run)],
    ["Not entries", () => put("drop", run.selector, run.links, {adding: true})],
  ]);
}

function showSelection() {
  const node = trail.at(-1);
  const selector = selectorOf(node);
  const link = linkAround(trail[0]);
  const use = (key, written = selector) => () => put(key, written, [node], {adding: MANY.has(key)});
  byId("selection").hidden = false;
  byId("selector").textContent = selector;
  byId("wider").disabled = !node;
  byId("narrower").disabled = trail.length < 2;
  byId("actions").replaceChildren();
  if (link !== null) offerRuns(link, node);
  const asField = ([key, label]) => [label, use(key, key === "next" ? data.turners[node] : selector)];
  offer("This is the:", Object.entries(FIELDS).map(asField));
  offer("Or:", [["The list is in it", use("list")], ["Drop it", use("drop")], ["Extra field", use("extra.my_field")]]);
  highlight("selected", [node]);
}

function select(node) {
  trail = [node];
  showSelection();
}

function chooseCandidate({key, selector, node: written}) {
  const node = Number(written);
  select(node);
  put(key, selector, key === "list" ? runOf(node).links : [node]);
  elementOf(node)?.scrollIntoView({block: "center"});
}

async function copyHint() {
  getSelection().selectAllChildren(byId("hint"));
  await navigator.clipboard.writeText(hintText());
  byId("copy").textContent = "Copied";
}

addEventListener("load", () => {
  const page = frame.contentDocument;
  page.addEventListener("click", event => {
    const element = event.target.closest("[id]");
    const node = element && Number(element.id.slice(1));
    // A title inside a link stays selectable, but a mere wrapper of the link's text means the link.
    const link = element && linkAround(node);
    if (element) select(link && !element.matches(".block, .time") ? link : node);
  });
  const first = page.querySelector(".taken");
  if (first && first.getBoundingClientRect().top > frame.clientHeight / 2) {
    frame.contentWindow.scrollTo(0, first.getBoundingClientRect().top - frame.clientHeight / 4);
  }
});
for (const button of document.querySelectorAll(".candidate")) {
  button.addEventListener("click", () => chooseCandidate(button.dataset));
}
byId("wider").addEventListener("click", () => {
  trail.push(data.parents[trail.at(-1)]);
  showSelection();
});
byId("narrower").addEventListener("click", () => {
  trail.pop();
  showSelection();
});
byId("clear").addEventListener("click", () => {
  draft.clear();
  showDraft();
});
byId("copy").addEventListener("click", copyHint);
byId("section-only").addEventListener("change", showDraft);
