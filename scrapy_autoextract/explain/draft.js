// The hint that the clicks in a single-file view add up to. Each click is {key, value, nodes, site, urlPattern}.

const ADDING_KEYS = new Set(["drop", "include", "exclude"]);
const emptyDraft = () => ({clicks: [], sectionOnly: false});

const quoted = text => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

function tomlKey(key) {
  return key.split(".").map(part => (/^[\w-]+$/.test(part) ? part : quoted(part))).join(".");
}

function tomlValue(value) {
  if (Array.isArray(value)) {
    return value.length === 1 ? tomlValue(value[0]) : `[\n  ${value.map(tomlValue).join(",\n  ")},\n]`;
  }
  if (typeof value !== "object") return quoted(value);
  return `{ ${Object.entries(value).map(([key, part]) => `${key} = ${quoted(part)}`).join(", ")} }`;
}

// The keys that would undo a later click on the same elements.
const UNDONE_BY = {
  list: ["exclude", "drop"],
  include: ["exclude", "drop"],
  next: ["drop"],
  content: ["drop"],
};

function isOverruled(clicks, at) {
  const {key, nodes} = clicks[at];
  return clicks.slice(at + 1).some(later => {
    if (later.key === "list" && key === "include") return true;
    return UNDONE_BY[later.key]?.includes(key) && later.nodes.some(node => closest(node, one => nodes.includes(one)));
  });
}

// Returns the keys of each [[hint]] table, by the lines that start the table. A later click on a key wins.
function tablesOf({clicks, sectionOnly}) {
  const tables = new Map();
  for (const {key, value, site, urlPattern} of clicks.filter((_, at) => !isOverruled(clicks, at))) {
    const start = ["[[hint]]"];
    if (site) start.push(`site = ${quoted(site)}`);
    if (sectionOnly && urlPattern) start.push(`url = ${quoted(urlPattern)}`);
    const header = start.join("\n");
    if (!tables.has(header)) tables.set(header, new Map());
    const keys = tables.get(header);
    keys.set(key, ADDING_KEYS.has(key) ? [...new Set([...(keys.get(key) ?? []), ...value])] : value);
  }
  return tables;
}

function tomlOf(draft) {
  const line = ([key, value]) => `${tomlKey(key)} = ${tomlValue(value)}\n`;
  return [...tablesOf(draft)].map(([header, keys]) => `${header}\n${[...keys].map(line).join("")}`).join("\n");
}

const lastValue = (draft, key) => draft.clicks.findLast(click => click.key === key)?.value;
