// What crosses between a JavaScript host and Skulk. The C headers say what each field means.

/** An actor's id, as scripts and traces show it. Ids are not reused. */
export type Actor = number;

/** An actor inside plain data, where its id alone would be taken for a number. */
export class ActorValue {
  constructor(readonly id: Actor) {}
}

/**
 * Plain data. A whole number is a Lua integer, and one past 2^53 is a bigint. A string that is not UTF-8 is bytes.
 * A table is an array if its keys run from 1 or it has none, an object if they are all strings, and otherwise a Map.
 */
export type Value =
  undefined | null | boolean | number | bigint | string | Uint8Array | ActorValue | Value[] | Map<Value, Value> | Table;
export interface Table {
  [key: string]: Value;
}

export const STATUSES = [
  "ok",
  "bad_argument",
  "not_found",
  "script_error",
  "bad_file",
  "io_error",
  "limit",
  "out_of_memory",
  "busy",
] as const;
export type Status = (typeof STATUSES)[number];

/** What a call that fails throws. It has changed nothing. */
export class SkulkError extends Error {
  override readonly name = "SkulkError";
  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

export const LOG_LEVELS = ["print", "info", "warning", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Callbacks {
  /** Default: silence. */
  log?: (level: LogLevel, message: string) => void;
  /** Supplies scripts and maps, or nothing if there is no such file. Default: the disk under Node, and else none. */
  readFile?: (path: string) => string | Uint8Array | null | undefined;
}

export interface WorldOptions extends Callbacks {
  seed?: number | bigint;
  tickRate?: number;
  turnWork?: number;
  turnBytes?: number;
  sceneWork?: number;
  heapBytes?: number;
  maxActors?: number;
  maxChildren?: number;
  maxTasks?: number;
  maxTimers?: number;
  maxEvents?: number;
  maxBullets?: number;
  hostTag?: string;
}

export interface ReplayOptions extends Callbacks {
  /** A folder whose files are used in place of the recorded ones. */
  scripts?: string;
  scriptsAsReload?: boolean;
}

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  w: number;
  h: number;
}

export interface WallOptions extends Partial<Rectangle> {
  points?: Point[];
  blocks?: string;
  transparent?: boolean;
  oneWay?: boolean;
}

export interface SpawnOptions extends Partial<Point> {
  name?: string;
  params?: Table;
  tags?: string[];
  host?: boolean;
}

export interface Body extends Point {
  radius: number;
  w: number;
  h: number;
  mass: number;
  solid: boolean;
  kinematic: boolean;
}

export interface Command {
  actor: Actor;
  vx: number;
  vy: number;
  impulseX: number;
  impulseY: number;
  teleportX: number;
  teleportY: number;
  teleports: boolean;
}

export interface Report extends Point {
  actor: Actor;
  vx?: number;
  vy?: number;
}

export interface Contact {
  actor: Actor;
  other?: Actor;
  nx?: number;
  ny?: number;
}

/** An arc about x, y, or else, with a radius of 0, a rectangle that runs from there along `facing`. */
export interface Telegraph extends Point {
  facing: number;
  radius: number;
  angle: number;
  length: number;
  width: number;
  progress: number;
  color: string;
  follows: boolean;
}

/** Its times follow the actor's pauses and time scales. */
export interface Display {
  stateSeconds: number;
  texts: Record<string, { text: string; seconds: number }>;
  telegraphs: Telegraph[];
}

export interface Pose extends Point {
  actor: Actor;
  previousX: number;
  previousY: number;
  vx: number;
  vy: number;
  facing: number;
  look: number;
  type: string;
  name?: string;
  state?: string;
  shown: Record<string, number | string>;
  hasBody: boolean;
  faulted: boolean;
  paused: boolean;
}

export interface Volley {
  id: number;
  first: number;
  count: number;
  type: string;
  hits?: string;
  source: Actor;
  damage: number;
}

export const BULLET_COLUMNS = ["x", "y", "previousX", "previousY", "vx", "vy", "facingX", "facingY", "radius"] as const;

/** Each typed array has `count` entries. */
export interface Bullets extends Record<(typeof BULLET_COLUMNS)[number], Float64Array> {
  count: number;
  variant: Uint32Array;
  volleys: Volley[];
}

export interface Hit extends Point {
  /** 0 for a wall. */
  actor: Actor;
  nx: number;
  ny: number;
  distance: number;
}

export interface Probe {
  radius?: number;
  w?: number;
  h?: number;
  points?: Point[];
  angle?: number;
  body?: Actor;
  tag?: string;
  stops?: Actor;
}

export const EVENT_KINDS = [
  "spawn",
  "despawn",
  "state",
  "emit",
  "fault",
  "reload",
  "reload_failed",
  "restart",
  "action",
  "action_cancelled",
  "load",
] as const;

export interface WorldEvent {
  kind: (typeof EVENT_KINDS)[number];
  line: number;
  tick: number;
  /** 0 if it is about no actor. */
  actor: Actor;
  actorName?: string;
  type?: string;
  state?: string;
  name?: string;
  from?: string;
  cause?: string;
  file?: string;
  message?: string;
  traceback?: string;
  action: number;
  data: Value;
}

/** What it throws is raised in the script. `actor` is 0 for the scene. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function that returns nothing gives nil
export type HostFunction = (actor: Actor, ...args: Value[]) => Value | void;

export const LAYERS = ["walls", "routes", "markers", "sensors", "paths", "bodies", "joints", "contacts"] as const;
export type Layer = (typeof LAYERS)[number];

export interface Subject {
  layer: Layer;
  pose?: Pose;
  label?: string;
  active: boolean;
  off: boolean;
  striking: boolean;
}

export interface DrawOptions extends Partial<Rectangle> {
  layers?: Layer[];
  lag?: number;
  circle?: (subject: Subject, x: number, y: number, radius: number) => void;
  polygon?: (subject: Subject, points: Point[]) => void;
  line?: (subject: Subject, points: Point[]) => void;
}

export interface Tile extends Rectangle {
  image: string;
  layer: string;
  sourceX: number;
  sourceY: number;
  sourceW: number;
  sourceH: number;
  corners: Point[];
  angle: number;
  mirrored: boolean;
  opacity: number;
  tint: number;
  clearColor: number;
}

export interface TileOptions extends Partial<Rectangle> {
  tile: (tile: Tile) => void;
}

export interface Stats {
  actors: number;
  faulted: number;
  tasks: number;
  timers: number;
  contacts: number;
  resumes: number;
  scriptBytes: number;
  totalBytes: number;
  pathBytes: number;
  bullets: number;
}

export interface Timeline {
  position: number;
  length: number;
  recording: boolean;
  seekable: boolean;
  replaying: boolean;
  edited: boolean;
  cut: boolean;
  mismatched: boolean;
  mismatchPosition: number;
  mismatchTick: number;
  matchedTick: number;
  scriptsUsed: number;
  version?: string;
  scene?: string;
  missingFile?: string;
  format: number;
}
