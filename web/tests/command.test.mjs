// skulk.js does what the native command does.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";
import test from "node:test";
import { NATIVE, PACKAGE, records, run, SOURCE, sceneRunning, scratch, WASM } from "./harness.mjs";

function runBoth(args, options) {
  const [native, wasm] = [NATIVE, WASM].map((command) => run(command, args, options));
  assert.equal(wasm.stdout, native.stdout);
  assert.equal(wasm.stderr, native.stderr);
  return wasm;
}

test("as many behaviour tests run as natively, and all pass", () => {
  const [native, wasm] = [NATIVE, WASM].map((command) => {
    const { stdout } = run(command, ["test", "tests/behaviour", "tests/maps/keep", "tests/maps/caves"]);
    return Number(/(\d+) passed/.exec(stdout)[1]);
  });
  assert.ok(native > 300);
  assert.equal(wasm, native);
});

test("the scripts' heap fills in the same tick", (t) => {
  // None makes short strings: with those, two native runs can differ by a few ticks. See docs/determinism.md.
  const hoards = [
    "{ i, {} }",
    "function() return i, self end",
    "coroutine.create(print)",
    'world:spawn("puppet", { x = i * 20 })',
    'world:marker { x = i, y = 0, tag = "tag" }',
    "self:after(1000, print)",
  ];
  for (const hoard of hoards) {
    const round = `for _ = 1, 5 do local i = #kept + 1 kept[i] = ${hoard} end self:emit("round") self:wait_tick()`;
    const cwd = scratch(t, { "scene.lua": sceneRunning(`local kept = {} while true do ${round} end`) });
    const args = ["run", "scene.lua", "--ticks", 9000, "--limit", "heap_bytes=600000", "--trace", "-"];
    const { stdout, stderr } = runBoth(args, { cwd, status: 1 });
    assert.match(stderr, /the limit is heap_bytes/, hoard);
    assert.ok(records(stdout).filter(({ name }) => name === "round").length > 20, hoard);
  }
});

test("saves and recordings of the first release still open", () => {
  runBoth(["replay", "tests/samples/format-1.skrec"]);
  runBoth(["run", "tests/samples/save-1/scene.lua", "--load", "tests/samples/save-1/tick-100.sav", "--trace", "-"]);
});

test("the other commands, and their refusals", (t) => {
  const cwd = scratch(t);
  run(WASM, ["new", "my game"], { cwd });
  assert.match(run(WASM, ["test", "my game"], { cwd }).stdout, /passed/);
  runBoth(["check", "my game/scene.lua"], { cwd });
  runBoth(["graph", "my game/sentry.lua"], { cwd });
  runBoth(["map", "demos/castle/castle.tmx"]);
  runBoth(["run", "my game/scene.lua", "--ticks", 200, "--account"], { cwd });
  runBoth(["soak", "my game/scene.lua", "--seeds", "1..2", "--ticks", 60], { cwd, status: 1 });
  for (const args of [["missing.lua"], ["my game"], ["my game/scene.lua", "--save", "nowhere/a.sav"]]) {
    assert.equal(
      run(WASM, ["run", ...args], { cwd, status: 2 }).stderr,
      run(NATIVE, ["run", ...args], { cwd, status: 2 }).stderr,
    );
  }
  assert.match(run(WASM, ["play", "my game/scene.lua"], { cwd, status: 2 }).stderr, /no window under Node/);
});

test("a save replaces only a save, through a link, and leaves no draft", (t) => {
  const cwd = scratch(t, { "scene.lua": sceneRunning("self:wait(9)"), "notes.txt": "mine" });
  const save = (file, ticks, status) =>
    run(WASM, ["run", "scene.lua", "--ticks", ticks, "--save", file], { cwd, status });
  save("notes.txt", 1, 2);
  save("scene.lua", 1, 2);
  save("a.sav", 1, 0);
  fs.chmodSync(`${cwd}/a.sav`, 0o640);
  fs.symlinkSync("a.sav", `${cwd}/link.sav`);
  save("link.sav", 7, 0);
  assert.equal(fs.readFileSync(`${cwd}/notes.txt`, "utf8"), "mine");
  assert.deepEqual(fs.readdirSync(cwd).sort(), ["a.sav", "link.sav", "notes.txt", "scene.lua"]);
  assert.equal(fs.statSync(`${cwd}/a.sav`).mode & 0o777, 0o640);
  const { stdout } = run(NATIVE, ["run", "scene.lua", "--load", "a.sav", "--ticks", 1, "--poses", 1, "--trace", "-"], {
    cwd,
  });
  assert.equal(records(stdout).findLast(({ kind }) => kind === "hash").tick, 8);
});

test("--watch follows an edit", { timeout: 60_000 }, async (t) => {
  const behaviour = (word) => `return { initial = "a", states = { a = function(self)
    while true do self:emit("${word}") self:wait(0.1) end end } }`;
  const cwd = scratch(t, { "scene.lua": 'world:spawn("talker")', "talker.lua": behaviour("old") });
  const child = spawn(WASM[0], [WASM[1], "run", "scene.lua", "--watch", "--trace", "-"], { cwd });
  t.after(() => child.kill());
  let edited = false;
  for await (const line of readline.createInterface(child.stdout)) {
    if (line.includes('"new"')) return;
    if (!edited && line.includes('"old"')) fs.writeFileSync(`${cwd}/talker.lua`, behaviour("new"));
    edited ||= line.includes('"old"');
  }
  assert.fail("the command ended");
});

test("the package has its licences, and says nothing of where it was built", () => {
  for (const part of [
    "LICENSE",
    "LICENSE-third-party",
    "SDL2",
    "FreeType",
    "DejaVu",
    "Emscripten",
    "npm/@codemirror/view",
  ]) {
    assert.ok(fs.existsSync(`${PACKAGE}/licences/${part}`), part);
  }
  for (const file of ["skulk.js", "skulk.wasm", "skulk.mjs", "skulk-core.wasm", "index.html"]) {
    const content = fs.readFileSync(`${PACKAGE}/${file}`);
    for (const place of [`${SOURCE}/`, "/pinned/"]) assert.ok(!content.includes(place), `${file} names ${place}`);
  }
  assert.doesNotMatch(fs.readFileSync(`${SOURCE}/web/package-lock.json`, "utf8"), /"resolved"/);
});
