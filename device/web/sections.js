// Runs before the page's own scripts, after watch.js. Some apps note in the fragment which section is open, as
// `#/books/list`. That looks like a route, but the page is still the one that the section was opened on.
(() => {
  const pageOf = new Map(); // the address of an open section, and that of its page
  let clicked; // how things stood at the last click

  const glance = () => ({
    address: location.href,
    open: document.querySelectorAll("[aria-expanded=true], details[open]").length,
    lines: document.body?.innerText.split("\n") ?? [],
  });

  // A menu can unfold as it leads to another page, but then the old page's text goes.
  const openedSection = (before, now) => {
    const lines = new Set(now.lines);
    const sameDocument = before.address.split("#")[0] === now.address.split("#")[0];
    return sameDocument && now.open > before.open && before.lines.every((line) => lines.has(line));
  };

  const pageAddress = () => {
    const address = location.href;
    if (clicked && clicked.address !== address && openedSection(clicked, glance())) pageOf.set(address, clicked.page);
    return pageOf.get(address) ?? address;
  };

  window[Symbol.for("tapatlas")].pageAddress = pageAddress;
  addEventListener("click", () => (clicked = { page: pageAddress(), ...glance() }), true);
})();
