// Search over every page's name, controls and texts, and the findings. Chinese is also found by pinyin or initials.

const MOST_RESULTS = 60;
const FITS = ["whole", "start", "inside", "scattered"]; // best first
let entries;
let active = -1;

/** Returns a text as it is compared, with no case and no accents. */
function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** An entry is found by its `names`, which the app shows, and less readily by its `details`, such as ids. */
function searchEntry(kind, names, details, place) {
  const key = (text, isName) => {
    const folded = fold(text);
    return { text, isName, folded, spellings: spellingsOf(folded) };
  };
  const keys = [
    ...names.filter(Boolean).map((text) => key(text, true)),
    ...details.filter(Boolean).map((text) => key(text, false)),
  ];
  return { kind, keys, ...place };
}

function searchEntries() {
  const ofPages = mapData.pages.map((page) => {
    const ids = [page.id, page.activity, ...page.duplicates.map(({ id }) => id)];
    return searchEntry("page", [page.name, ...page.otherNames], ids, { page });
  });
  const ofControls = mapData.pages.flatMap((page) =>
    page.elements.map(({ name, words, id, resourceId }) =>
      searchEntry("control", [name, ...words], [id, resourceId], { page, part: id }),
    ),
  );
  const ofTexts = mapData.pages.flatMap((page) =>
    page.texts.map(({ text, id }) => searchEntry("text", [text], [], { page, part: id })),
  );
  const ofFindings = mapData.findings.flatMap(({ title, items }) =>
    items.map((finding) => {
      const details = [finding.detail, title, finding.remedy, ...finding.stack.split("\n")];
      return searchEntry("finding", [finding.label], details, { page: pages.get(finding.page), finding });
    }),
  );
  return [...ofPages, ...ofControls, ...ofTexts, ...ofFindings];
}

function literalFit(wanted, folded) {
  if (folded === wanted) return "whole";
  if (folded.startsWith(wanted)) return "start";
  return folded.includes(wanted) ? "inside" : null;
}

/** Returns how the query fits one key, or null. A `loose` fit may well be by chance. */
function matchOf(query, { folded, spellings, isName }) {
  const inFull = spellings && pinyinFit(query.pinyin, spellings.inFull);
  const fit = FITS.find((each) => each === inFull || each === literalFit(query.phrase, folded));
  if (fit) return { fit, loose: !isName, spelled: Boolean(inFull) };
  const byInitials = spellings && pinyinFit(query.pinyin, spellings.initials);
  if (byInitials) return { fit: byInitials, loose: !isName || byInitials !== "whole" };
  const has = (word) => folded.includes(word.folded) || (spellings && pinyinFit(word.pinyin, spellings.inFull));
  return query.words.length > 1 && query.words.every(has) ? { fit: "scattered", loose: true } : null;
}

/** Sure fits come before loose ones, and among either, pages come first. The rest keep the order of the entries. */
function byRank(a, b) {
  const isPage = (match) => match.entry.kind === "page";
  return a.loose - b.loose || isPage(b) - isPage(a) || FITS.indexOf(a.fit) - FITS.indexOf(b.fit);
}

/** Returns the best match of each entry that fits what was typed, best first. */
function matches(typed) {
  const words = typed.split(/\s+/).map((word) => ({ folded: fold(word), pinyin: asPinyin(word) }));
  const query = { phrase: fold(typed), pinyin: asPinyin(typed), words };
  const found = [];
  for (const entry of (entries ??= searchEntries())) {
    const own = [];
    for (const key of entry.keys) {
      const match = matchOf(query, key);
      if (match) own.push({ ...match, entry, text: key.text });
    }
    if (own.length) found.push(own.sort(byRank)[0]);
  }
  // In pinyin, spaces only part the syllables: `she zhi` is `shezhi`, not the two words `she` and `zhi`.
  const isPinyin = found.some((match) => match.spelled);
  return found.filter((match) => !isPinyin || match.fit !== "scattered").sort(byRank);
}

function resultRow({ entry, text }, number) {
  const { kind, page, finding } = entry;
  const choose = () => {
    showResults(false);
    if (finding) showFindings(finding.group, finding);
    else go(page.id, entry.part);
  };
  let [label, where, tone] = [text, page?.name, "plain"];
  if (finding) {
    [where, tone] = [finding.group.title, finding.group.tone];
    if (text === finding.group.title) label = entry.keys[0].text;
  } else if (kind === "page") {
    tone = "accent";
    if (text === page.name) where = page.id;
  }
  return h(
    "div.result",
    { role: "option", id: `result-${number}`, onclick: choose },
    h(`span.badge.${tone}`, {}, kind),
    h("span.label", {}, label),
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
