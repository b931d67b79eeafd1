// What the page and the game's worker say to each other.
import type { LogLevel } from "../host/types.js";

/** By path. Text is a string. */
export type Files = Map<string, string | Uint8Array>;

export const SCENE = "scene.lua";

export interface Size {
  width: number;
  height: number;
  ratio: number;
}

export type Order =
  | {
      kind: "start";
      canvas: OffscreenCanvas;
      size: Size;
      code: WebAssembly.Module;
      fonts: Files;
      originals: Files;
      edits: Map<string, string>;
    }
  | { kind: "edit"; path: string; text?: string }
  | { kind: "resize"; size: Size }
  | { kind: "event"; type: string; fields: object }
  | { kind: "pause"; paused: boolean }
  | { kind: "seek"; position: number }
  | { kind: "ping"; isInSight: boolean }
  | { kind: "rewind" | "step" | "takeOver" | "restart" };

export interface Problem {
  /** A refused file leaves the old code playing, and a fault stops an actor. */
  kind: "refused" | "fault";
  file?: string;
  line?: number;
  message: string;
}

export interface Wait {
  file: string;
  line: number;
  waiting: string;
}

export interface Chosen {
  id: number;
  name: string;
  state?: string;
  file?: string;
  waits: Wait[];
}

export interface Status {
  tick: number;
  seconds: number;
  first: number;
  position: number;
  length: number;
  paused: boolean;
  replaying: boolean;
  problems: Problem[];
  chosen?: Chosen;
}

export interface Line {
  level: LogLevel;
  text: string;
}

/** `pan` is from -1, on the left, to 1. */
export interface Sound {
  path: string;
  volume: number;
  pan: number;
}

export type Report =
  | { kind: "status"; status: Status; lines: Line[] }
  | { kind: "sound"; sound: Sound }
  | { kind: "crash"; message: string }
  | { kind: "pong" };
