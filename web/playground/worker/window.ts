// SDL expects a page, and a worker has none. This is as much of one as it uses, fed with the real page's events.
import type { Size } from "../messages.js";

export class StandInWindow {
  readonly #canvas: OffscreenCanvas;
  readonly #document = new EventTarget();
  readonly #window = new EventTarget();

  constructor(canvas: OffscreenCanvas, size: Size) {
    this.#canvas = Object.assign(canvas, { style: {} });
    Object.assign(this.#document, { body: {}, querySelector: () => canvas });
    Object.assign(globalThis, { document: this.#document, window: this.#window });
    this.resize(size);
  }

  resize({ width, height, ratio }: Size): void {
    Object.assign(this.#canvas, { getBoundingClientRect: () => ({ left: 0, top: 0, width, height }) });
    Object.assign(globalThis, { screen: { width, height }, devicePixelRatio: ratio });
    this.#window.dispatchEvent(new Event("resize"));
  }

  /** It goes everywhere that it would have bubbled to. */
  dispatch(type: string, fields: object): void {
    for (const target of [this.#canvas, this.#document, this.#window]) {
      target.dispatchEvent(Object.assign(new Event(type), fields));
    }
  }
}
