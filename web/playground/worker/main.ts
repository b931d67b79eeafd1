// The game runs here, away from the page, so that no script can freeze the tab.
import createNative from "skulk_playground";
import { instantiate } from "../../host/engine.js";
import type { LogLevel } from "../../host/types.js";
import type { Line, Order, Report, Sound } from "../messages.js";
import { Game } from "./game.js";
import { StandInWindow } from "./window.js";

const REPORT_PERIOD = 80; // milliseconds
const OVERDUE = 400; // milliseconds
const MOST_LINES = 50; // in one report

let standIn: StandInWindow;
let game: Game | undefined;
const early: Order[] = [];
let lines: Line[] = [];
let reportDue = 0;
let nextFrame = 0;
let lastFrameEnd = Infinity;

const report = (message: Report) => postMessage(message);

function log(level: LogLevel, text: string): void {
  if (lines.push({ level, text }) > MOST_LINES) lines.shift();
}

const play = (sound: Sound) => report({ kind: "sound", sound });

function crash(error: unknown): void {
  report({ kind: "crash", message: error instanceof Error ? error.message : String(error) });
  close();
}

function frame(running: Game): void {
  try {
    running.frame();
    lastFrameEnd = performance.now();
    if (lastFrameEnd >= reportDue) {
      report({ kind: "status", status: running.status(), lines });
      lines = [];
      reportDue = lastFrameEnd + REPORT_PERIOD;
    }
    cancelAnimationFrame(nextFrame);
    nextFrame = requestAnimationFrame(() => frame(running));
  } catch (error) {
    crash(error);
  }
}

/** Each frame asks for the next, so one that the browser never gave would leave the game frozen in plain sight. */
function answerPing(isInSight: boolean): void {
  report({ kind: "pong" });
  if (game && isInSight && performance.now() - lastFrameEnd > OVERDUE) frame(game);
}

async function start({ canvas, size, code, fonts, originals, edits }: Order & { kind: "start" }): Promise<void> {
  standIn = new StandInWindow(canvas, size);
  game = new Game(await instantiate(createNative, code, { canvas }), fonts, log, play);
  game.start(originals, edits);
  for (const order of early.splice(0)) obey(game, order);
  frame(game);
}

function obey(running: Game, order: Order): void {
  if (order.kind === "event") standIn.dispatch(order.type, order.fields);
  else if (order.kind === "resize") standIn.resize(order.size);
  else if (order.kind === "edit") running.edit(order.path, order.text);
  else if (order.kind === "pause") running.setPaused(order.paused);
  else if (order.kind === "seek") running.seek(order.position);
  else if (order.kind !== "start" && order.kind !== "ping") running[order.kind]();
  if (order.kind !== "event") reportDue = 0;
}

addEventListener("message", async ({ data: order }: MessageEvent<Order>) => {
  try {
    if (order.kind === "ping") answerPing(order.isInSight);
    else if (order.kind === "start") await start(order);
    else if (game) obey(game, order);
    else early.push(order);
  } catch (error) {
    crash(error);
  }
});
