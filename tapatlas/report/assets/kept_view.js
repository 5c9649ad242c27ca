// Keeps what is on show through a reload: the map or the findings, the place in either, and the theme.
// The selected page needs no keeping, as it is in the address.

const VIEW_KEY = `tapatlas view of ${location.pathname}`;

/** Returns the tab's storage, or null where the browser's settings forbid it. */
function tabStorage() {
  try {
    return sessionStorage;
  } catch (error) {
    if (error.name === "SecurityError") return null;
    throw error;
  }
}

function keepView() {
  const drawn = mapData.findings.filter((group) => group.card);
  const view = {
    name: $("map").hidden ? "findings" : "map",
    theme: document.documentElement.dataset.theme,
    centre: panZoom.centre,
    open: Object.fromEntries(drawn.map((group) => [group.kind, group.card.open])),
    scrolled: $("findings").scrollTop,
  };
  tabStorage()?.setItem(VIEW_KEY, JSON.stringify(view));
}

function restoreView() {
  const [{ type }] = performance.getEntriesByType("navigation");
  const view = type !== "navigate" && JSON.parse(tabStorage()?.getItem(VIEW_KEY) ?? null);
  if (!view) return;
  if (view.theme) document.documentElement.dataset.theme = view.theme;
  panZoom.centreOn(view.centre.x, view.centre.y, view.centre.scale);
  if (view.name !== "findings") return;
  showView("findings", { keepsPage: true });
  for (const group of mapData.findings) {
    group.card.open = view.open[group.kind] ?? group.card.open;
    if (group.card.open) fillGroup(group);
  }
  $("findings").scrollTop = view.scrolled;
}

addEventListener("pagehide", keepView);
