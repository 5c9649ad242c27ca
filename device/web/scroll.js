// Moves the content under a swipe by the swipe's length, at once and with no momentum. Runs after meaning.js.
// Returns false where nothing under it scrolls that way, and the swipe is the page's own business.

function scroll([x, y], [toX, toY], doc = document) {
  forgetInput(); // what comes into view now was not opened
  state.noteScroll?.();
  const axis = Math.abs(toY - y) >= Math.abs(toX - x) ? "down" : "sideways";
  const by = axis === "down" ? { top: y - toY } : { left: x - toX };
  // A small box that happens to lie under the finger must not take a swipe that is meant for the page.
  const spans = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return element === doc.documentElement || (left <= toX && toX <= right && top <= toY && toY <= bottom);
  };
  const found = [];
  // The finger may come down on a fixed bar, so what lies under the middle of the stroke counts too.
  for (const hit of [elementAt(doc, x, y), elementAt(doc, (x + toX) / 2, (y + toY) / 2)]) {
    if (hit?.contentDocument?.documentElement && spans(hit)) {
      const [left, top] = frameCorner(hit);
      if (scroll([x - left, y - top], [toX - left, toY - top], hit.contentDocument)) return true;
    }
    for (let element = hit; element; element = parentOf(element)) {
      const axes = scrollAxes(element);
      if (axes[axis]) found.push({ box: axes.box, spans: spans(element) });
    }
  }
  const chosen = found.find((one) => one.spans) ?? found[0];
  chosen?.box.scrollBy({ ...by, behavior: "instant" });
  return Boolean(chosen);
}
