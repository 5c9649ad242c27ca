// What is missing or wrong. A group's rows are made when it is first opened, as there can be thousands.

const OPEN_UP_TO = 15;

function crashEntry(item) {
  const page = pages.get(item.page);
  const last = item.element && [item.gesture === "hold" ? "Long-press " : "Tap ", h("b", {}, h("a", { href: address(item.page, item.element) }, item.label))];
  return h(
    "div.crash",
    {},
    h("p.toned.bad", {}, item.detail),
    page ? steps(page, last) : h("p", {}, "It crashed while it was starting."),
    item.stack && h("div.copyable", {}, h("pre", { tabindex: 0 }, item.stack), h("button", { "aria-label": "Copy the stack" }, "Copy")),
  );
}

function findingRow(item) {
  const page = pages.get(item.page);
  return h(
    "tr",
    {},
    h("td", {}, page && h("a", { href: address(page.id) }, page.name)),
    h("td", {}, page && item.element ? h("a", { href: address(page.id, item.element) }, item.label) : item.label),
    h("td.faint", {}, item.detail),
  );
}

function findingGroup(group) {
  const summary = h("summary", {}, h("h2", {}, group.title), h(`span.badge.${group.tone}`, {}, `${group.items.length}`));
  const details = h("details.card", { "data-kind": group.kind }, summary);
  const fill = () => {
    if (details.childElementCount > 1) return;
    const head = h("tr", {}, ["Page", "What", "Why"].map((title) => h("th", {}, title)));
    const rows = group.kind === "crash" ? group.items.map(crashEntry) : h("table", {}, head, group.items.map(findingRow));
    details.append(h("div.rows", {}, group.advice && h("p.faint", {}, group.advice), rows));
  };
  details.addEventListener("toggle", fill);
  details.open = group.kind === "crash" || group.items.length <= OPEN_UP_TO;
  if (details.open) fill();
  return details;
}

function drawFindings() {
  if ($("findings").childElementCount) return;
  const nothing = !atlas.findings.length && h("p.empty", {}, "Nothing was skipped, and nothing was found wrong.");
  $("findings").append(h("div.column", {}, nothing, atlas.findings.map(findingGroup)));
}
