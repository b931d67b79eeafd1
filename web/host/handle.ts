// A world's life: making it, calling it, and the callbacks that last as long as it does.
import { type Argument, type Engine, refuse } from "./engine.js";
import { layouts } from "./layouts.js";
import { type Callbacks, LOG_LEVELS, type ReplayOptions, SkulkError, STATUSES, type WorldOptions } from "./types.js";

/** Text is passed as a C string. */
export type Passed = Argument | string | undefined;

export class Handle {
  #address = 0;
  #functions = new Map<string, number>();
  #file = 0;
  #depth = 0;
  #complaint = "";

  constructor(readonly engine: Engine) {}

  get address(): number {
    return this.#address || refuse("the world has been destroyed");
  }

  /** `work` may allocate, and its arguments last until it returns. */
  scoped<Result>(work: (engine: Engine) => Result): Result {
    this.#depth++;
    try {
      return this.engine.scoped(() => work(this.engine));
    } finally {
      this.#depth--;
    }
  }

  /** For a call whose result is not a status. */
  ask(name: string, ...args: Passed[]): number {
    return this.scoped((engine) => {
      const passed = args.map((arg) => (typeof arg === "string" ? engine.text(arg) : (arg ?? 0)));
      return engine.call(name, this.address, ...passed);
    });
  }

  run(name: string, ...args: Passed[]): void {
    const status = this.ask(name, ...args);
    if (status) throw new SkulkError(STATUSES[status], this.engine.readText(this.ask("error")));
  }

  /** Keeps a function pointer until the world is destroyed, or another is kept under the same key. */
  keep(key: string, pointer: number): number {
    const old = this.#functions.get(key);
    if (old) this.engine.native.removeFunction(old);
    this.#functions.set(key, pointer);
    return pointer;
  }

  create({ log, readFile, ...settings }: WorldOptions): this {
    return this.#open("create", () => this.#options({ log, readFile }, settings));
  }

  replay(recording: Uint8Array, { log, readFile, ...settings }: ReplayOptions): this {
    return this.#open("replay", () => {
      const [data, dataSize] = this.engine.bytes(recording);
      const world = this.#options({ log, readFile }, {});
      return this.engine.struct(layouts.replayOptions, { ...settings, data, dataSize, world });
    });
  }

  destroy(): void {
    if (this.#depth) throw new SkulkError("busy", "a world cannot be destroyed from its own callback");
    try {
      this.scoped((engine) => engine.call("destroy", this.#address));
    } finally {
      for (const pointer of this.#functions.values()) this.engine.native.removeFunction(pointer);
      this.#functions.clear();
      this.engine.native._free(this.#file);
      this.#address = this.#file = 0;
    }
  }

  #open(call: string, makeOptions: () => number): this {
    try {
      this.scoped((engine) => {
        const made = engine.allocate(4);
        const status = engine.call(call, makeOptions(), made);
        this.#address = engine.readPointer(made);
        if (status) throw new SkulkError(STATUSES[status], this.#complaint || STATUSES[status]);
      });
    } catch (error) {
      this.destroy();
      throw error;
    }
    return this;
  }

  #options({ log, readFile }: Callbacks, settings: object): number {
    const engine = this.engine;
    const hear = (_user: number, level: number, message: number) => {
      if (!this.#address) this.#complaint = engine.readText(message);
      log?.(LOG_LEVELS[level], engine.readText(message));
    };
    const supply = (_user: number, path: number, data: number, size: number) => {
      const contents = readFile?.(engine.readText(path));
      if (contents === undefined || contents === null) return false;
      const [address, length] = engine.bytes(contents, true);
      engine.native._free(this.#file);
      this.#file = address;
      engine.setPointer(data, address);
      engine.setPointer(size, length);
      return true;
    };
    return engine.struct(layouts.options, {
      ...settings,
      log: this.keep("log", engine.callback("viii", hear)),
      readFile: readFile && this.keep("readFile", engine.callback("iiiii", supply)),
    });
  }
}
