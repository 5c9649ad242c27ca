// Search over every page's name, controls and texts, and the findings. Chinese is also found by pinyin or initials.

const MOST_RESULTS = 60;
const pinyin = new Map(Object.entries(mapData.pinyin));
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let entries;
let active = -1;

/** Each entry has the texts by which it is found, the most telling first. `part` is a control's or a text's id. */
function searchEntries() {
  const entry = (kind, texts, page, part, finding) => {
    const keys = texts.filter(Boolean);
    return { kind, page, part, finding, texts: keys, folded: keys.map(fold), spelled: keys.map((text) => pinyin.get(text) ?? "") };
  };
  const findingTexts = ({ label, detail, group, remedy, stack }) => [label, detail, group.title, remedy, ...stack.split("\n")];
  return [
    ...mapData.pages.map((page) => entry("page", [page.name, page.id, page.activity, ...page.duplicates.map(({ id }) => id)], page)),
    ...mapData.pages.flatMap((page) => page.elements.map((e) => entry("control", [e.name, ...e.words, e.id, e.resourceId], page, e.id))),
    ...mapData.pages.flatMap((page) => page.texts.map(({ text, id }) => entry("text", [text], page, id))),
    ...mapData.findings.flatMap(({ items }) => items.map((item) => entry("finding", findingTexts(item), pages.get(item.page), null, item))),
  ];
}

/** Returns the entries of which `rank` takes a text, best first. It gives a lower number for a better match, or -1. */
function ranked(rank) {
  const found = [];
  for (const entry of (entries ??= searchEntries())) {
    const ranks = entry.folded.map((folded, at) => rank(folded, entry.spelled[at]));
    const at = ranks.findIndex((value) => value >= 0);
    if (at >= 0) found.push({ entry, text: entry.texts[at], rank: ranks[at] + (at ? 4 : 0) });
  }
  return found.sort((a, b) => a.rank - b.rank);
}

function matches(typed) {
  const phrase = fold(typed);
  const words = phrase.split(/\s+/);
  const sounds = fold(typed.toLowerCase().replace(/[üǖǘǚǜ]/g, "v")).replace(/[\s'’_-]/g, "");
  const byPhrase = (folded, wanted) => (folded === wanted ? 0 : folded.startsWith(wanted) ? 1 : folded.includes(wanted) ? 2 : -1);
  const bySound = (spelled) => (!sounds ? -1 : spelled.split(" ").includes(sounds) ? 1 : spelled.includes(sounds) ? 3 : -1);
  const first = (...ranks) => ranks.find((rank) => rank >= 0) ?? -1;
  // In pinyin, spaces only part the syllables: `she zhi` is `shezhi`, not the two words `she` and `zhi`.
  if (ranked((_, spelled) => bySound(spelled)).length) {
    return ranked((folded, spelled) => first(byPhrase(folded, phrase), byPhrase(folded, words.join("")), bySound(spelled)));
  }
  const hasAll = (text) => words.every((word) => text.includes(word));
  return ranked((folded, spelled) => first(byPhrase(folded, phrase), hasAll(`${folded} ${spelled}`) ? 3 : -1));
}

function resultRow({ entry, text }, number) {
  const { kind, page, finding } = entry;
  const choose = () => {
    showResults(false);
    if (finding) showFindings(finding.group, finding);
    else go(page.id, entry.part);
  };
  const byTitle = finding && text === finding.group.title;
  const where = finding ? finding.group.title : kind === "page" && text === page.name ? page.id : page.name;
  return h(
    "div.result",
    { role: "option", id: `result-${number}`, onclick: choose },
    h(`span.badge.${finding?.group.tone ?? (kind === "page" ? "accent" : "plain")}`, {}, kind),
    h("span.label", {}, byTitle ? entry.texts[0] : text),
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
