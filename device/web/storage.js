// Runs before the page's own scripts, after watch.js. It reports what a tap's own handlers write to localStorage,
// such as the chosen panel. What comes from a server, such as a renewed token, is written later and is not reported.
(() => {
  const TAP = /^(click|contextmenu|change|(mouse|pointer)(down|up)|touch(start|end))$/;
  const { getItem, setItem, removeItem } = Storage.prototype;
  const read = (key) => getItem.call(localStorage, key);
  const reporting = (write) =>
    function (key, ...rest) {
      const byTap = window.event?.isTrusted && TAP.test(window.event.type) && this !== sessionStorage;
      const before = byTap && read(key);
      write.call(this, key, ...rest);
      if (byTap) window.tapatlasStored?.(origin, String(key), before, read(key));
    };
  Object.assign(Storage.prototype, { setItem: reporting(setItem), removeItem: reporting(removeItem) });

  // A value that the page has changed since is left, as it may hold more than the tap's part.
  window[Symbol.for("tapatlas")].undoStored = (writes) => {
    for (const [key, before, after] of writes.toReversed()) {
      if (read(key) === after) (before === null ? removeItem : setItem).call(localStorage, key, before);
    }
  };
})();
