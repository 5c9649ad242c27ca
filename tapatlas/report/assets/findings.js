// The list of what is missing or wrong. A group's rows are made when it is first opened, as there can be thousands.

const OPEN_UP_TO = 15;

function findingLabel(item) {
  const isControl = pages.has(item.page) && item.element;
  return h("b", {}, isControl ? h("a", { href: address(item.page, item.element) }, item.label) : item.label);
}

function crashEntry(item) {
  const page = pages.get(item.page);
  const cause = [scrollStep(item.page, item.element), `${VERBS[item.gesture]} `, findingLabel(item)];
  return h(
    "div.crash",
    {},
    h("p.toned.bad", {}, item.detail),
    page ? steps(page, item.element && cause) : h("p", {}, item.label ? cause : "It crashed while it was starting."),
    item.stack && copyable(item.stack, "stack"),
  );
}

function findingRow(item) {
  const page = pages.get(item.page);
  return h(
    "li",
    {},
    h("p", {}, findingLabel(item), page && [" on ", pageLink(page)]),
    (item.detail || item.remedy) && h("div", {}, h("p.faint", {}, item.detail), item.remedy && copyable(item.remedy, "option")),
  );
}

function fillGroup(group) {
  if (group.card.childElementCount > 1) return;
  const crashes = group.items.some((item) => item.stack) || group.kind === "crash";
  for (const item of group.items) item.row = crashes ? crashEntry(item) : findingRow(item);
  const paste = group.items.some((item) => item.remedy) && " A row's option can be pasted into the crawl command.";
  group.card.append(h("div.rows", {}, h("p.faint", {}, group.advice, paste), h(crashes ? "div" : "ul", {}, group.items.map((item) => item.row))));
}

function drawFindings() {
  if ($("groups").childElementCount > 1) return;
  for (const group of mapData.findings) {
    const summary = h("summary", {}, h("h2", {}, group.title), h(`span.badge.${group.tone}`, {}, `${group.items.length}`));
    group.card = h("details.card", { "data-kind": group.kind, ontoggle: () => fillGroup(group) }, summary);
    group.card.open = group.kind.startsWith("crash") || group.items.length <= OPEN_UP_TO;
    if (group.card.open) fillGroup(group);
    $("groups").append(group.card);
  }
  if (!mapData.findings.length) $("groups").append(h("p.empty", {}, "Nothing was skipped, and nothing was found wrong."));
}

/** Scrolls the findings to a group, or to one of its items, which is then marked. With no group, to their top. */
function revealFinding(group, item) {
  $("findings").querySelector(".found")?.classList.remove("found");
  if (!group) return $("findings").scrollTo(0, 0);
  group.card.open = true;
  fillGroup(group);
  item?.row.classList.add("found");
  (item?.row ?? group.card).scrollIntoView({ block: item ? "center" : "start" });
  if (item) item.row.tabIndex = -1;
  (item?.row ?? group.card.firstChild).focus({ preventScroll: true });
}
