// What bundle.mjs has put into the page as base64, so that it is one file and asks for nothing.
import { inflateSync, strFromU8, unzipSync } from "fflate";
import type { Files } from "../messages.js";
import { byId } from "./dom.js";

export interface Example {
  name: string;
  title: string;
  open: string;
  files: Files;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

const embedded = (id: string) => fromBase64(byId(id).textContent ?? "");

function filesUnder(zip: Record<string, Uint8Array>, folder: string): Files {
  const files: Files = new Map();
  for (const [path, bytes] of Object.entries(zip)) {
    if (path.startsWith(folder)) files.set(path.slice(folder.length), path.endsWith(".lua") ? strFromU8(bytes) : bytes);
  }
  return files;
}

const zip = unzipSync(embedded("files-data"));

export const code = WebAssembly.compile(inflateSync(embedded("wasm-data")) as BufferSource);
export const workerUrl = URL.createObjectURL(new Blob([zip["worker.js"] as BlobPart], { type: "text/javascript" }));
export const fonts = filesUnder(zip, "fonts/");
export const examples: Example[] = JSON.parse(strFromU8(zip["examples.json"])).map((example: Example) => ({
  ...example,
  files: filesUnder(zip, `examples/${example.name}/`),
}));
