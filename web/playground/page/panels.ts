// The parts of the page that only show the game's status.
import type { Chosen, Line, Problem, Status } from "../messages.js";
import { button, byId, element, redraw } from "./dom.js";

const MOST_LINES = 200;

type Visit = (file: string, line: number) => void;

function placeButton({ file, line }: { file?: string; line?: number }, visit: Visit): Node[] {
  return file ? [button("place", () => visit(file, line ?? 1), line ? `${file}:${line}` : file)] : [];
}

export function showProblems(problems: Problem[], visit: Visit): void {
  const row = (problem: Problem) =>
    element(
      "div",
      "row",
      element("b", "bad", problem.kind === "fault" ? "An actor has stopped" : "The old code plays on"),
      element("span", "said", problem.message),
      ...placeButton(problem, visit),
    );
  redraw(byId("problems"), problems, () => problems.slice(0, 3).map(row));
}

export function showChosen(chosen: Chosen | undefined, visit: Visit): void {
  const panel = byId("chosen");
  if (!chosen) {
    redraw(panel, null, () => [
      element("span", "said", "Type, and the game changes. Click an actor to see where it waits."),
    ]);
    return;
  }
  const { id, name, state, waits } = chosen;
  const wait = waits.at(0);
  redraw(panel, [id, name, state, wait?.file, wait?.line], () => [
    element("b", "", `${name} #${id}`),
    element("b", "good", state ?? ""),
    element("span", "said"),
    ...placeButton(wait ?? {}, visit),
  ]);
  panel.children[2].textContent = wait ? `waits for ${wait.waiting}` : "";
}

export function showClock({ tick, seconds, first, position, length, paused, replaying }: Status): void {
  const transport = byId("transport");
  transport.classList.toggle("paused", paused);
  transport.classList.toggle("replaying", replaying);
  byId("pause-label").textContent = paused ? "Play" : "Pause";
  byId("clock").textContent = `tick ${tick} · ${seconds.toFixed(1)} s`;
  const timeline = byId<HTMLInputElement>("timeline");
  if (!timeline.matches(":active")) Object.assign(timeline, { min: first, max: length, value: position });
  const along = length > first ? (timeline.valueAsNumber - first) / (length - first) : 1;
  timeline.style.setProperty("--along", `${100 * along}%`);
}

export function addToLog(lines: Line[]): void {
  if (!lines.length) return;
  const log = byId("log");
  const following = log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
  log.append(...lines.map(({ level, text }) => element("div", level, text)));
  while (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
