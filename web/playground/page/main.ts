// The playground: an editor beside the running game. The address says which project is open.
import { SCENE, type Status } from "../messages.js";
import { examples } from "./assets.js";
import { button, byId, redraw, toast } from "./dom.js";
import { Editor, type Mark } from "./editor.js";
import { decodeLink, encodeLink, isNewScriptName, MOST_SCRIPTS, type Shared } from "./links.js";
import { addToLog, showChosen, showClock, showProblems } from "./panels.js";
import { Project } from "./project.js";
import { Stage } from "./stage.js";

const TYPING_PAUSE = 250; // milliseconds

let project: Project;
let status: Status | undefined;
let typingTimer: ReturnType<typeof setTimeout>;
const unsent = new Set<string>();
const picker = byId<HTMLSelectElement>("example");

const editor = new Editor(byId("editor"), change);
const stage = new Stage(byId("game"), {
  status(latest, lines) {
    const newlyChosen = latest.chosen?.id !== status?.chosen?.id ? latest.chosen : undefined;
    status = latest;
    const place = newlyChosen?.waits.at(0) ?? { file: newlyChosen?.file, line: 1 };
    if (place.file) visit(place.file, place.line);
    byId("game").classList.add("ready");
    showClock(latest);
    addToLog(lines);
    showScripts();
  },
  stopped(why) {
    byId("stopped-why").textContent = why;
    byId("stopped").hidden = false;
  },
});

function run(): void {
  status = undefined;
  unsent.clear();
  byId("stopped").hidden = true;
  byId("game").classList.remove("ready");
  byId("log").replaceChildren();
  stage.start(project.example.files, () => project.changes());
  showScripts();
}

function sendEdits(): void {
  if (unsent.size && !stage.running) run();
  for (const path of unsent) stage.send({ kind: "edit", path, text: project.text(path) });
  unsent.clear();
}

function change(path: string, text?: string): void {
  project.set(path, text);
  unsent.add(path);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(sendEdits, TYPING_PAUSE);
  showScripts();
}

function open(wanted: string): void {
  const path = project.text(wanted) === undefined ? project.example.open : wanted;
  editor.show(path, project.text(path) ?? "");
  showScripts();
}

function visit(file: string, line: number): void {
  if (project.text(file) === undefined) return;
  open(file);
  editor.reveal(line);
}

function showScripts(): void {
  const { problems = [], chosen } = status ?? {};
  const edited = project.edited();
  const paths = [SCENE, ...project.paths().filter((path) => path !== SCENE)];
  const tabs = paths.map((path) => {
    const wrong = problems.some(({ file }) => file === path);
    return { path, classes: ["tab", edited.includes(path) ? "edited" : "", wrong ? "wrong" : ""].join(" ") };
  });
  redraw(byId("tabs"), [tabs, editor.path], () => [
    ...tabs.map(({ path, classes }) => {
      const tab = button(classes, () => open(path), path);
      tab.ariaCurrent = String(path === editor.path);
      return tab;
    }),
    Object.assign(button("tab", addScript, "+"), { title: "New script", ariaLabel: "New script" }),
  ]);
  byId<HTMLButtonElement>("reset").disabled = !edited.length;
  showProblems(problems, visit);
  showChosen(chosen, visit);
  // Until the game has the latest text, its line numbers are for another.
  if (unsent.has(editor.path)) return;
  const here = ({ file }: { file?: string }) => file === editor.path;
  editor.mark([
    ...problems.filter(here).map(({ line = 1, message }): Mark => ({ kind: "wrong", line, text: message })),
    ...(chosen?.waits ?? []).filter(here).map(({ line }): Mark => ({ kind: "waits", line, text: "It waits here" })),
  ]);
}

function addScript(): void {
  const name = prompt("The new script's name, such as bat.lua")?.trim();
  if (!name) return;
  const path = name.endsWith(".lua") ? name : `${name}.lua`;
  if (!isNewScriptName(path)) toast("A script's name is small letters, digits, - and _.");
  else if (project.paths().length >= MOST_SCRIPTS) toast(`There may be ${MOST_SCRIPTS} scripts at most.`);
  else {
    if (project.text(path) === undefined) change(path, "return {}\n");
    open(path);
    editor.focus();
  }
}

function followAddress(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  const link = address.get("share");
  let shared: Shared | undefined;
  try {
    if (link !== null) shared = decodeLink(link, examples);
  } catch (error) {
    toast(`That link cannot be opened: ${(error as Error).message}.`);
  }
  const example = shared?.example ?? examples.find(({ name }) => name === address.get("example")) ?? examples[0];
  project = shared && link ? new Project(example, shared, link) : new Project(example);
  picker.value = example.name;
  byId("shared").hidden = !shared;
  editor.forget();
  run();
  open(shared?.open ?? example.open);
  // A behaviour is best met at its definition, below its helpers.
  const definition = project.text(editor.path)?.split("\n").indexOf("return {") ?? -1;
  editor.reveal(definition + 1, "start");
  stage.focus();
}

const goToOwn = (name: string) => location.assign(`#example=${name}`);

function keepShared(): void {
  const own = new Project(project.example);
  const replaced = own.edited();
  if (replaced.length && !confirm(`This replaces your own edits to ${replaced.join(", ")}. Go on?`)) return;
  for (const path of replaced) own.set(path);
  for (const [path, text] of project.changes()) own.set(path, text);
  goToOwn(project.example.name);
}

function reset(): void {
  const edited = project.edited();
  if (!confirm(`This discards your edits to ${edited.join(", ")}. Go on?`)) return;
  for (const path of edited) project.set(path);
  run();
  open(editor.path);
}

async function share(): Promise<void> {
  const field = byId<HTMLInputElement>("link");
  try {
    const link = encodeLink({ example: project.example, open: editor.path, edits: project.changes() });
    field.value = new URL(`#share=${link}`, location.href).href;
  } catch (error) {
    toast(`There can be no link: ${(error as Error).message}. Download them instead.`);
    return;
  }
  byId("copied").textContent = "";
  byId<HTMLDialogElement>("sharing").showModal();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copied").textContent = "Copied to the clipboard";
  } catch {
    byId("copied").textContent = "Press Ctrl+C to copy it";
  }
}

function download(): void {
  const { name } = project.example;
  const href = URL.createObjectURL(new Blob([project.zip() as BlobPart], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(`Unzip it, and run: skulk play ${name}/${SCENE}`);
}

/** A button that is clicked hands the keys back to the game. One that is worked by the keyboard keeps them. */
function control(id: string, action: () => void): void {
  byId(id).addEventListener("click", ({ detail }) => {
    action();
    if (detail) stage.focus();
  });
}

picker.append(...examples.map(({ name, title }) => new Option(title, name)));
picker.addEventListener("change", () => goToOwn(picker.value));
const actions = { reset, share, download, keep: keepShared, leave: () => goToOwn(project.example.name) };
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

control("pause", () => stage.send({ kind: "pause", paused: !status?.paused }));
control("restart", () => (stage.running ? stage.send({ kind: "restart" }) : run()));
control("again", run);
control("mute", () => {
  stage.speaker.wake();
  stage.speaker.muted = !stage.speaker.muted;
  byId("mute").textContent = stage.speaker.muted ? "Unmute" : "Mute";
});
for (const kind of ["rewind", "step", "takeOver"] as const) control(kind, () => stage.send({ kind }));
const timeline = byId<HTMLInputElement>("timeline");
timeline.addEventListener("input", () => stage.send({ kind: "seek", position: timeline.valueAsNumber }));

// Another tab's edits arrive here, so that this one does not go on to overwrite them unseen.
addEventListener("storage", ({ key, newValue }) => {
  const path = project.pathOfKey(key ?? "");
  if (!path || newValue !== localStorage.getItem(key ?? "") || project.text(path) === (newValue ?? undefined)) return;
  project.adopt(path, newValue ?? undefined);
  unsent.add(path);
  sendEdits();
  open(editor.path);
});
addEventListener("hashchange", followAddress);
followAddress();
