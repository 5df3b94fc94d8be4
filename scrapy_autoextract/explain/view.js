// Connects the buttons to the draft and, in a served view, the draft to the server.

let pageNumber = 0;
// Requests go one at a time, so that the file always ends with the last click.
let queue = Promise.resolve();
let waiting = 0;
let likeRequests = 0;

function say(text, {isProblem = false} = {}) {
  byId("status").textContent = byId("status").title = text;
  byId("status").className = isProblem ? "problem" : "";
}

function showDraft() {
  const tables = tomlOf(draft);
  byId("hint").textContent = tables && !server ? `version = ${offers.version}\n\n${tables}` : tables;
  byId("hint").scrollTop = byId("hint").scrollHeight;
  for (const id of ["undo", "clear", "copy"]) byId(id).disabled = !tables;
  byId("section-only").checked = draft.sectionOnly;
  byId("section-only").disabled = !offers.urlPattern && !draft.sectionOnly;
  if (!server) {
    const current = new Map(draft.clicks.map((click, n) => [ADDING_KEYS.has(click.key) ? n : click.key, click]));
    highlight("drafted", [...current.values()].flatMap(click => click.nodes));
    say(tables ? "Paste it at the end of hints.toml, and run with --hints hints.toml." : "Your clicks add up here.");
  }
  showSelection();
}

// Applies `edit` to the draft. A served view saves the result, and shows what the saved file gives.
function change(edit) {
  if (!server) {
    draft = edit(draft);
    showDraft();
    return;
  }
  send("save", () => {
    const changed = edit(draft);
    return {revision: server.revision, tables: tomlOf(changed), draft: changed};
  });
}

function addClick(key, value, nodes) {
  const click = {key, value, nodes: server ? [] : nodes, site: offers.site, urlPattern: offers.urlPattern};
  change(earlier => ({...earlier, clicks: [...earlier.clicks, click]}));
}

const undo = () => change(earlier => ({...earlier, clicks: earlier.clicks.slice(0, -1)}));

// The server

async function post(action, body) {
  let response;
  try {
    response = await fetch(action, {method: "POST", body: JSON.stringify({page: pageNumber, ...body})});
  } catch {
    throw new Error("The command has stopped, so nothing was saved. Start it again.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function send(action, bodyOf) {
  document.body.ariaBusy = ++waiting > 0;
  say("Working…");
  queue = queue
    .then(async () => {
      const body = bodyOf();
      showAnswer(await post(action, body), body.page ?? pageNumber);
    })
    .catch(error => say(error.message, {isProblem: true}))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

function showAnswer({parts, state}, number) {
  const focusedKey = document.activeElement.closest(".candidate")?.dataset.key;
  const page = frame.contentDocument.body;
  [offers, server, draft] = [parts.offers, state, state.draft ?? emptyDraft()];
  byId("address").textContent = parts.address;
  byId("facts").innerHTML = parts.facts;
  byId("findings").innerHTML = parts.panel;
  page.innerHTML = parts.preview;
  page.dir = parts.direction;
  if (number !== pageNumber) {
    pageNumber = number;
    select(null);
    scrollToTaken();
    byId("results").scrollTop = 0;
    page.focus();
  }
  if (focusedKey) document.querySelector(`.candidate[data-key="${focusedKey}"]`)?.focus();
  showServed();
}

function showServed() {
  showDraft();
  byId("role").textContent = offers.isList ? "Read as detail" : "Read as list";
  byId("first").disabled = !pageNumber;
  const saved = draft.clicks.length ? `Saved to ${server.file}.` : `Each click is saved to ${server.file}.`;
  say(server.notice || saved, {isProblem: Boolean(server.notice)});
  showLikePages();
}

async function showLikePages() {
  const request = ++likeRequests;
  const box = byId("like-pages");
  box.ariaBusy = true;
  const answer = await post("like", {}).catch(error => error);
  if (request !== likeRequests) return;
  if (answer instanceof Error) box.textContent = answer.message;
  else box.innerHTML = answer.html;
  box.ariaBusy = false;
}

const openPage = (page, role = null) => send("show", () => ({page, role}));

// Events

function scrollToTaken() {
  const top = frame.contentDocument.querySelector(".taken")?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > frame.clientHeight / 2) frame.contentWindow.scrollBy(0, top - frame.clientHeight / 4);
}

function chooseCandidate({key, rule, node: written}) {
  const nodes = written ? [Number(written)] : [];
  const value = JSON.parse(rule);
  select(nodes[0] ?? null);
  const links = offers.groups.find(group => group.selector === value)?.links;
  addClick(key, ["list", "next", "content"].includes(key) ? [value] : value, links ?? nodes);
  elementOf(nodes[0])?.scrollIntoView({block: "center"});
}

function act(id) {
  const action = availableActions()[id];
  if (!action) return;
  if (id === "extra") byId("name").value = "";
  addClick(...action);
}

async function copyHint() {
  getSelection().selectAllChildren(byId("hint"));
  try {
    await navigator.clipboard.writeText(byId("hint").textContent);
    say("Copied.");
  } catch {
    say("The hint is selected. Press Ctrl+C to copy it.");
  }
}

function onKey(event) {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && event.target.id !== "name") undo();
  if (event.key === "Escape") frame.contentDocument.body.focus();
}

function onPageKey(event) {
  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowLeft: widen,
    ArrowRight: narrow,
    Enter: () => byId("actions").querySelector("p :enabled")?.focus(),
  };
  if (event.key in keys && !event.altKey) {
    event.preventDefault();
    keys[event.key]();
  }
  onKey(event);
}

addEventListener("load", () => {
  frame.contentDocument.addEventListener("keydown", onPageKey);
  frame.contentDocument.addEventListener("click", event => {
    const element = event.target.closest("[id]");
    if (element) selectElement(element);
  });
  scrollToTaken();
  select(null);
  byId("like").hidden = byId("navigation").hidden = !server;
  if (server) showServed();
  else showDraft();
});
addEventListener("keydown", onKey);
byId("results").addEventListener("click", event => {
  const button = event.target.closest("button");
  if (button?.dataset.rule) chooseCandidate(button.dataset);
  if (button?.dataset.page) openPage(Number(button.dataset.page));
});
for (const button of actionButtons()) button.addEventListener("click", () => act(button.id));
for (const [id, listener] of Object.entries({
  wider: widen,
  narrower: narrow,
  undo,
  clear: () => change(emptyDraft),
  copy: copyHint,
  first: () => openPage(0),
  role: () => openPage(pageNumber, offers.isList ? "detail" : "list"),
})) {
  byId(id).addEventListener("click", listener);
}
byId("group").addEventListener("change", showSelection);
byId("name").addEventListener("input", showSelection);
byId("name").addEventListener("keydown", event => event.key === "Enter" && !event.isComposing && act("extra"));
byId("section-only").addEventListener("change", ({target: {checked}}) => {
  change(earlier => ({...earlier, sectionOnly: checked}));
});
