// The calls of the C headers, as methods. Those are their manual.
import { type Engine, refuse, whole } from "./engine.js";
import type { Handle, Passed } from "./handle.js";
import { type Layout, layouts } from "./layouts.js";
import {
  type Actor,
  type Body,
  BULLET_COLUMNS,
  type Bullets,
  type Command,
  type Contact,
  type Display,
  type DrawOptions,
  EVENT_KINDS,
  type Hit,
  type HostFunction,
  LAYERS,
  type Point,
  type Pose,
  type Probe,
  type Report,
  type SpawnOptions,
  type Stats,
  type Subject,
  type Table,
  type Telegraph,
  type Tile,
  type TileOptions,
  type Timeline,
  type Value,
  type WallOptions,
  type WorldEvent,
} from "./types.js";
import { newValue, readValue, VALUE_SIZE } from "./values.js";

const id = (actor: Actor) => whole(actor, "an actor");

/** With `display`, what it shows includes its strings. */
function readPose(engine: Engine, address: number, display?: (actor: Actor) => Display): Pose {
  type Raw = Omit<Pose, "shown"> & { shown: number; shownCount: number; displays: boolean };
  const { shown, shownCount, displays, ...pose } = engine.read<Raw>(layouts.pose, address);
  const values = engine.readAll<{ name: string; value: number }>(layouts.shown, shown, shownCount);
  const entries = values.map(({ name, value }): [string, number | string] => [name, value]);
  if (displays && display) {
    for (const [name, { text }] of Object.entries(display(pose.actor).texts)) entries.push([name, text]);
  }
  return Object.assign(pose, { shown: Object.fromEntries(entries) });
}

function readSubject(engine: Engine, address: number): Subject {
  type Raw = Omit<Subject, "layer" | "pose"> & { layer: number; pose: number };
  const { layer, pose, ...subject } = engine.read<Raw>(layouts.subject, address);
  return { ...subject, layer: LAYERS[Math.log2(layer)], pose: pose ? readPose(engine, pose) : undefined };
}

function withPoints(engine: Engine, layout: Layout, options: { points?: Point[] }): number {
  const [points, pointCount] = engine.points(options.points ?? []);
  return engine.struct(layout, { ...options, points, pointCount });
}

/** A moment of one world, to go back to. Free it when it is no longer wanted. */
export class Snapshot {
  /** @internal */
  address = 0;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** @internal */
  addressIn(engine: Engine): number {
    return engine === this.#engine ? this.address : refuse("the snapshot is another world's");
  }

  free(): void {
    this.#engine.call("free_snapshot", this.address);
    this.address = 0;
  }
}

/** A call that fails throws a SkulkError. All that a call gives is a copy, and yours to keep. */
export class World {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** Frees the world. The garbage collector does not. */
  destroy(): void {
    this.#handle.destroy();
  }

  // ---- Files ----

  addPath(folder: string): void {
    this.#handle.run("add_path", folder);
  }
  /** Starts the world afresh at tick 0. */
  loadScene(path: string): void {
    this.#handle.run("load_scene", path);
  }
  /** Validates a behaviour, module or scene without changing the world. */
  check(path: string): void {
    this.#handle.run("check", path);
  }
  /** Call it every frame to follow files as they change. */
  watch(): void {
    this.#handle.run("watch");
  }
  reload(): void {
    this.#handle.run("reload");
  }
  /** Stands in for any file at `path`, and reloads it if it is in use. With no text, takes that back. */
  setSource(path: string, text?: string | Uint8Array): void {
    this.#with("set_source", (engine) => [path, ...(text === undefined ? [0, 0] : engine.bytes(text))]);
  }

  // ---- Time ----

  step(): void {
    this.#handle.run("step");
  }
  /** Runs the whole ticks that real time adds up to. */
  advance(seconds: number): void {
    this.#handle.run("advance", +seconds);
  }
  fraction(): number {
    return this.#handle.ask("fraction");
  }
  tick(): number {
    return Number(this.#handle.ask("tick"));
  }
  dt(): number {
    return this.#handle.ask("dt");
  }
  /** Sixteen hexadecimal digits, as in a trace. */
  hash(): string {
    return BigInt.asUintN(64, BigInt(this.#handle.ask("hash")))
      .toString(16)
      .padStart(16, "0");
  }

  // ---- The level ----

  addWall(options: WallOptions): number {
    return this.#makeId("add_wall", (engine) => [withPoints(engine, layouts.wallOptions, options)]);
  }
  removeWall(wall: number): void {
    this.#handle.run("remove_wall", whole(wall, "a wall"));
  }
  setGrid(cell: number, rows: string[]): void {
    this.#with("set_grid", (engine) => [+cell, ...engine.texts(rows)]);
  }
  addMarker(tag: string, x: number, y: number, fields?: Table): void {
    this.#with("add_marker", (engine) => [tag, +x, +y, newValue(engine, fields)]);
  }
  addRoute(name: string, points: Point[]): void {
    this.#with("add_route", (engine) => [name, ...engine.points(points)]);
  }
  setGravity(x: number, y: number): void {
    this.#handle.run("set_gravity", +x, +y);
  }
  gravity(): Point {
    return this.#handle.scoped((engine) => {
      const point = engine.struct(layouts.point);
      engine.call("gravity", point, this.#handle.address);
      return engine.read(layouts.point, point);
    });
  }
  loadMap(path: string, options?: Table): Table {
    return this.#makeValue("load_map", (engine) => [path, newValue(engine, options)]) as Table;
  }
  describeMap(path: string, options?: Table): Table {
    return this.#makeValue("describe_map", (engine) => [path, newValue(engine, options)]) as Table;
  }

  // ---- Actors ----

  spawn(type: string, options: SpawnOptions = {}): Actor {
    return this.#makeId("spawn", (engine) => {
      const [tags, tagCount] = engine.texts(options.tags ?? []);
      const params = newValue(engine, options.params);
      return [type, engine.struct(layouts.spawnOptions, { ...options, params, tags, tagCount })];
    });
  }
  despawn(actor: Actor): void {
    this.#handle.run("despawn", id(actor));
  }
  alive(actor: Actor): boolean {
    return this.#handle.ask("alive", id(actor)) !== 0;
  }
  find(name: string): Actor | undefined {
    return Number(this.#handle.ask("find", name)) || undefined;
  }
  getPose(actor: Actor): Pose {
    return this.#handle.scoped((engine) => {
      const pose = engine.struct(layouts.pose);
      this.#handle.run("get_pose", id(actor), pose);
      return readPose(engine, pose, (shower) => this.getDisplay(shower));
    });
  }
  poses(tag?: string): Pose[] {
    const display = (actor: Actor) => this.getDisplay(actor);
    return this.#list(
      "poses",
      () => [tag],
      layouts.pose.size,
      (engine, address) => readPose(engine, address, display),
    );
  }
  getDisplay(actor: Actor): Display {
    return this.#handle.scoped((engine) => {
      const address = engine.struct(layouts.display);
      this.#handle.run("get_display", id(actor), address);
      type Raw = Record<"stateSeconds" | "texts" | "textCount" | "telegraphs" | "telegraphCount", number>;
      type Text = { name: string; text: string; seconds: number };
      const raw = engine.read<Raw>(layouts.display, address);
      const texts = engine.readAll<Text>(layouts.shownText, raw.texts, raw.textCount);
      return {
        stateSeconds: raw.stateSeconds,
        texts: Object.fromEntries(texts.map(({ name, ...rest }) => [name, rest])),
        telegraphs: engine.readAll<Telegraph>(layouts.telegraph, raw.telegraphs, raw.telegraphCount),
      };
    });
  }
  move(actor: Actor, x: number, y: number): void {
    this.#handle.run("move", id(actor), +x, +y);
  }
  teleport(actor: Actor, x: number, y: number): void {
    this.#handle.run("teleport", id(actor), +x, +y);
  }
  setVelocity(actor: Actor, vx: number, vy: number): void {
    this.#handle.run("set_velocity", id(actor), +vx, +vy);
  }
  impulse(actor: Actor, x: number, y: number): void {
    this.#handle.run("impulse", id(actor), +x, +y);
  }
  impulseAt(actor: Actor, x: number, y: number, atX: number, atY: number): void {
    this.#handle.run("impulse_at", id(actor), +x, +y, +atX, +atY);
  }
  face(actor: Actor, angle: number): void {
    this.#handle.run("face", id(actor), +angle);
  }
  setAngularVelocity(actor: Actor, rate: number): void {
    this.#handle.run("set_angular_velocity", id(actor), +rate);
  }
  /** Of `world.mem` for actor 0, and the whole table with no key. */
  getMem(actor: Actor, key?: string): Value {
    return this.#makeValue("get_mem", () => [id(actor), key]);
  }
  setMem(actor: Actor, key: string, value: Value): void {
    this.#with("set_mem", (engine) => [id(actor), key, newValue(engine, value)]);
  }
  /** At any depth, as in `["mem", "health", "now"]` or `["params", "speed"]`. */
  setValue(actor: Actor, path: ["mem" | "params", ...Value[]], value: Value): void {
    this.#with("set_value", (engine) => [id(actor), newValue(engine, path), newValue(engine, value)]);
  }
  worldShown(): Table {
    return readValue(this.#handle.engine, this.#handle.ask("world_shown")) as Table;
  }
  bullets(): Bullets {
    const engine = this.#handle.engine;
    const { count, ...at } = this.#fill<Record<string, number>>("bullets", layouts.bulletArrays);
    const copy = (name: string, itemSize: number) =>
      engine.native.HEAPU8.slice(at[name], at[name] + count * itemSize).buffer;
    const columns = Object.fromEntries(BULLET_COLUMNS.map((name) => [name, new Float64Array(copy(name, 8))]));
    const volleys = engine.readAll(layouts.volley, at.volleys, at.volleyCount);
    return { ...columns, count, variant: new Uint32Array(copy("variant", 4)), volleys } as Bullets;
  }

  // ---- Bodies that the host moves ----

  /** Undefined if the actor's body is not the host's. */
  hostBody(actor: Actor): Body | undefined {
    return this.#handle.scoped((engine) => {
      const body = engine.struct(layouts.body);
      return this.#handle.ask("host_body", id(actor), body) ? undefined : engine.read<Body>(layouts.body, body);
    });
  }
  commands(): Command[] {
    const read = (engine: Engine, address: number) => engine.read<Command>(layouts.command, address);
    return this.#list("commands", () => [], layouts.command.size, read);
  }
  syncBodies(reports: readonly Report[], contacts: readonly Contact[] = []): void {
    const bodies = reports.map(({ actor, x, y, vx, vy }) => ({ actor, x: +x, y: +y, vx, vy }));
    this.#with("sync_bodies", (engine) => [
      engine.structs(layouts.report, bodies),
      bodies.length,
      engine.structs(layouts.contact, contacts),
      contacts.length,
    ]);
  }

  // ---- Queries ----

  near(x: number, y: number, radius: number, tag?: string): Actor[] {
    return this.#actors("near", () => [+x, +y, +radius, tag]);
  }
  overlapping(probe: Probe, x: number, y: number): Actor[] {
    return this.#actors("overlapping", (engine) => [withPoints(engine, layouts.probe, probe), +x, +y]);
  }
  raycast(x1: number, y1: number, x2: number, y2: number, tag?: string): Hit | undefined {
    return this.#look("raycast", layouts.hit, () => [+x1, +y1, +x2, +y2, tag]);
  }
  shapecast(probe: Probe, x1: number, y1: number, x2: number, y2: number): Hit | undefined {
    return this.#look("shapecast", layouts.hit, (engine) => [
      withPoints(engine, layouts.probe, probe),
      +x1,
      +y1,
      +x2,
      +y2,
    ]);
  }
  nearestFree(probe: Probe, x: number, y: number, within: number): Point | undefined {
    return this.#look("nearest_free", layouts.point, (engine) => [
      withPoints(engine, layouts.probe, probe),
      +x,
      +y,
      +within,
    ]);
  }

  // ---- Talking to scripts ----

  setInput(name: string, value: number): void {
    this.#handle.run("set_input", name, +value);
  }
  send(actor: Actor, event: string, arg?: Value): void {
    this.#with("send", (engine) => [id(actor), event, newValue(engine, arg)]);
  }
  broadcast(event: string, arg?: Value): void {
    this.#with("broadcast", (engine) => [event, newValue(engine, arg)]);
  }
  setState(actor: Actor, state: string, arg?: Value): void {
    this.#with("set_state", (engine) => [id(actor), state, newValue(engine, arg)]);
  }
  /** What happened in the last step() or advance(), and in any calls since the one before. */
  events(): WorldEvent[] {
    const read = (engine: Engine, address: number) => {
      const event = engine.read<Omit<WorldEvent, "kind"> & { kind: number }>(layouts.event, address);
      return { ...event, kind: EVENT_KINDS[event.kind] };
    };
    return this.#list("events", () => [], layouts.event.size, read);
  }
  /** Lets scripts call it as world:call(name, ...). */
  registerFunction(name: string, hostFunction: HostFunction): void {
    const engine = this.#handle.engine;
    const pointer = engine.callback("vi", (call) => {
      const { actor, args, argCount } = engine.read<Record<string, number>>(layouts.call, call);
      const values = Array.from({ length: argCount }, (_, index) => readValue(engine, args + index * VALUE_SIZE));
      try {
        engine.call("return", call, newValue(engine, hostFunction(actor, ...values)));
      } catch (error) {
        engine.call("raise", call, engine.bytes(error instanceof Error ? error.message : String(error))[0]);
      }
    });
    try {
      this.#handle.run("register_function", name, pointer, 0);
    } catch (error) {
      engine.native.removeFunction(pointer);
      throw error;
    }
    this.#handle.keep(`function ${name}`, pointer);
  }
  registerAction(name: string): void {
    this.#handle.run("register_action", name);
  }
  finishAction(action: number, result?: Value): void {
    this.#with("finish_action", (engine) => [whole(action, "an action"), newValue(engine, result)]);
  }

  // ---- Drawing ----

  draw({ layers = [], circle, polygon, line, ...area }: DrawOptions): void {
    const engine = this.#handle.engine;
    const bits = layers.map((name) =>
      LAYERS.includes(name) ? 1 << LAYERS.indexOf(name) : refuse(`no layer '${name}'`),
    );
    const outline = (draw: DrawOptions["line"]) =>
      draw &&
      engine.callback("viiii", (_user, subject, points, count) =>
        draw(readSubject(engine, subject), engine.readAll(layouts.point, points, count)),
      );
    const disc =
      circle &&
      engine.callback("viiddd", (_user, subject, x, y, radius) => circle(readSubject(engine, subject), x, y, radius));
    const settings = { ...area, layers: bits.reduce((all, bit) => all | bit, 0) };
    this.#drawWith("draw", layouts.drawOptions, settings, {
      circle: disc,
      polygon: outline(polygon),
      line: outline(line),
    });
  }
  drawTiles({ tile, ...area }: TileOptions): void {
    const engine = this.#handle.engine;
    const each = engine.callback("vii", (_user, address) => tile(engine.read<Tile>(layouts.tile, address)));
    this.#drawWith("draw_tiles", layouts.tileOptions, area, { tile: each });
  }

  // ---- Inspecting ----

  inspectActor(actor: Actor): Table {
    return this.#makeValue("inspect_actor", () => [id(actor)]) as Table;
  }
  inspectMem(actor: Actor): Value {
    return this.#makeValue("inspect_mem", () => [id(actor)]);
  }
  inspectType(type: string): Table {
    return this.#makeValue("inspect_type", () => [type]) as Table;
  }
  inspectWorld(): Table {
    return this.#makeValue("inspect_world", () => []) as Table;
  }
  setTracking({ history = false, time = false }: { history?: boolean; time?: boolean }): void {
    this.#handle.run("set_tracking", (history ? 1 : 0) | (time ? 2 : 0));
  }
  getStats(): Stats {
    return this.#fill("get_stats", layouts.stats);
  }

  // ---- Saves, snapshots and recordings ----

  saveBytes(): Uint8Array {
    return this.#makeBytes("save_bytes");
  }
  loadBytes(save: Uint8Array): void {
    this.#with("load_bytes", (engine) => engine.bytes(save));
  }
  /** Reusing a snapshot is much quicker than making one. */
  takeSnapshot(reused?: Snapshot): Snapshot {
    return this.#handle.scoped((engine) => {
      const snapshot = reused ?? new Snapshot(engine);
      const place = engine.allocate(4);
      engine.setPointer(place, snapshot.addressIn(engine));
      try {
        this.#handle.run("take_snapshot", place);
      } finally {
        snapshot.address = engine.readPointer(place);
      }
      return snapshot;
    });
  }
  restore(snapshot: Snapshot): void {
    this.#handle.run("restore", snapshot.addressIn(this.#handle.engine));
  }
  /** Records in memory. Call it before the world has a scene. */
  record(options: { maxBytes?: number } = {}): void {
    this.#with("record", (engine) => [engine.struct(layouts.recordOptions, options)]);
  }
  stopRecording(): void {
    this.#handle.run("stop_recording");
  }
  recordingBytes(): Uint8Array {
    return this.#makeBytes("recording_bytes");
  }
  /** Gives up after about `seconds` of real time, if that is not 0. */
  seek(position: number, seconds = 0): void {
    this.#handle.run("seek", whole(position, "a position", 63), +seconds);
  }
  goLive(): void {
    this.#handle.run("go_live");
  }
  getTimeline(): Timeline {
    return this.#fill("get_timeline", layouts.timeline);
  }

  // ---- The shapes of the C calls. `args` makes the arguments after the world, and before any for results. ----

  #with(name: string, args: Arguments): void {
    this.#handle.scoped((engine) => this.#handle.run(name, ...args(engine)));
  }

  #make<Result>(name: string, args: Arguments, read: Reader<Result>): Result {
    return this.#handle.scoped((engine) => {
      const result = engine.allocate(VALUE_SIZE);
      this.#handle.run(name, ...args(engine), result);
      return read(engine, result);
    });
  }

  #makeId(name: string, args: Arguments): number {
    return this.#make(name, args, (engine, address) => engine.readId(address));
  }

  #makeValue(name: string, args: Arguments): Value {
    return this.#make(name, args, readValue);
  }

  #makeBytes(name: string): Uint8Array {
    return this.#handle.scoped((engine) => {
      const pair = engine.allocate(8);
      this.#handle.run(name, pair, pair + 4);
      const start = engine.readPointer(pair);
      return engine.native.HEAPU8.slice(start, start + engine.readPointer(pair + 4));
    });
  }

  #fill<Struct>(name: string, layout: Layout): Struct {
    return this.#handle.scoped((engine) => {
      const struct = engine.struct(layout);
      this.#handle.run(name, struct);
      return engine.read(layout, struct);
    });
  }

  #look<Struct>(name: string, layout: Layout, args: Arguments): Struct | undefined {
    return this.#handle.scoped((engine) => {
      const struct = engine.struct(layout);
      return this.#handle.ask(name, ...args(engine), struct) ? engine.read<Struct>(layout, struct) : undefined;
    });
  }

  #list<Item>(name: string, args: Arguments, stride: number, read: Reader<Item>): Item[] {
    return this.#handle.scoped((engine) => {
      const count = engine.allocate(4);
      const first = this.#handle.ask(name, ...args(engine), count);
      return Array.from({ length: engine.readPointer(count) }, (_, index) => read(engine, first + index * stride));
    });
  }

  #actors(name: string, args: Arguments): Actor[] {
    return this.#list(name, args, 8, (engine, address) => engine.readId(address));
  }

  #drawWith(name: string, layout: Layout, settings: object, callbacks: Record<string, number | undefined>): void {
    try {
      this.#with(name, (engine) => [engine.struct(layout, { ...settings, ...callbacks })]);
    } finally {
      for (const pointer of Object.values(callbacks)) if (pointer) this.#handle.engine.native.removeFunction(pointer);
    }
  }
}

type Arguments = (engine: Engine) => Passed[];
type Reader<Result> = (engine: Engine, address: number) => Result;
