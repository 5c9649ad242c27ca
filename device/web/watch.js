// Runs before the page's own scripts, in every frame. It reports what no request would show, and stops what would
// start another program.
(() => {
  const [clicks, mouse] = [new WeakSet(), new WeakSet()]; // the elements that listen for each
  window[Symbol.for("tapatlas")] = { clicks, mouse, elements: [] };
  const tell = (kind, what) => window.tapatlasTell?.(kind, what);

  const MOUSE = new Set(["mousedown", "mouseup", "pointerdown", "pointerup", "mouseenter", "mouseover"]);
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (this instanceof Element) (type === "click" || type === "tap" ? clicks : MOUSE.has(type) ? mouse : null)?.add(this);
    return listen.call(this ?? window, type, ...rest);
  };

  // The scheme of a URL that belongs to another program, such as `mailto:`.
  const programOf = (url) => {
    const scheme = /^\s*([a-z][\w+.-]*:)/i.exec(url ?? "")?.[1].toLowerCase();
    return /^(https?|about|blob|data|javascript):$/.test(scheme) ? undefined : scheme;
  };
  const stop = (event, place) => {
    if (!place || event.defaultPrevented) return;
    event.preventDefault();
    tell("left", place);
  };
  window.navigation?.addEventListener("navigate", (event) =>
    stop(event, typeof event.downloadRequest === "string" ? "download" : programOf(event.destination.url)),
  );
  // A link that opens in a new tab raises no `navigate` here.
  listen.call(window, "click", (event) => {
    const link = event.composedPath().find((node) => node.matches?.("a[href], area[href]"));
    if (link) stop(event, link.hasAttribute("download") ? "download" : programOf(link.href));
  });
  const open = window.open;
  window.open = (url, ...rest) => {
    if (programOf(url)) tell("left", programOf(url));
    return open.call(window, programOf(url) ? "" : url, ...rest);
  };

  // The list of a <select> is a window of the browser's. No tree shows it, and it would take the next tap.
  const holdShut = (event) => {
    const [target] = event.composedPath();
    if (target.localName !== "select" || target.multiple || target.size > 1) return;
    event.preventDefault();
    target.focus();
  };
  listen.call(window, "mousedown", holdShut, true);

  const LIVE = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]";
  new MutationObserver((changes) => {
    const regions = new Set();
    for (const { target, addedNodes } of changes) {
      regions.add((target.closest ? target : target.parentElement)?.closest(LIVE));
      for (const node of addedNodes) regions.add(node.matches?.(LIVE) ? node : node.querySelector?.(LIVE));
    }
    for (const region of regions) if (region?.textContent.trim()) tell("toast", region.textContent);
  }).observe(document, { childList: true, characterData: true, subtree: true });
})();
