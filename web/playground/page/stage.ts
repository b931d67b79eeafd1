// The game's canvas and its worker, which is ended if it stops answering.
import type { Files, Line, Order, Report, Size, Status } from "../messages.js";
import { code, fonts, workerUrl } from "./assets.js";
import { element, toast } from "./dom.js";
import { Speaker } from "./speaker.js";

const PING_PERIOD = 500; // milliseconds
const MOST_UNANSWERED = 10; // counted and not timed, so that a machine that slept is not taken for a runaway
const ROOMY = { width: 900, height: 560 };
const LEAST_SCALE = 0.7;

const KEY_FIELDS = ["key", "code", "keyCode", "location", "repeat"] as const;
const MODIFIERS = ["ctrlKey", "shiftKey", "altKey", "metaKey"] as const;
const POINTER_FIELDS = ["button", "buttons", "deltaX", "deltaY", "deltaMode"] as const;

function pick(event: Event, names: readonly string[]): object {
  return Object.fromEntries([...names, ...MODIFIERS].map((name) => [name, Reflect.get(event, name)]));
}

/** Tab leaves the game, and shortcuts, reload, full screen and the developer's tools stay the browser's. */
function isForBrowser({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return key !== "Control" && (ctrlKey || metaKey || altKey || ["Tab", "F5", "F11", "F12"].includes(key));
}

export interface StageListener {
  status(status: Status, lines: Line[]): void;
  stopped(why: string): void;
}

export class Stage {
  readonly #frame: HTMLElement;
  readonly #listener: StageListener;
  #worker?: Worker;
  #canvas?: HTMLCanvasElement;
  #unanswered = 0;
  #starts = 0;
  running = false;
  readonly speaker = new Speaker(toast);

  /** `frame` takes the focus, since a canvas lasts only as long as its worker. */
  constructor(frame: HTMLElement, listener: StageListener) {
    this.#frame = frame;
    this.#listener = listener;
    new ResizeObserver(() => this.send({ kind: "resize", size: this.#size() })).observe(frame);
    setInterval(() => this.#ping(), PING_PERIOD);
    for (const type of ["keydown", "pointerup"]) frame.addEventListener(type, () => this.speaker.wake());
    this.#forwardKeys();
    this.#forwardPointer();
  }

  async start(originals: Files, currentEdits: () => Map<string, string>): Promise<void> {
    this.#stop();
    const start = ++this.#starts;
    this.running = true;
    this.speaker.use(originals);
    try {
      const compiled = await code;
      if (start !== this.#starts) return;
      this.#canvas?.remove();
      this.#canvas = element("canvas", "");
      this.#frame.prepend(this.#canvas);
      const canvas = this.#canvas.transferControlToOffscreen();
      const worker = new Worker(workerUrl);
      worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
      worker.onerror = ({ message }) => worker === this.#worker && this.#fail(message);
      const edits = currentEdits();
      const order: Order = { kind: "start", canvas, size: this.#size(), code: compiled, fonts, originals, edits };
      worker.postMessage(order, [canvas]);
      this.#worker = worker;
    } catch (error) {
      this.#fail(`This browser cannot run the game: ${error}`);
    }
  }

  send(order: Order): void {
    this.#worker?.postMessage(order);
  }

  focus(): void {
    this.#frame.focus({ preventScroll: true });
  }

  /** The games are laid out for a whole window, so in a small frame everything is drawn smaller. */
  #scale(): number {
    const { clientWidth, clientHeight } = this.#frame;
    return Math.max(Math.min(clientWidth / ROOMY.width, clientHeight / ROOMY.height, 1), LEAST_SCALE);
  }

  #size(): Size {
    const scale = this.#scale();
    const [width, height] = [this.#frame.clientWidth, this.#frame.clientHeight].map((side) =>
      Math.max(Math.round(side / scale), 64),
    );
    return { width, height, ratio: devicePixelRatio * scale };
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#unanswered = 0;
    this.running = false;
  }

  #fail(why: string): void {
    this.#stop();
    this.#listener.stopped(why);
  }

  #hear(report: Report): void {
    this.#unanswered = 0;
    if (report.kind === "status") this.#listener.status(report.status, report.lines);
    if (report.kind === "sound") void this.speaker.play(report.sound);
    if (report.kind === "crash") this.#fail(report.message);
  }

  #ping(): void {
    if (!this.#worker) return;
    if (this.#unanswered++ < MOST_UNANSWERED) this.send({ kind: "ping", isInSight: !document.hidden });
    else this.#fail("The scripts kept the game busy for five seconds without a frame.");
  }

  #forwardKeys(): void {
    for (const type of ["keydown", "keyup"] as const) {
      this.#frame.addEventListener(type, (event) => {
        if (type === "keydown" && isForBrowser(event)) return;
        event.preventDefault();
        this.send({ kind: "event", type, fields: pick(event, KEY_FIELDS) });
        // SDL takes text from a keypress, which the browser does not send after preventDefault().
        if (type === "keydown" && [...event.key].length === 1) {
          const fields = { ...pick(event, KEY_FIELDS), charCode: event.key.codePointAt(0) };
          this.send({ kind: "event", type: "keypress", fields });
        }
      });
    }
    for (const type of ["focus", "blur"]) {
      this.#frame.addEventListener(type, () => this.send({ kind: "event", type, fields: {} }));
    }
  }

  #forwardPointer(): void {
    const frame = this.#frame;
    const forward = (type: string, event: MouseEvent) => {
      const { left, top } = frame.getBoundingClientRect();
      const place = { clientX: (event.clientX - left) / this.#scale(), clientY: (event.clientY - top) / this.#scale() };
      this.send({ kind: "event", type, fields: { ...pick(event, POINTER_FIELDS), ...place } });
    };
    // A drag goes on outside the frame.
    frame.addEventListener("pointerdown", (event) => frame.setPointerCapture(event.pointerId));
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
    frame.addEventListener("mousemove", (event) => forward("mousemove", event));
    frame.addEventListener("mouseup", (event) => forward("mouseup", event));
    frame.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.focus();
      forward("mousemove", event);
      forward("mousedown", event);
    });
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      forward("wheel", event);
    });
  }
}
