// Connects the buttons to the draft or, in a served view, to the server.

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
  byId("hint").textContent = tables && `version = ${offers.version}\n\n${tables}`;
  byId("hint").scrollTop = byId("hint").scrollHeight;
  for (const id of ["undo", "clear", "copy"]) byId(id).disabled = !tables;
  byId("section-only").checked = draft.sectionOnly;
  byId("section-only").disabled = !offers.urlPattern;
  const current = new Map(draft.clicks.map((click, n) => [ADDING_KEYS.has(click.key) ? n : click.key, click]));
  highlight("drafted", [...current.values()].flatMap(click => click.nodes));
  say(tables ? "Not tried on other pages. Paste it at the end of hints.toml." : "Your clicks add up here.");
  showSelection();
}

function changeDraft(changes) {
  draft = {...draft, ...changes};
  showDraft();
}

function addClick(key, value, nodes) {
  if (server) {
    const isOne = Array.isArray(value) && value.length === 1;
    const values = key === "drop" ? value : [isOne ? value[0] : value];
    change("click", {key, values, inSection: byId("section-only").checked});
    return;
  }
  const click = {key, value: key === "drop" ? value.slice(0, 1) : value, nodes, site: offers.site, urlPattern: offers.urlPattern};
  changeDraft({clicks: [...draft.clicks, click]});
}

function undo({everything = false} = {}) {
  if (server) change("undo", {everything});
  else changeDraft({clicks: everything ? [] : draft.clicks.slice(0, -1)});
}

// Shows a question. `onChoice` gets the value of the button that is pressed, unless that is Cancel.
function ask(content, onChoice) {
  if (typeof content === "string") byId("options").innerHTML = content;
  else byId("options").replaceChildren(...content);
  byId("options").onclick = ({target, detail}) => {
    // The second half of a double click must not answer a question that the first half raised.
    if (!target.matches("button") || detail > 1) return;
    byId("question").close();
    onChoice(target.value);
  };
  if (!byId("question").open) byId("question").showModal();
}

function askToReplace(name, replace) {
  const [text, button] = ["p", "button"].map(tag => document.createElement(tag));
  text.textContent = `There is already a field called ${name}.`;
  button.textContent = "Replace it";
  ask([text, button], replace);
}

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
  say(action === "click" ? "Trying it on other pages…" : "Working…");
  queue = queue
    .then(async () => {
      const body = bodyOf();
      showAnswer(await post(action, body), body.page ?? pageNumber);
    })
    .catch(error => say(error.message, {isProblem: true}))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

const change = (action, body) => send(action, () => ({revision: server.revision, ...body}));

// Returns a function that scrolls the page back, so that the part in view is where it is now.
function keepPlace() {
  const isInView = element => element.getBoundingClientRect().bottom > 0 && element.getBoundingClientRect().top < frame.clientHeight;
  const selected = elementOf(trail[0]);
  const all = [...frame.contentDocument.querySelectorAll("[id]")];
  const anchor = selected && isInView(selected) ? selected : all.find(each => !each.firstElementChild && isInView(each));
  const top = anchor?.getBoundingClientRect().top;
  const scrolled = all.filter(each => each.scrollTop).map(each => [nodeOf(each), each.scrollTop]);
  return () => {
    for (const [node, scrollTop] of scrolled) elementOf(node)?.scrollTo(0, scrollTop);
    const moved = anchor && elementOf(nodeOf(anchor));
    if (moved) frame.contentWindow.scrollBy(0, moved.getBoundingClientRect().top - top);
  };
}

function showAnswer({parts, state}, number) {
  const focusedKey = document.activeElement.closest(".candidate")?.dataset.key;
  const page = frame.contentDocument.body;
  const restorePlace = number === pageNumber ? keepPlace() : scrollToTaken;
  [offers, server] = [parts.offers, state];
  byId("address").textContent = parts.address;
  byId("facts").innerHTML = parts.facts;
  byId("findings").innerHTML = parts.panel;
  page.innerHTML = parts.preview;
  page.dir = parts.direction;
  if (number !== pageNumber) {
    pageNumber = number;
    select(null);
    byId("results").scrollTop = 0;
    page.focus();
  }
  if (focusedKey) document.querySelector(`.candidate[data-key="${focusedKey}"]`)?.focus();
  showServed();
  restorePlace();
  const {revision, question} = state;
  if (question) ask(question, order => send("confirm", () => ({revision, order: Number(order)})));
}

function showServed() {
  showSelection();
  byId("held").innerHTML = server.held;
  byId("held").scrollTop = byId("held").scrollHeight;
  byId("undo").disabled = byId("clear").disabled = !server.saves;
  byId("section-only").disabled = !offers.urlPattern;
  byId("role").textContent = offers.isList ? "Read as detail" : "Read as list";
  byId("first").disabled = !pageNumber;
  say(server.problem || server.notice, {isProblem: Boolean(server.problem)});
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
  if (id !== "extra") return addClick(...action);
  const name = action[0].split(".")[1];
  const add = () => {
    byId("name").value = "";
    hasAddedField = true;
    addClick(...action);
  };
  if (usedNames().has(name)) askToReplace(name, add);
  else add();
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
  if (byId("question").open) return;
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && event.target.id !== "name") undo();
  if (event.key === "Escape") frame.contentDocument.body.focus();
}

function onPageKey(event) {
  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    PageDown: () => step(1, {skips: true}),
    PageUp: () => step(-1, {skips: true}),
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
  byId("like").hidden = byId("navigation").hidden = byId("held").hidden = !server;
  byId("hint").hidden = byId("copy").hidden = Boolean(server);
  if (server) showServed();
  else showDraft();
});
addEventListener("keydown", onKey);
byId("results").addEventListener("click", event => {
  const button = event.target.closest("button");
  if (button?.dataset.rule) chooseCandidate(button.dataset);
  if (button?.dataset.page) openPage(Number(button.dataset.page));
});
byId("held").addEventListener("click", ({target, detail}) => {
  // The lines are numbered as they are shown now, so a change that is on its way must not renumber them.
  const body = {revision: server.revision, order: Number(target.dataset.line)};
  if (target.dataset.line && detail < 2 && !waiting) send("remove", () => body);
});
for (const button of actionButtons()) button.addEventListener("click", ({detail}) => detail < 2 && act(button.id));
for (const [id, listener] of Object.entries({
  wider: widen,
  narrower: narrow,
  undo: () => undo(),
  clear: () => undo({everything: true}),
  cancel: () => byId("question").close(),
  copy: copyHint,
  first: () => openPage(0),
  role: () => openPage(pageNumber, offers.isList ? "detail" : "list"),
})) {
  byId(id).addEventListener("click", listener);
}
for (const id of ["group", "part"]) byId(id).addEventListener("change", showSelection);
byId("name").addEventListener("input", showSelection);
byId("name").addEventListener("keydown", event => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault(); // or the same key would press Cancel in a question
  act("extra");
});
byId("section-only").addEventListener("change", ({target}) => server || changeDraft({sectionOnly: target.checked}));
