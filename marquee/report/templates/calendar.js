// The calendar's filter, order and download.
const filmRows = () => all(".films tbody tr");
const chosenRows = () => filmRows().filter((row) => !row.closest("[hidden]"));
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/[\p{M}'‘’`]/gu, "").replaceAll("&", " and ").toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function markWeekends() {
  const byDate = document.querySelector('[aria-sort] [data-sort="date"]') !== null;
  chosenRows().forEach((row, at, rows) => {
    row.classList.toggle("new-weekend", byDate && row.dataset.weekend !== rows[at - 1]?.dataset.weekend);
  });
}

// A search looks among the smaller releases too, for every word in any order.
function filterFilms() {
  const typed = byId("search").value.trim();
  const folds = typed === "" && !byId("unfold").checked;
  const wanted = wordsOf(typed);
  for (const row of filmRows()) {
    const names = wordsOf(row.dataset.names).join("");
    const matches = wanted.length ? wanted.every((word) => names.includes(word)) : row.dataset.names.includes(typed);
    row.hidden = !matches || (folds && row.matches(".small"));
  }
  for (const market of all(".market")) {
    const none = !market.querySelector("tbody tr:not([hidden])");
    const small = all(".small", market).length;
    market.querySelector(".leaders").hidden = typed !== "";
    market.querySelector("table").hidden = none;
    market.querySelector(".no-match").hidden = !none;
    const textContent = `Show ${counted(small, "smaller release")}.`;
    Object.assign(market.querySelector(".unfold"), { hidden: !(folds && small), textContent });
  }
  markWeekends();
  sayWhatIsShown(typed, folds);
}

function sayWhatIsShown(typed, folds) {
  const markets = all(".market:not([hidden])");
  const listed = markets.flatMap((market) => all("tbody tr", market));
  const names = markets.map((market) => market.querySelector("h3").textContent).join(", ");
  const why = typed ? `, matching “${typed}”` : folds && chosenRows().length < listed.length ? ", without the smaller releases" : "";
  byId("shown").textContent = `${names}: ${chosenRows().length} of ${counted(listed.length, "film")}${why}`;
}

// Markets are sorted apart, as their units differ. Unknown values go last either way.
function sortFilms(button) {
  const key = button.dataset.sort;
  const was = button.parentElement.ariaSort;
  const ascending = was ? was === "descending" : ["title", "date"].includes(key);
  const sign = ascending ? 1 : -1;
  const compare = (a, b) =>
    key === "title"
      ? sign * a.cells[0].textContent.localeCompare(b.cells[0].textContent)
      : !a.dataset[key] - !b.dataset[key] || sign * (a.dataset[key] - b.dataset[key]);
  for (const body of all(".films tbody")) {
    body.append(...[...body.rows].sort((a, b) => compare(a, b) || a.dataset.row - b.dataset.row));
  }
  for (const each of all("[data-sort]")) {
    each.parentElement.ariaSort = each.dataset.sort !== key ? null : ascending ? "ascending" : "descending";
  }
  markWeekends();
}

function download(button) {
  const [header, ...films] = JSON.parse(byId("exported").textContent);
  const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const lines = [header, ...chosenRows().map((row) => films[row.dataset.row])];
  const text = lines.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join("");
  // Excel reads UTF-8 only after a byte-order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: button.dataset.name }).click();
}
