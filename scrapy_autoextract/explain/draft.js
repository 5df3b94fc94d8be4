// The hint that the user's clicks add up to. Each click is {key, value, nodes, site, urlPattern}.

const ADDING_KEYS = new Set(["drop", "include", "exclude"]);
const emptyDraft = () => ({clicks: [], sectionOnly: false});

const quoted = text => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

function tomlKey(key) {
  return key.split(".").map(part => (/^[\w-]+$/.test(part) ? part : quoted(part))).join(".");
}

function tomlValue(value) {
  if (Array.isArray(value)) {
    return value.length === 1 ? quoted(value[0]) : `[\n  ${value.map(quoted).join(",\n  ")},\n]`;
  }
  if (typeof value !== "object") return quoted(value);
  return `{ ${Object.entries(value).map(([key, part]) => `${key} = ${quoted(part)}`).join(", ")} }`;
}

// Returns the keys of each [[hint]] table, by the lines that start the table. A later click on a key wins.
function tablesOf({clicks, sectionOnly}) {
  const tables = new Map();
  for (const {key, value, site, urlPattern} of clicks) {
    const start = ["[[hint]]"];
    if (site) start.push(`site = ${quoted(site)}`);
    if (sectionOnly && urlPattern) start.push(`url = ${quoted(urlPattern)}`);
    const header = start.join("\n");
    if (!tables.has(header)) tables.set(header, new Map());
    const keys = tables.get(header);
    // Adding links takes back their exclusion, which would otherwise win.
    if (key === "include" && keys.has("exclude")) {
      keys.set("exclude", keys.get("exclude").filter(selector => !value.includes(selector)));
      if (!keys.get("exclude").length) keys.delete("exclude");
    }
    keys.set(key, ADDING_KEYS.has(key) ? [...new Set([...(keys.get(key) ?? []), ...value])] : value);
  }
  return tables;
}

function tomlOf(draft) {
  const line = ([key, value]) => `${tomlKey(key)} = ${tomlValue(value)}\n`;
  return [...tablesOf(draft)].map(([header, keys]) => `${header}\n${[...keys].map(line).join("")}`).join("\n");
}

const lastValue = (draft, key) => draft.clicks.findLast(click => click.key === key)?.value;
