const rows = [...document.querySelectorAll("main > details")].map((row) => [row, row.textContent.toLowerCase()]);
const [filter, troubled, shown] = ["filter", "troubled", "shown"].map((id) => document.getElementById(id));

function update() {
  const words = filter.value.toLowerCase().split(/\s+/);
  let count = 0;
  for (const [row, text] of rows) {
    row.hidden = (troubled.checked && row.className === "ok") || !words.every((word) => text.includes(word));
    count += !row.hidden;
  }
  shown.textContent = count < rows.length ? `${count} of ${rows.length} shown` : "";
}

filter.addEventListener("input", update);
troubled.addEventListener("input", update);
update();
