const rows = [...document.querySelectorAll("main details")].map((row) => {
  const visible = [...row.querySelectorAll(".condition, .start")].map((part) => part.textContent);
  return [row, visible.join(" ").toLowerCase()];
});
const [filter, troubled, shown, retired] = ["filter", "troubled", "shown", "retired"].map((id) => document.getElementById(id));

// A URL that is pasted from the address bar is percent-encoded.
function decoded(word) {
  try {
    return decodeURIComponent(word);
  } catch {
    return word;
  }
}

function update() {
  const words = filter.value.split(/\s+/).map((word) => decoded(word).toLowerCase());
  let count = 0;
  for (const [row, text] of rows) {
    row.hidden = (troubled.checked && row.matches(".ok, .retired")) || !words.every((word) => text.includes(word));
    count += !row.hidden;
  }
  if (retired) retired.hidden = !retired.querySelector("details:not([hidden])");
  shown.textContent = count < rows.length ? `${count} of ${rows.length} shown` : "";
}

// The filter is kept in the address, so that it survives Back and a reload, and can be bookmarked.
function remember() {
  update();
  const kept = new URLSearchParams(filter.value ? { filter: filter.value } : {});
  if (troubled.checked) kept.set("troubled", "1");
  history.replaceState(null, "", `#${kept}`);
}

function restore() {
  const kept = new URLSearchParams(location.hash.slice(1));
  filter.value = kept.get("filter") ?? "";
  troubled.checked = kept.has("troubled");
  update();
}

function copy({ target }) {
  if (!target.matches(".command button")) return;
  getSelection().selectAllChildren(target.previousElementSibling);
  // A page that is served over plain HTTP has no navigator.clipboard.
  if (document.execCommand("copy")) target.textContent = "Copied";
}

filter.addEventListener("input", remember);
troubled.addEventListener("input", remember);
addEventListener("hashchange", restore);
addEventListener("click", copy);
restore();
