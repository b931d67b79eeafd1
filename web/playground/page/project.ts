// An example with edits, which the browser's storage keeps. A shared link has a place of its own there.
import { strToU8, zipSync } from "fflate";
import type { Example } from "./assets.js";
import { toast } from "./dom.js";
import { isScriptOf, type Shared } from "./links.js";

/** 64-bit FNV-1a. */
function digest(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of strToU8(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

/** A browser may refuse storage, or have none left. */
function withStorage(work: (storage: Storage) => void): boolean {
  try {
    work(localStorage);
    return true;
  } catch {
    return false;
  }
}

export class Project {
  readonly example: Example;
  /** The scripts as they were given: the example's, and over them a link's. */
  readonly #given = new Map<string, string>();
  readonly #edits = new Map<string, string>();
  readonly #prefix: string;

  constructor(example: Example, shared?: Shared, link?: string) {
    this.example = example;
    for (const [path, text] of [...example.files, ...(shared?.edits ?? [])]) {
      if (typeof text === "string") this.#given.set(path, text);
    }
    // A key for each file, so that two tabs overwrite each other only where they edit the same one.
    this.#prefix = link ? `skulk/link/${digest(link)}/` : `skulk/own/${example.name}/`;
    withStorage((storage) => {
      for (const key of Object.keys(storage)) {
        const path = this.pathOfKey(key);
        if (path) this.#edits.set(path, storage.getItem(key) ?? "");
      }
    });
  }

  pathOfKey(key: string): string | undefined {
    const path = key.slice(this.#prefix.length);
    return key.startsWith(this.#prefix) && isScriptOf(this.example, path) ? path : undefined;
  }

  paths(): string[] {
    return [...new Set([...this.#given.keys(), ...this.#edits.keys()])].sort();
  }

  text(path: string): string | undefined {
    return this.#edits.get(path) ?? this.#given.get(path);
  }

  edited(): string[] {
    return [...this.#edits.keys()].sort();
  }

  /** All that differs from the example. */
  changes(): Map<string, string> {
    const scripts = [...new Map([...this.#given, ...this.#edits])];
    return new Map(scripts.filter(([path, text]) => text !== this.example.files.get(path)));
  }

  /** Takes an edit that is in storage already. With no text, the file is as it was given, or gone if it was not. */
  adopt(path: string, text?: string): void {
    if (text === undefined || text === this.#given.get(path)) this.#edits.delete(path);
    else this.#edits.set(path, text);
  }

  set(path: string, text?: string): void {
    this.adopt(path, text);
    const edit = this.#edits.get(path);
    const key = this.#prefix + path;
    if (!withStorage((storage) => (edit === undefined ? storage.removeItem(key) : storage.setItem(key, edit)))) {
      toast("This browser will not keep your edits. Share or download them before you leave.");
    }
  }

  /** A folder that `skulk play` runs. */
  zip(): Uint8Array {
    const files = [...new Map([...this.example.files, ...this.changes()])].map(([path, data]) => [
      `${this.example.name}/${path}`,
      typeof data === "string" ? strToU8(data) : data,
    ]);
    return zipSync(Object.fromEntries(files));
  }
}
