// Switches between the map and the findings, opens and closes the panel, and moves the keyboard's focus with them.
// What is selected is kept in the address, as #page/control, so that Back works and a link can be shared.

const panelCovers = matchMedia("(max-width: 900px)"); // as in map.css
let selected;
let openingLink; // the link of the findings that opened the panel

function showAddress() {
  const [pageId, partId] = location.hash.slice(1).split("/");
  const [page, before] = [pages.get(pageId), selected];
  showPage(page, page && [...page.elements, ...page.texts].find(({ id }) => id === partId));
  if (page !== before) selectOnMap(page);
  selected = page;
  disableCovered();
  if (page && !$("page").contains(document.activeElement)) $("page").focus({ preventScroll: true });
  if (before && !page) ($("map").hidden ? (openingLink ?? $("findings")) : before.card).focus({ preventScroll: true });
}

/** In a narrow window the panel lies over the map and the findings, so Tab must not go there. */
function disableCovered() {
  $("map").inert = $("findings").inert = Boolean(selected) && panelCovers.matches;
}

function go(pageId, partId) {
  if (location.hash !== address(pageId, partId)) history.pushState(null, "", address(pageId, partId));
  showAddress();
}

function closePage() {
  if (selected) go();
}

function showView(name, { keepsPage = false } = {}) {
  for (const view of ["map", "findings"]) {
    $(view).hidden = view !== name;
    $(`show-${view}`).ariaPressed = view === name;
  }
  openingLink = null;
  if (panelCovers.matches && !keepsPage) closePage();
  if (name === "findings") {
    drawFindings();
    $("findings").focus();
  } else if (selected) reveal(selected);
}

function showFindings(group, item) {
  showView("findings");
  revealFinding(group, item);
}

const KEYS = {
  "/": () => {
    $("search").focus();
    $("search").select();
  },
  "+": () => panZoom.zoom(1.35),
  "=": () => panZoom.zoom(1.35),
  "-": () => panZoom.zoom(1 / 1.35),
  0: () => panZoom.fit(),
  Escape: closePage,
};

addEventListener("keydown", (event) => {
  const isOthers = event.target === $("search") || $("enlarged").open; // Esc closes the screenshot by itself
  if (isOthers || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", showAddress);
$("viewport").addEventListener("click", (event) => {
  if (event.detail > 1) return; // the first click of the two has moved the map
  go(pageOf(event)?.id);
});
$("findings").addEventListener("click", (event) => (openingLink = event.target.closest("a") ?? openingLink));
addEventListener("click", (event) => {
  const kind = event.target.closest("[data-group]")?.dataset.group;
  if (kind == null) return;
  event.preventDefault();
  showFindings(mapData.findings.find((group) => group.kind === kind));
});
panelCovers.addEventListener("change", disableCovered);
$("show-map").addEventListener("click", () => showView("map"));
$("show-findings").addEventListener("click", () => showView("findings"));

nameIcons();
drawMap();
showAddress();
restoreView();
