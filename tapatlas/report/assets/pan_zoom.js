// Pans and zooms the map's canvas inside its viewport, by mouse, wheel and touch.

class PanZoom {
  x = 0;
  y = 0;
  scale = 1;
  #pointers = new Map();
  #travelled = 0;
  #lastWidth = 0;
  /** The point of the canvas that was last in the middle, and the scale. It holds while the map is hidden. */
  centre = { x: 0, y: 0, scale: 1 };

  /** `canvas` is {width, height}; `onMove` is called with the part of it that is on show. */
  constructor(viewport, canvas, onMove) {
    Object.assign(this, { viewport, canvas, onMove });
    viewport.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    viewport.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.#pointers.set(event.pointerId, this.#point(event));
      this.#travelled = 0;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (e) => this.#pointers.delete(e.pointerId));
    // The end of a drag is not a click.
    viewport.addEventListener("click", (event) => event.detail && this.#travelled > 5 && event.stopPropagation(), true);
    new ResizeObserver(() => this.pan(0, 0)).observe(viewport);
  }

  get width() {
    return this.viewport.clientWidth;
  }

  get height() {
    return this.viewport.clientHeight;
  }

  get scaleToFit() {
    return Math.min(1, (this.width - 48) / this.canvas.width, (this.height - 24) / this.canvas.height);
  }

  fit() {
    this.centreOn(this.canvas.width / 2, this.canvas.height / 2, this.scaleToFit);
  }

  /** Puts a point of the canvas in the middle. */
  centreOn(x, y, scale = this.scale) {
    this.#lastWidth = this.width;
    Object.assign(this, { scale, x: this.width / 2 - x * scale, y: this.height / 2 - y * scale });
    this.pan(0, 0);
  }

  shows(box) {
    const [left, top] = [this.x + box.x * this.scale, this.y + box.y * this.scale];
    return left >= 0 && top >= 0 && left + box.width * this.scale <= this.width && top + box.height * this.scale <= this.height;
  }

  pan(across, down) {
    if (!this.width) return;
    // What is in the middle stays there when the panel opens or the window is resized.
    across += (this.width - this.#lastWidth) / 2;
    this.#lastWidth = this.width;
    // The map cannot be lost off the edge.
    const within = (value, view, size) => Math.min(view * 0.8, Math.max(view * 0.2 - size * this.scale, value));
    this.x = within(this.x + across, this.width, this.canvas.width);
    this.y = within(this.y + down, this.height, this.canvas.height);
    const { x, y, scale } = this;
    this.centre = { x: (this.width / 2 - x) / scale, y: (this.height / 2 - y) / scale, scale };
    this.onMove({ x: -x / scale, y: -y / scale, width: this.width / scale, height: this.height / scale });
  }

  zoom(factor, at = { x: this.width / 2, y: this.height / 2 }) {
    const scale = Math.min(3, Math.max(this.scaleToFit * 0.8, this.scale * factor));
    const change = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - at.x) * change, (this.y - at.y) * change);
  }

  #point(event) {
    const box = this.viewport.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #wheel(event) {
    event.preventDefault();
    if (!event.ctrlKey && Math.abs(event.deltaX) > Math.abs(event.deltaY)) return this.pan(-event.deltaX, 0);
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    this.zoom(Math.exp(-Math.max(-200, Math.min(200, pixels)) / 500), this.#point(event));
  }

  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#point(event);
    const other = [...this.#pointers.values()].find((point) => point !== from);
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    this.#pointers.set(event.pointerId, to);
    this.#travelled += apart(from, to);
    if (other) this.zoom(apart(to, other) / (apart(from, other) || 1), other);
    else this.pan(to.x - from.x, to.y - from.y);
  }
}
