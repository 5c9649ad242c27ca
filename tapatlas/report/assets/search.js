// Search over every page's name, controls and texts, and the findings. Chinese is also found by pinyin or initials.

const MOST_RESULTS = 60;
const pinyin = new Map(Object.entries(atlas.pinyin));
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let entries;
let active = -1;

function searchable() {
  const entry = (kind, texts, page, element) => {
    const keys = texts.filter(Boolean);
    return { kind, page, element, texts: keys, folded: keys.map(fold), spelled: keys.map((text) => pinyin.get(text) ?? "") };
  };
  return [
    ...atlas.pages.map((page) => entry("page", [page.name, page.id, page.activity, ...page.duplicates.map(({ id }) => id)], page)),
    ...atlas.pages.flatMap((page) => page.elements.map((e) => entry("control", [e.name, ...e.words, e.id, e.resourceId], page, e.id))),
    ...atlas.pages.flatMap((page) => page.texts.map((text) => entry("text", [text], page))),
    ...atlas.findings.flatMap(({ items }) =>
      items.map((item) => entry("finding", [item.detail, !item.element && item.label, ...item.stack.split("\n")], pages.get(item.page), item.element)),
    ),
  ];
}

/** Lower is better, and -1 is no match. */
function rank(folded, spelled, { words, phrase, sounds }) {
  if (folded === phrase) return 0;
  if (folded.startsWith(phrase)) return 1;
  if (words.every((word) => folded.includes(word))) return 2;
  if (!spelled || !sounds) return -1;
  return spelled.split(" ").includes(sounds) ? 1 : spelled.includes(sounds) ? 3 : -1;
}

function matches(typed) {
  const phrase = fold(typed);
  const sounds = fold(typed.toLowerCase().replace(/[üǖǘǚǜ]/g, "v")).replace(/[\s']/g, "");
  const query = { phrase, words: phrase.split(/\s+/), sounds };
  const found = [];
  for (const entry of (entries ??= searchable())) {
    const ranks = entry.folded.map((folded, at) => rank(folded, entry.spelled[at], query));
    const at = ranks.findIndex((value) => value >= 0);
    if (at >= 0) found.push({ entry, text: entry.texts[at], rank: ranks[at] + (at ? 4 : 0) });
  }
  return found.sort((a, b) => a.rank - b.rank);
}

function resultRow({ entry, text }, number) {
  const choose = () => {
    showResults(false);
    if (entry.page) go(entry.page.id, entry.element);
    else showView("findings");
    (entry.page ? $("page") : $("show-findings")).focus();
  };
  const where = entry.kind === "page" && text === entry.page.name ? entry.page.id : entry.page?.name;
  return h(
    "div.result",
    { role: "option", id: `result-${number}`, onclick: choose },
    h(entry.kind === "page" ? "span.badge.accent" : "span.badge", {}, entry.kind),
    h("span.label", {}, text),
    h("span.leads", {}, where),
  );
}

function showResults(shown) {
  $("results").hidden = !shown;
  $("search").ariaExpanded = shown;
}

function activate(number) {
  const rows = [...$("results").querySelectorAll(".result")];
  active = rows.length ? (number + rows.length) % rows.length : -1;
  rows.forEach((row, at) => (row.ariaSelected = at === active));
  $("search").setAttribute("aria-activedescendant", rows[active]?.id ?? "");
  rows[active]?.scrollIntoView({ block: "nearest" });
}

function search() {
  const typed = $("search").value.trim();
  const found = typed ? matches(typed) : [];
  const more = found.length - MOST_RESULTS;
  $("results").replaceChildren(...found.slice(0, MOST_RESULTS).map(resultRow));
  if (more > 0 || !found.length) $("results").append(h("p.faint", {}, more > 0 ? `and ${more} more` : "Nothing matches."));
  $("said").textContent = typed && `${found.length} found`;
  showResults(Boolean(typed));
  activate(0);
}

$("search").addEventListener("input", search);
$("search").addEventListener("focus", search);
$("search").addEventListener("blur", () => showResults(false));
$("results").addEventListener("mousedown", (event) => event.preventDefault());
$("search").addEventListener("keydown", (event) => {
  if (event.isComposing) return; // these keys belong to the input method meanwhile
  if (event.key === "ArrowDown" || event.key === "ArrowUp") activate(active + (event.key === "ArrowDown" ? 1 : -1));
  else if (event.key === "Enter") $(`result-${active}`)?.click();
  else if (event.key === "Escape") $("search").blur();
  else return;
  event.preventDefault();
});
