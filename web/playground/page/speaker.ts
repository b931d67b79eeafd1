// Plays the game's sounds, since a worker has no audio.
import type { Files, Sound } from "../messages.js";

const MOST_VOICES = 32;

export class Speaker {
  #context?: AudioContext;
  #files: Files = new Map();
  readonly #decoded = new WeakMap<Uint8Array, Promise<AudioBuffer | undefined>>();
  readonly #warn: (message: string) => void;
  #voices = 0;
  muted = false;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  use(files: Files): void {
    this.#files = files;
  }

  /** A browser allows sound only once its user has pressed something, so call this when they do. */
  wake(): void {
    this.#context ??= new AudioContext();
    if (this.#context.state === "suspended") void this.#context.resume();
  }

  async play({ path, volume, pan }: Sound): Promise<void> {
    const context = this.#context;
    const bytes = this.#files.get(decodeURIComponent(new URL(encodeURI(path), "file:///").pathname).slice(1));
    if (this.muted || context?.state !== "running" || !(bytes instanceof Uint8Array)) return;
    if (!this.#decoded.has(bytes)) {
      const refuse = () => void this.#warn(`This browser cannot play ${path}`);
      this.#decoded.set(bytes, context.decodeAudioData(bytes.slice().buffer).catch(refuse));
    }
    const buffer = await this.#decoded.get(bytes);
    if (!buffer || this.#voices >= MOST_VOICES) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    source
      .connect(new GainNode(context, { gain: volume }))
      .connect(new StereoPannerNode(context, { pan }))
      .connect(context.destination);
    source.onended = () => this.#voices--;
    this.#voices++;
    source.start();
  }
}
