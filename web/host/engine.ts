// One instance of the WebAssembly: calling it, and passing numbers, text and structs through its memory.
import { type Layout, layouts } from "./layouts.js";
import { type Point, SkulkError } from "./types.js";
import { readValue, writeValue } from "./values.js";

export type Argument = number | bigint;

/** What Emscripten makes. Each call of the headers is there too, with an underscore before its name. */
export interface Native {
  HEAPU8: Uint8Array<ArrayBuffer>;
  _malloc(size: number): number;
  _free(address: number): void;
  addFunction(callback: (...args: number[]) => number, signature: string): number;
  removeFunction(pointer: number): void;
}

export type Factory<Made> = (settings: object) => Promise<Made>;

/** Emscripten's own loader would fetch, and would leave a failure unreported. */
export function instantiate<Made>(factory: Factory<Made>, code: WebAssembly.Module, settings = {}): Promise<Made> {
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void) => {
      WebAssembly.instantiate(code, imports).then(ready).catch(reject);
      return {};
    };
    factory({ ...settings, instantiateWasm }).then(resolve, reject);
  });
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function refuse(message: string): never {
  throw new SkulkError("bad_argument", message);
}

/** WebAssembly would wrap or round whatever does not fit. */
export function whole(value: unknown, what: string, bits = 64): bigint {
  if (typeof value === "bigint" || Number.isInteger(value)) {
    const number = BigInt(value as Argument);
    if (BigInt.asUintN(bits, number) === number) return number;
  }
  return refuse(`${what} must be a whole number from 0 to 2^${bits} - 1, not ${String(value)}`);
}

export class Engine {
  #view = new DataView(new ArrayBuffer(0));
  #scratch: number[] = [];
  #thrown: unknown[] = [];

  constructor(readonly native: Native) {}

  /** Growing the memory replaces its buffer, so do not keep this over a call or an allocation. */
  get view(): DataView {
    const buffer = this.native.HEAPU8.buffer;
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  }

  /** Calls skulk_NAME. */
  call(name: string, ...args: Argument[]): number {
    const exported = this.native as unknown as Record<string, (...args: Argument[]) => number>;
    return exported[`_skulk_${name}`](...args);
  }

  /** Frees what `work` allocates, and throws the first thing that a callback threw meanwhile. */
  scoped<Result>(work: () => Result): Result {
    const [scratch, thrown] = [this.#scratch, this.#thrown];
    this.#scratch = [];
    this.#thrown = [];
    try {
      const result = work();
      if (this.#thrown.length) throw this.#thrown[0];
      return result;
    } catch (error) {
      throw this.#thrown.length ? this.#thrown[0] : error;
    } finally {
      for (const address of this.#scratch) this.native._free(address);
      [this.#scratch, this.#thrown] = [scratch, thrown];
    }
  }

  /** A C function pointer. An exception must not unwind C's frames, so it is kept for scoped() to throw. */
  callback(signature: string, body: (...args: number[]) => unknown): number {
    return this.native.addFunction((...args) => {
      try {
        return Number(this.scoped(() => body(...args)) === true);
      } catch (error) {
        if (!this.#thrown.length) this.#thrown.push(error);
        return 0;
      }
    }, signature);
  }

  /** Zeroed. Free it with `native._free`. */
  allocateLasting(size: number): number {
    const address = size < 2 ** 31 ? this.native._malloc(size || 1) : 0;
    if (!address) throw new SkulkError("out_of_memory", "out of memory");
    this.native.HEAPU8.fill(0, address, address + size);
    return address;
  }

  allocate(size: number): number {
    const address = this.allocateLasting(size);
    this.#scratch.push(address);
    return address;
  }

  /** A copy with a zero after it. */
  bytes(data: string | Uint8Array, lasting = false): [address: number, size: number] {
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    if (!(bytes instanceof Uint8Array)) refuse(`expected a string or a Uint8Array, not ${String(data)}`);
    const address = lasting ? this.allocateLasting(bytes.length + 1) : this.allocate(bytes.length + 1);
    this.native.HEAPU8.set(bytes, address);
    return [address, bytes.length];
  }

  text(text: string | null | undefined): number {
    if (text === undefined || text === null) return 0;
    if (typeof text !== "string") refuse(`expected a string, not ${String(text)}`);
    if (text.includes("\0")) refuse("a name or a path cannot hold a zero byte");
    return this.bytes(text)[0];
  }

  texts(texts: readonly string[]): [address: number, count: number] {
    if (!Array.isArray(texts)) refuse(`expected an array of strings, not ${String(texts)}`);
    const addresses = Uint32Array.from(texts, (text) => this.text(text));
    return [texts.length && this.bytes(new Uint8Array(addresses.buffer))[0], texts.length];
  }

  points(points: readonly Point[]): [address: number, count: number] {
    const numbers = Float64Array.from(points.flatMap(({ x, y }) => [x, y]));
    return [points.length && this.bytes(new Uint8Array(numbers.buffer))[0], points.length];
  }

  struct(layout: Layout, given: object = {}, address = this.allocate(layout.size)): number {
    const values: Record<string, unknown> = { ...given };
    for (const key of Object.keys(values)) {
      if (!layout.fields.some(({ name }) => name === key)) refuse(`there is no option '${key}'`);
    }
    values.size = layout.size;
    for (const { name, kind, offset } of layout.fields) {
      const value = values[name];
      const at = address + offset;
      if (value === undefined) continue;
      if (kind === "value") writeValue(this, at, value);
      else if (kind === "bool") this.view.setUint8(at, value ? 1 : 0);
      else if (kind === "f64") this.view.setFloat64(at, typeof value === "number" ? value : Number.NaN, true);
      else if (kind === "i64" || kind === "u64") this.view.setBigUint64(at, whole(value, name), true);
      else this.setPointer(at, kind === "text" ? this.text(value as string) : Number(whole(value, name, 32)));
    }
    return address;
  }

  structs(layout: Layout, items: readonly object[]): number {
    const first = this.allocate(layout.size * items.length + 1);
    for (const [index, item] of items.entries()) this.struct(layout, item, first + index * layout.size);
    return first;
  }

  setPointer(address: number, value: number): void {
    this.view.setUint32(address, value, true);
  }

  readPointer(address: number): number {
    return this.view.getUint32(address, true);
  }

  readId(address: number): number {
    return Number(this.view.getBigUint64(address, true));
  }

  readText(address: number): string {
    const heap = this.native.HEAPU8;
    return decoder.decode(heap.subarray(address, heap.indexOf(0, address)));
  }

  /** Null text is left out, and so is `size`. */
  read<Struct>(layout: Layout, address: number): Struct {
    const made: Record<string, unknown> = {};
    const view = this.view;
    for (const { name, kind, offset } of layout.fields) {
      const at = address + offset;
      if (name === "size") continue;
      if (kind === "f64") made[name] = view.getFloat64(at, true);
      else if (kind === "bool") made[name] = view.getUint8(at) !== 0;
      else if (kind === "i32") made[name] = view.getInt32(at, true);
      else if (kind === "i64" || kind === "u64") made[name] = Number(view.getBigInt64(at, true));
      else if (kind === "value") made[name] = readValue(this, at);
      else if (kind === "corners") made[name] = this.readAll(layouts.point, at, 4);
      else if (kind !== "text") made[name] = this.readPointer(at);
      else if (this.readPointer(at)) made[name] = this.readText(this.readPointer(at));
    }
    return made as Struct;
  }

  readAll<Struct>(layout: Layout, address: number, count: number): Struct[] {
    return Array.from({ length: count }, (_, index) => this.read<Struct>(layout, address + index * layout.size));
  }
}
