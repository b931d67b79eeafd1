// skulk.mjs: Skulk for JavaScript hosts, in a browser, a worker or Node.
import createNative from "skulk_core";
import { Engine, instantiate } from "./engine.js";
import { Handle } from "./handle.js";
import type { Callbacks, ReplayOptions, WorldOptions } from "./types.js";
import { World } from "./world.js";

export type * from "./types.js";
export { ActorValue, SkulkError } from "./types.js";
export type { Snapshot, World } from "./world.js";

export interface Skulk {
  readonly version: string;
  createWorld(options?: WorldOptions): World;
  /** A seekable world at the start of a recording. */
  replay(recording: Uint8Array, options?: ReplayOptions): World;
}

type Disk = typeof import("node:fs");

/** The name is computed so that a bundler for browsers leaves it alone. */
async function findDisk(): Promise<Disk | undefined> {
  const name = ["node", "fs"].join(":");
  return globalThis.process?.versions?.node ? import(/* @vite-ignore */ /* webpackIgnore: true */ name) : undefined;
}

function readerOf(disk: Disk | undefined): Callbacks["readFile"] {
  return (path) => {
    try {
      return disk?.statSync(path).isFile() ? disk.readFileSync(path) : undefined;
    } catch {
      return undefined;
    }
  };
}

async function fetchCode(disk: Disk | undefined): Promise<BufferSource> {
  const url = new URL("skulk-core.wasm", import.meta.url);
  if (disk && url.protocol === "file:") return disk.readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** Starts the engine. `code` is the bytes of skulk-core.wasm, for where that file is not beside this one. */
export async function load(code?: ArrayBuffer | Uint8Array): Promise<Skulk> {
  const disk = await findDisk();
  const compiled = await WebAssembly.compile((code as BufferSource) ?? (await fetchCode(disk)));
  const engine = new Engine(await instantiate(createNative, compiled));
  const withFiles = <Options extends Callbacks>(options: Options) => ({
    ...options,
    readFile: options.readFile ?? readerOf(disk),
  });
  return {
    version: engine.readText(engine.call("version")),
    createWorld: (options = {}) => new World(new Handle(engine).create(withFiles(options))),
    replay: (recording, options = {}) => new World(new Handle(engine).replay(recording, withFiles(options))),
  };
}
