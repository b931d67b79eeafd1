// A world in the viewer of `skulk play`, with its files in memory.
import { Engine, type Native } from "../../host/engine.js";
import { Handle } from "../../host/handle.js";
import { layouts } from "../../host/layouts.js";
import { LOG_LEVELS, type LogLevel, SkulkError } from "../../host/types.js";
import { World } from "../../host/world.js";
import { type Chosen, type Files, type Problem, SCENE, type Sound, type Status, type Wait } from "../messages.js";

export interface ViewNative extends Native {
  FS: {
    mkdirTree(folder: string): void;
    chdir(folder: string): void;
    writeFile(path: string, data: string | Uint8Array): void;
    unlink(path: string): void;
  };
}

const REQUESTS = ["none", "restart", "open", "back", "save", "load", "quit"] as const;
const FONTS = "/usr/share/fonts/truetype/dejavu"; // the first place that the viewer looks
const MEGABYTE = 1 << 20;

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

function problemOf(error: unknown): Problem {
  if (!(error instanceof SkulkError) || error.status === "out_of_memory") throw error;
  const place = /^([^:\n]+):(\d+): (.*)$/s.exec(error.message);
  if (!place) return { kind: "refused", message: error.message };
  return { kind: "refused", file: place[1], line: Number(place[2]), message: place[3] };
}

export class Game {
  readonly #native: ViewNative;
  readonly #engine: Engine;
  readonly #handle: Handle;
  readonly #world: World;
  readonly #log: (level: LogLevel, text: string) => void;
  #view = 0;
  #scenes = [SCENE];
  #first = 0;
  #target = 0;
  #saves = new Map<string, Uint8Array>();
  /** The world judges only the files that it is using, and none while it is rewound. */
  #unsound = new Map<string, Problem>();

  constructor(
    native: ViewNative,
    fonts: Files,
    log: (level: LogLevel, text: string) => void,
    play: (sound: Sound) => void,
  ) {
    this.#native = native;
    this.#log = log;
    for (const [name, data] of fonts) this.#write(`${FONTS}/${name}`, data);
    native.FS.mkdirTree("/game");
    native.FS.chdir("/game");
    this.#engine = new Engine(native);
    this.#handle = new Handle(this.#engine).create({ log, heapBytes: 256 * MEGABYTE });
    this.#world = new World(this.#handle);
    this.#world.record({ maxBytes: 128 * MEGABYTE });
    this.#openView(play);
  }

  /** Edits that do not load are put to the original game, so that there is old code to play on. */
  start(originals: Files, edits: Map<string, string>): void {
    for (const [path, data] of [...originals, ...edits]) this.#write(path, data);
    try {
      this.#world.loadScene(SCENE);
    } catch (error) {
      problemOf(error);
      for (const [path, data] of originals) this.#write(path, data);
      this.#load(SCENE);
    }
    for (const [path, text] of edits) this.edit(path, text);
  }

  /** With no text, it removes the file. */
  edit(path: string, text?: string): void {
    if (text === undefined) this.#native.FS.unlink(path);
    else this.#write(path, text);
    const suspects = new Set([...this.#unsound.keys(), path]);
    if (text === undefined || !path.endsWith(".lua")) suspects.delete(path);
    this.#unsound.clear();
    for (const suspect of suspects) {
      try {
        this.#world.check(suspect);
      } catch (error) {
        this.#unsound.set(suspect, { file: suspect, ...problemOf(error) });
      }
    }
  }

  frame(): void {
    this.#engine.scoped(() => this.#call("frame"));
    this.#serveRequests();
    this.#try(() => this.#world.watch());
  }

  setPaused(paused: boolean): void {
    this.#call("set_paused", Number(paused));
  }

  step(): void {
    this.setPaused(true);
    this.#call("step");
  }

  seek(position: number): void {
    this.#target = Math.min(Math.max(Math.round(position), this.#first), this.#world.getTimeline().length);
    this.#call("seek", BigInt(this.#target));
  }

  rewind(): void {
    const from = this.#call("seeking") ? this.#target : this.#world.getTimeline().position;
    this.seek(from - 1 / this.#world.dt());
  }

  takeOver(): void {
    if (!this.#call("seeking") && this.#try(() => this.#world.goLive())) this.setPaused(false);
  }

  restart(): void {
    if (this.#load(this.#scenes[this.#scenes.length - 1])) this.setPaused(false);
  }

  status(): Status {
    const { position, length, replaying } = this.#world.getTimeline();
    const tick = this.#world.tick();
    const clock = { tick, seconds: tick * this.#world.dt(), first: this.#first, position, length, replaying };
    return { ...clock, paused: this.#call("paused") !== 0, problems: this.#problems(), chosen: this.#chosen() };
  }

  #problems(): Problem[] {
    const { errors = [], faults = [] } = this.#world.inspectWorld() as unknown as Record<string, Problem[]>;
    const tidy = ({ file, line, message }: Problem, kind: Problem["kind"]): Problem => {
      const text = String(message);
      const place = `${file}:${line}: `;
      return { kind, file, line, message: text.startsWith(place) ? text.slice(place.length) : text };
    };
    const refused = [...errors.map((error) => tidy(error, "refused")), ...this.#unsound.values()];
    const firstOfFile = refused.filter(
      ({ file }, index) => refused.findIndex((other) => other.file === file) === index,
    );
    return [...firstOfFile, ...faults.map((fault) => tidy(fault, "fault"))];
  }

  #chosen(): Chosen | undefined {
    const id = Number(this.#call("selected"));
    if (!id || !this.#world.alive(id)) return undefined;
    type Facts = {
      name?: string;
      type: string;
      state?: string;
      file?: string;
      tasks?: (Wait & { suspended?: true })[];
    };
    const { name, type, state, file, tasks = [] } = this.#world.inspectActor(id) as unknown as Facts;
    const waits = tasks.filter((task) => task.line && !task.suspended).slice(0, 16);
    return {
      id,
      name: name ?? type,
      state,
      file,
      waits: waits.map(({ file, line, waiting }) => ({ file, line, waiting })),
    };
  }

  #call(name: string, ...args: (number | bigint)[]): number {
    return this.#engine.call(`view_${name}`, this.#view, ...args);
  }

  #write(path: string, data: string | Uint8Array): void {
    this.#native.FS.mkdirTree(path.startsWith("/") ? folderOf(path) : `/game/${folderOf(path)}`);
    this.#native.FS.writeFile(path, data);
  }

  #openView(play: (sound: Sound) => void): void {
    let said = "";
    const hear = (_user: number, level: number, message: number) => {
      said = this.#engine.readText(message);
      this.#log(LOG_LEVELS[level], said);
    };
    const log = this.#handle.keep("view log", this.#engine.callback("viii", hear));
    const relay = (_user: number, path: number, volume: number, pan: number) =>
      play({ path: this.#engine.readText(path), volume, pan });
    const sound = this.#handle.keep("view sound", this.#engine.callback("viidd", relay));
    this.#view = this.#handle.scoped((engine) => {
      const made = engine.allocate(4);
      this.#handle.ask("view_create", engine.struct(layouts.viewOptions, { log, sound }), made);
      return engine.readPointer(made);
    });
    if (!this.#view) throw new Error(said);
  }

  #notify(level: LogLevel, message: string): void {
    this.#engine.scoped(() => this.#call("notify", LOG_LEVELS.indexOf(level), this.#engine.text(message)));
  }

  #try(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      problemOf(error);
      this.#notify("error", (error as Error).message);
      this.#log("error", (error as Error).message);
      return false;
    }
  }

  #load(scene: string): boolean {
    return this.#try(() => this.#world.loadScene(scene));
  }

  #goTo(scenes: string[]): void {
    const scene = scenes[scenes.length - 1];
    if (!scene || !this.#try(() => this.#world.check(scene)) || !this.#load(scene)) return;
    this.#scenes = scenes;
    this.#first = this.#world.getTimeline().position + 1;
    this.#call("select", 0n);
    this.#call("set_camera", 0, 0, 0);
  }

  #serveRequests(): void {
    const engine = this.#engine;
    for (;;) {
      const [request, argument] = engine.scoped(() => {
        const place = engine.allocate(4);
        return [REQUESTS[this.#call("take_request", place)], engine.readText(engine.readPointer(place))] as const;
      });
      const scene = this.#scenes[this.#scenes.length - 1];
      const slot = `${scene} ${argument}`;
      const saved = this.#saves.get(slot);
      switch (request) {
        case "none":
          return;
        case "restart":
          this.#load(scene);
          break;
        case "open":
          this.#goTo([...this.#scenes, folderOf(scene) + argument]);
          break;
        case "back":
          this.#goTo(this.#scenes.slice(0, -1));
          break;
        case "save":
          if (this.#try(() => this.#saves.set(slot, this.#world.saveBytes()))) this.#notify("info", "Saved");
          break;
        case "load":
          if (!saved) this.#notify("warning", "Nothing has been saved yet");
          else if (this.#try(() => this.#world.loadBytes(saved))) this.#notify("info", "Loaded");
          break;
        case "quit":
          throw new Error("The script asked to quit.");
      }
    }
  }
}
