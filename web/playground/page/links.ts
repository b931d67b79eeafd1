// A link holds an example's name and the scripts that differ from it. One that is opened is a stranger's input.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { type Example, fromBase64 } from "./assets.js";

export interface Shared {
  example: Example;
  open: string;
  edits: Map<string, string>;
}

const MOST_BYTES = 1 << 20;
export const MOST_SCRIPTS = 100;

/** It must be safe as a path on any system, since it may be downloaded. */
export function isNewScriptName(name: string): boolean {
  return /^[a-z_][a-z0-9_-]{0,59}\.lua$/.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)\./.test(name);
}

export function isScriptOf(example: Example, path: string): boolean {
  return typeof example.files.get(path) === "string" || isNewScriptName(path);
}

export function encodeLink({ example, open, edits }: Shared): string {
  const json = strToU8(JSON.stringify({ example: example.name, open, edits: [...edits] }));
  if (json.length > MOST_BYTES) throw new Error("it would hold more than 1 MB of scripts");
  const letters = btoa(strFromU8(deflateSync(json, { level: 9 }), true));
  return letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A slice at a time, since a little can unpack to gigabytes. Gives nothing if it is too large. */
function unpack(packed: Uint8Array): string | undefined {
  const SLICE = 1024;
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  const inflate = new Inflate((bytes, last) => {
    size += bytes.length;
    text += decoder.decode(bytes, { stream: !last });
  });
  for (let at = 0; at < packed.length && size <= MOST_BYTES; at += SLICE) {
    inflate.push(packed.subarray(at, at + SLICE), at + SLICE >= packed.length);
  }
  return size <= MOST_BYTES ? text : undefined;
}

export function decodeLink(link: string, examples: Example[]): Shared {
  const damaged = new Error("it is damaged or cut short");
  let said: { example?: unknown; open?: unknown; edits?: unknown } | undefined;
  try {
    const json = unpack(fromBase64(link.replaceAll("-", "+").replaceAll("_", "/")));
    said = json === undefined ? undefined : (JSON.parse(json) ?? {});
  } catch {
    throw damaged;
  }
  if (!said) throw new Error("it holds more than 1 MB of scripts");
  if (!Array.isArray(said.edits)) throw damaged;
  const example = examples.find(({ name }) => name === said.example);
  if (!example) throw new Error("it is for an example that this page does not have");
  if (said.edits.length > MOST_SCRIPTS) throw new Error(`it holds more than ${MOST_SCRIPTS} scripts`);
  const edits = new Map<string, string>();
  for (const edit of said.edits) {
    const [path, text] = Array.isArray(edit) ? edit : [];
    if (typeof path !== "string" || typeof text !== "string") throw damaged;
    if (!isScriptOf(example, path)) throw new Error("it names a file that cannot be a script");
    edits.set(path, text);
  }
  return { example, edits, open: typeof said.open === "string" ? said.open : example.open };
}
