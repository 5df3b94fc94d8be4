// The selected part of the page, and what each button would write for it. All rules come from `offers`.

const byId = id => document.getElementById(id);
const frame = byId("page");
const elementOf = node => frame.contentDocument.getElementById(`n${node}`);
const nodeOf = element => Number(element.id.slice(1));

let {offers, state: server} = JSON.parse(byId("data").textContent);
let draft = emptyDraft();
// A second press of "Extra field" for one selection needs a name, or it would add a stray field.
let hasAddedField = false;
// The node that was clicked, then each wider one that the user has stepped out to.
let trail = [];

function selectorOf(node) {
  let selector = "";
  for (let at = node; at !== null; at = offers.bases[at]) selector = offers.tails[at] + selector;
  return selector;
}

function closest(node, matches) {
  while (node && !matches(node)) node = offers.parents[node];
  return node || null;
}

const linkAround = node => closest(node, at => offers.links.includes(at));

// The sets of links that the clicked link may stand for. Clicking a heading that holds one link means that link.
function groupsOfSelection() {
  if (!trail.length) return [];
  const inner = elementOf(trail[0])?.querySelectorAll(".link") ?? [];
  const link = linkAround(trail[0]) ?? (inner.length === 1 ? nodeOf(inner[0]) : null);
  if (link === null) return [];
  const groups = offers.groups.filter(group => group.links.includes(link));
  if (groups.some(group => group.links.length === 1)) return groups;
  return [...groups, {selector: selectorOf(link), links: [link], kind: "alone"}];
}

const columnsOf = node => (offers.columnsOf?.[node] ?? []).map(number => offers.columns[number]);

// What a field would be read from: a column of a list's rows, or one element of a detail page.
function sourceOf(node) {
  if (offers.isList) {
    const column = columnsOf(node)[byId("part").selectedIndex];
    if (!column) return null;
    const sample = `${column.nodes.length} of ${offers.rows} rows: ${column.samples.join(" · ")}`;
    return {...column, sample};
  }
  const labelled = offers.labelled[node];
  const sample = labelled?.value ?? elementOf(node)?.innerText.trim().slice(0, 200);
  return sample ? {rule: selectorOf(node), ...labelled, nodes: [node], sample, hasDates: true} : null;
}

function usedNames() {
  return new Set([...offers.usedNames, ...draft.clicks.map(click => click.key.split(".")[1])]);
}

function unusedName(suggestion) {
  const used = usedNames();
  let name = suggestion || "field_1";
  for (let count = 2; used.has(name); count++) name = `${suggestion || "field"}_${count}`;
  return name;
}

// The body's selectors so far, for "Also body" to add to.
function bodySoFar() {
  const chosen = document.querySelector('.chosen[data-key="content"][data-rule]');
  if (offers.content.length) return lastValue(draft, "content") ?? offers.content;
  return lastValue(draft, "content") ?? (chosen ? [JSON.parse(chosen.dataset.rule)] : null);
}

// Returns, for each button that would change the result, its [key, value, nodes].
// The value for `drop` holds alternatives, the safest first.
function availableActions() {
  if (!trail.length) return {};
  const node = trail.at(-1);
  const selector = selectorOf(node);
  const actions = {};
  if (node in offers.dropsOf) actions.drop = ["drop", offers.dropsOf[node].map(at => offers.drops[at]), [node]];
  const joined = (earlier, added) => [...new Set([...earlier, added])];

  const group = groupsOfSelection()[byId("group").selectedIndex];
  if (group) {
    actions.list = ["list", [group.selector], group.links];
    if (offers.isList) {
      const isTaken = link => offers.entryLinks.includes(link);
      // The single file does not know the entries that earlier clicks have added.
      const mayDiffer = !server && draft.clicks.some(click => ["list", "include"].includes(click.key));
      if (mayDiffer || !group.links.every(isTaken)) actions.include = ["include", [group.selector], group.links];
      if (mayDiffer || group.links.some(isTaken)) actions.exclude = ["exclude", [group.selector], group.links];
    }
  }
  if (elementOf(node)?.querySelector(".link")) actions.region = ["list", [selector], [node]];

  const control = closest(node, at => at in offers.nextSelectors);
  // A next hint on an element with no link makes a browser click it, so a paragraph must not be offered.
  const mayLeadOn = control || linkAround(node) || elementOf(node)?.textContent.trim().length <= 30;
  if (mayLeadOn && (offers.isList || lastValue(draft, "list"))) {
    actions.next = ["next", [offers.nextSelectors[control] ?? selector], [control ?? node]];
  }

  const source = sourceOf(node);
  if (source) {
    const field = key => [key, source.rule, source.nodes];
    const name = byId("name").value.trim().replace(/\s+/g, "_") || (hasAddedField ? "" : byId("name").placeholder);
    const [prefix, table] = offers.isList ? ["entry.", "entry"] : ["", "extra"];
    actions.title = field(`${prefix}title`);
    if (source.hasDates) actions.datetime = field(`${prefix}datetime`);
    if (!offers.isList) actions.authors = field("authors");
    if (/^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u.test(name)) actions.extra = field(`${table}.${name}`);
  }
  if (!offers.isList) {
    actions.content = ["content", [selector], [node]];
    if (bodySoFar()) actions["also-content"] = ["content", joined(bodySoFar(), selector), [node]];
  }
  return actions;
}

function highlight(name, nodes) {
  for (const element of frame.contentDocument.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const node of nodes) elementOf(node)?.classList.add(name);
}

const actionButtons = () => byId("actions").querySelectorAll("p button");

// Fills the menu of ways to read the selected part of each row. A choice stays while the ways are the same.
function showParts(columns) {
  const menu = byId("part");
  const rules = JSON.stringify(columns.map(column => column.rule));
  if (menu.dataset.rules === rules) return;
  menu.dataset.rules = rules;
  const labels = columns.length ? columns.map(column => column.label) : ["all text"];
  menu.replaceChildren(...labels.map(label => new Option(label)));
  menu.disabled = labels.length < 2;
}

// Buttons are disabled and never hidden, so that each stays where it is.
function showSelection() {
  const node = trail.at(-1);
  showParts(columnsOf(node));
  const source = trail.length ? sourceOf(node) : null;
  byId("name").placeholder = unusedName(source?.name);
  const actions = availableActions();
  for (const button of actionButtons()) button.disabled = !(button.id in actions);
  byId("wider").disabled = !node;
  byId("narrower").disabled = trail.length < 2;
  byId("name").disabled = !source;
  byId("selector").textContent = byId("selector").title = trail.length ? selectorOf(node) : "";
  let sample = source?.sample ?? (offers.isList ? "This is not a part of each row." : "This has no text.");
  if (!trail.length) sample = "Nothing yet. Click a part of the page.";
  else if (byId("name").value && !actions.extra) sample = "A field's name has only letters, digits, _ and -.";
  byId("drop").title = trail.length && !actions.drop ? "It has no name of its own. Select a smaller or a wider part." : "";
  byId("sample").textContent = sample;
  highlight("selected", trail.slice(-1));
  highlight("grouped", groupsOfSelection()[byId("group").selectedIndex]?.links ?? []);
}

function select(node) {
  trail = node === null ? [] : [node];
  hasAddedField = false;
  const label = ({links, kind}) => `${links.length} link${links.length === 1 ? "" : "s"} ${kind}`;
  const options = groupsOfSelection().map(group => new Option(label(group)));
  byId("group").replaceChildren(...(options.length ? options : [new Option("no link selected")]));
  byId("group").disabled = !options.length;
  showSelection();
}

function selectElement(element) {
  const node = nodeOf(element);
  const link = linkAround(node);
  // A title or a column inside a link stays selectable, but a mere wrapper of the link's text means the link.
  const isWrapper = link && elementOf(link)?.textContent.trim() === element.textContent.trim();
  select(isWrapper && !element.matches(".block, .time") ? link : node);
}

function widen() {
  hasAddedField = false;
  if (trail.at(-1)) trail.push(offers.parents[trail.at(-1)]);
  showSelection();
}

function narrow() {
  hasAddedField = false;
  if (trail.length > 1) trail.pop();
  showSelection();
}

// Moves to the next or the previous element that has text of its own. It starts at the first one taken.
// With `skips` it leaves the marked block that it is in. A selection that was widened is always left.
function step(direction, {skips = false} = {}) {
  const hasText = element => [...element.childNodes].some(child => !child.id && child.textContent.trim());
  const parts = [...frame.contentDocument.querySelectorAll("[id]")].filter(hasText);
  let part = parts.find(each => each.closest(".taken")) ?? parts[0];
  const selected = elementOf(trail.at(-1));
  const block = skips ? selected?.closest(".left[id], .taken[id]") ?? selected?.parentElement : trail.length > 1 && selected;
  const outside = parts.filter(each => !(block && block.contains(each)));
  if (trail.length && direction > 0) part = outside.find(each => nodeOf(each) > trail[0]);
  if (trail.length && direction < 0) part = outside.findLast(each => nodeOf(each) < trail[0]);
  if (!part) return;
  select(nodeOf(part));
  part.scrollIntoView({block: "nearest"});
}
