// The ES module, as a JavaScript host uses it.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { buildSync } from "esbuild";
import { NATIVE, PACKAGE, records, run, SOURCE, sceneRunning, scratch } from "./harness.mjs";

const { load, ActorValue } = await import(`${PACKAGE}/skulk.mjs`);
const skulk = await load();
const HEADERS = `${SOURCE}/runtime/include/skulk`;
const SHOWCASE = `${SOURCE}/demos/showcase/scene.lua`;

function worldOf(t, scene, options = {}) {
  const world = skulk.createWorld({ readFile: (path) => (path === "scene.lua" ? scene : undefined), ...options });
  t.after(() => world.destroy());
  if (scene) world.loadScene("scene.lua");
  return world;
}

function steps(world, count) {
  for (let step = 0; step < count; step++) world.step();
  return world.hash();
}

const ofKind = (world, kind) => world.events().filter((event) => event.kind === kind);
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

test("every struct is laid out as the compiler has it", async (t) => {
  const built = buildSync({ entryPoints: [`${SOURCE}/web/host/layouts.ts`], format: "esm", write: false });
  const { layouts } = await import(`data:text/javascript,${encodeURIComponent(built.outputFiles[0].text)}`);
  const lines = fs.readdirSync(HEADERS).map((header) => `#include <skulk/${header}>`);
  for (const [name, { size, fields }] of Object.entries(layouts)) {
    const type = `skulk_${snake(name)}`;
    lines.push(`_Static_assert(sizeof(${type}) == ${size}, "change web/host/layouts.ts");`);
    for (const field of fields)
      lines.push(`_Static_assert(offsetof(${type}, ${snake(field.name)}) == ${field.offset}, "");`);
  }
  run(["emcc"], ["-fsyntax-only", `-I${HEADERS}/..`, "check.c"], { cwd: scratch(t, { "check.c": lines.join("\n") }) });
});

test("every call on a world in the headers is a method", (t) => {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(worldOf(t))).map(snake);
  const headers = fs.readdirSync(HEADERS).filter((name) => name !== "view.h");
  const text = headers.map((name) => fs.readFileSync(`${HEADERS}/${name}`, "utf8")).join();
  const calls = [...text.matchAll(/skulk_(\w+)\((?:const )?skulk_world \*world/g)].map(([, name]) => name);
  // A failure is thrown, and files are the host's to read and write.
  assert.deepEqual(calls.filter((name) => !methods.includes(name)).sort(), ["error", "load", "save"]);
});

test("the manual's example type-checks against the package, and runs", (t) => {
  const [, example] = /```ts\n(.*?)```/s.exec(fs.readFileSync(`${SOURCE}/docs/web.md`, "utf8"));
  const misuse = '// @ts-expect-error\nexport const wrong = () => world.spawn("zombie", { x: "left" });';
  const cwd = scratch(t, { "host.mts": `${example}\n${misuse}` });
  fs.cpSync(PACKAGE, `${cwd}/node_modules/skulk`, { recursive: true });
  run([`${SOURCE}/web/node_modules/.bin/tsc`], ["--strict", "--module", "nodenext", "--target", "es2022", "host.mts"], {
    cwd,
  });
  assert.match(run([process.execPath], ["host.mjs"], { cwd }).stdout, /zombie enters chase/);
});

test("hashes, saves and recordings are the native command's", (t) => {
  const cwd = scratch(t);
  const native = (...flags) => {
    const { stdout } = run(
      NATIVE,
      ["run", SHOWCASE, "--seed", 5, "--ticks", 100, "--poses", 100, "--trace", "-", ...flags],
      { cwd },
    );
    return records(stdout).findLast(({ kind }) => kind === "hash").hash;
  };
  const world = worldOf(t, null, { seed: 5, readFile: undefined });
  world.record();
  world.loadScene(SHOWCASE);
  const at100 = steps(world, 100);
  assert.equal(at100, native("--save", "native.sav", "--record", "native.skrec"));
  fs.writeFileSync(`${cwd}/web.sav`, world.saveBytes());
  const at200 = steps(world, 100);
  assert.equal(native("--load", "web.sav"), at200);
  fs.writeFileSync(`${cwd}/web.skrec`, world.recordingBytes());
  assert.match(run(NATIVE, ["replay", "web.skrec"], { cwd }).stdout, /200 of 200 ticks: every hash matches/);

  world.seek(100);
  assert.equal(world.hash(), at100);
  assert.throws(() => world.setInput("left", 1), { status: "busy" });
  world.goLive();
  world.loadBytes(fs.readFileSync(`${cwd}/native.sav`));
  assert.equal(steps(world, 100), at200);

  const replay = skulk.replay(fs.readFileSync(`${cwd}/native.skrec`));
  t.after(() => replay.destroy());
  assert.equal(steps(replay, 100), at100);
  assert.equal(replay.getTimeline().mismatched, false);
  assert.throws(() => skulk.replay(new Uint8Array(99)), { status: "bad_file", message: /recording/ });
});

test("a snapshot goes back exactly, even after the memory has grown", (t) => {
  const world = worldOf(t, null, { readFile: undefined });
  world.loadScene(SHOWCASE);
  steps(world, 30);
  const snapshot = world.takeSnapshot();
  const later = steps(world, 60);
  for (let index = 0; index < 20_000; index++) world.spawn("puppet", { x: index * 30, y: -500 });
  world.step();
  world.restore(snapshot);
  assert.equal(world.tick(), 30);
  assert.equal(steps(world, 60), later);
  assert.equal(world.takeSnapshot(snapshot), snapshot);
  assert.throws(() => worldOf(t).restore(snapshot), { status: "bad_argument" });
  snapshot.free();
  assert.throws(() => world.restore(snapshot), { status: "bad_argument" });
});

test("plain data crosses whole", (t) => {
  const world = worldOf(t);
  const actor = new ActorValue(world.spawn("puppet"));
  const mixed = new Map([
    [2, true],
    ["k", false],
  ]);
  const values = [
    1.5,
    -3,
    -0,
    2n ** 62n,
    "\ufeffé\0🦊",
    Uint8Array.of(255),
    actor,
    [],
    [1, [2]],
    { a: { b: 1 } },
    mixed,
  ];
  for (const value of [...values, JSON.parse('{"__proto__": {"x": 1}}'), undefined]) {
    world.setMem(0, "key", value);
    assert.deepEqual(world.getMem(0, "key"), value);
  }
  world.setMem(0, "key", { a: [1, 2] });
  world.setValue(0, ["mem", "key", "a", 2], "two");
  assert.deepEqual(world.getMem(0, "key"), { a: [1, "two"] });
  const loop = {};
  loop.loop = loop;
  for (const value of [loop, () => {}, new Date(), Symbol(), 2n ** 63n]) {
    assert.throws(() => world.setMem(0, "key", value), { name: "SkulkError", status: "bad_argument" });
  }
});

test("functions, actions and events", (t) => {
  const world = worldOf(
    t,
    sceneRunning(`self:emit("sum", world:call("add", 2, 3))
    self:emit("raised", select(2, pcall(world.call, world, "fail")))
    self:emit("done", select(2, self:perform("wave", { times = 2 })))`),
  );
  world.registerFunction("add", (actor, a, b) => ({ actor, sum: a + b }));
  world.registerFunction("fail", () => world.destroy());
  world.registerAction("wave");
  world.step();
  const [sum, raised] = ofKind(world, "emit");
  assert.deepEqual(sum.data, { actor: 1, sum: 5 });
  assert.match(raised.data, /cannot be destroyed from its own callback/);
  const [{ action, name, data }] = ofKind(world, "action");
  assert.deepEqual([name, data], ["wave", { times: 2 }]);
  world.finishAction(action, "waved");
  world.step();
  assert.equal(ofKind(world, "emit")[0].data, "waved");
});

test("the level, bodies, queries and drawing", (t) => {
  const world = worldOf(t);
  const wall = world.addWall({ x: 100, y: -50, w: 10, h: 100 });
  const ball = world.spawn("puppet", { x: 50, name: "ball", tags: ["toy"], params: { radius: 5 } });
  assert.equal(world.find("ball"), ball);
  assert.deepEqual([world.raycast(0, 0, 200, 0).x, world.raycast(0, 0, 200, 0, "toy").actor], [100, ball]);
  assert.equal(Math.round(world.shapecast({ radius: 10 }, 0, 30, 200, 30).x), 90);
  assert.deepEqual([world.near(40, 0, 10), world.overlapping({ w: 4, h: 4 }, 50, 0)], [[ball], [ball]]);
  assert.deepEqual(world.nearestFree({ radius: 1 }, 0, 0, 5), { x: 0, y: 0 });
  world.setVelocity(ball, 0, 60);
  world.advance(0.1);
  assert.equal(Math.round(world.getPose(ball).y), world.tick());
  assert.deepEqual(world.poses("toy"), [world.getPose(ball)]);
  world.setGravity(1, 2);
  assert.deepEqual(world.gravity(), { x: 1, y: 2 });
  const drawn = [];
  world.draw({
    layers: ["walls", "bodies"],
    circle: ({ pose }, _x, _y, radius) => drawn.push([pose.name, radius]),
    polygon: ({ layer }, points) => drawn.push([layer, points.length]),
  });
  assert.deepEqual(drawn, [
    ["walls", 4],
    ["ball", 5],
  ]);
  world.removeWall(wall);
  assert.equal(world.raycast(0, 0, 200, 0), undefined);
  world.setGrid(10, [".#"]);
  assert.equal(world.raycast(0, 5, 200, 5).x, 10);

  const castle = worldOf(t, null, { readFile: undefined });
  castle.loadScene(`${SOURCE}/demos/castle/scene.lua`);
  const images = new Set();
  castle.drawTiles({ tile: ({ image }) => images.add(image) });
  assert.deepEqual([...images], [`${SOURCE}/demos/castle/tiles.png`]);
});

test("shown strings and telegraphs", (t) => {
  const world = worldOf(t, sceneRunning("self:show('mood', 'grim') self:telegraph { radius = 8, seconds = 1 }"));
  steps(world, 31);
  const [{ actor, shown }] = world.poses();
  assert.deepEqual(shown, { mood: "grim" });
  const { stateSeconds, texts, telegraphs } = world.getDisplay(actor);
  assert.deepEqual([stateSeconds, texts], [0.5, { mood: { text: "grim", seconds: 0.5 } }]);
  assert.deepEqual(
    telegraphs.map(({ radius, progress, color, follows }) => [radius, progress, color, follows]),
    [[8, 0.5, "red", true]],
  );
});

test("bullets come as typed arrays", (t) => {
  const world = worldOf(t, sceneRunning("self:fire { ring = true, count = 4, speed = 60, variant = 2 }"));
  steps(world, 5);
  const { count, vx, vy, variant, volleys } = world.bullets();
  assert.deepEqual([count, world.getStats().bullets, volleys[0].count, volleys[0].source], [4, 4, 4, 1]);
  assert.deepEqual(
    [...vx].map((x, index) => Math.round(Math.hypot(x, vy[index]))),
    [60, 60, 60, 60],
  );
  assert.deepEqual([...variant], [2, 2, 2, 2]);
});

test("mistakes are thrown, and the world goes on", (t) => {
  let said = 0;
  const log = (level) => assert.fail(`the host's own bug at a ${level} ${said++}`);
  const world = worldOf(t, sceneRunning('print("a") print("b") self:emit("went on")'), { log });
  assert.throws(() => world.step(), /own bug at a print 0/);
  assert.equal(ofKind(world, "emit").length, 1);
  assert.throws(() => world.spawn("nobody"), { status: "not_found", message: /nobody/ });
  assert.throws(() => world.spawn("puppet", { xx: 1 }), /no option 'xx'/);
  assert.throws(() => world.spawn("puppet", { x: "1" }), { status: "bad_argument" });
  assert.throws(() => world.despawn(1.5), { status: "bad_argument" });
  assert.throws(() => world.loadBytes(new Uint8Array(5)), { status: "bad_file" });
  assert.throws(() => skulk.createWorld({ tickRate: 5000 }), /tick_rate/);
  assert.throws(() => skulk.createWorld({ maxActors: 2 ** 32 }), /maxActors/);
  world.destroy();
  assert.throws(() => world.step(), /destroyed/);
});

test("the host moves an enemy, and its fence stops it", (t) => {
  const scene = 'world:spawn("zombie") world:spawn("puppet", { x = 70, tags = { "player" } })';
  const world = worldOf(t, scene, { hostTag: "enemy" });
  assert.equal(world.hostBody(2), undefined);
  const zombie = { ...world.hostBody(1), actor: 1, vx: 0, vy: 0 };
  assert.equal(zombie.radius, 8);
  for (let tick = 0; tick < 120; tick++) {
    world.step();
    for (const { vx, vy } of world.commands()) Object.assign(zombie, { vx, vy });
    zombie.x = Math.min(zombie.x + zombie.vx / 60, 30);
    world.syncBodies([zombie], zombie.x === 30 ? [{ actor: 1, nx: -1 }] : []);
  }
  assert.deepEqual([world.getPose(1).state, world.getPose(1).x], ["chase", 30]);
  assert.throws(() => world.syncBodies([{ actor: 2, x: 0, y: 0 }]), /not the host's/);
});
