// What is selected lives in the address, as #page/control, so that Back works and a link can be shared.

let selected;

function follow() {
  const [pageId, elementId] = location.hash.slice(1).split("/");
  const hadFocus = $("page").contains(document.activeElement);
  const page = pages.get(pageId);
  showPage(page, page?.elements.find(({ id }) => id === elementId));
  if (page !== selected) selectOnMap(page);
  selected = page;
  if (page && hadFocus && !$("page").contains(document.activeElement)) $("page").focus();
}

function go(pageId, elementId) {
  if (location.hash !== address(pageId, elementId)) history.pushState(null, "", address(pageId, elementId));
  follow();
}

function closePage() {
  const page = selected;
  if (!page) return;
  go();
  ($("map").hidden ? $("show-findings") : page.card).focus({ preventScroll: true });
}

function showView(name) {
  for (const view of ["map", "findings"]) {
    $(view).hidden = view !== name;
    $(`show-${view}`).ariaPressed = view === name;
  }
  if (name === "findings") drawFindings();
  else if (selected) reveal(selected);
}

const KEYS = {
  "/": () => {
    $("search").focus();
    $("search").select();
  },
  "+": () => camera.zoom(1.35),
  "=": () => camera.zoom(1.35),
  "-": () => camera.zoom(1 / 1.35),
  0: () => camera.fit(),
  Escape: closePage,
};

addEventListener("keydown", (event) => {
  if (event.target === $("search") || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", follow);
$("viewport").addEventListener("click", (event) => {
  if (event.detail > 1) return; // the first click of the two has moved the map
  go(pageOf(event)?.id);
  if (!event.detail) $("page").focus(); // opened by the keyboard
});
$("show-map").addEventListener("click", () => showView("map"));
$("show-findings").addEventListener("click", () => showView("findings"));

drawMap();
follow();
