// index.html, as its visitor uses it. Screenshots are left in build-dist-web/screenshots.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { deflateRawSync } from "node:zlib";
import { unzipSync } from "fflate";
import { ADDRESS, ORIGIN, Visitor } from "./browser.mjs";
import { NATIVE, PACKAGE, run, SOURCE, sceneRunning, scratch } from "./harness.mjs";

const EXAMPLES = JSON.parse(fs.readFileSync(`${SOURCE}/web/playground/examples.json`, "utf8"));
const ZOMBIE = fs.readFileSync(`${SOURCE}/scripts/enemies/zombie.lua`, "utf8");

const pack = (data) => `${ADDRESS}#share=${deflateRawSync(JSON.stringify(data)).toString("base64url")}`;
const linkTo = (edits, open) => pack({ example: "showcase", open, edits: Object.entries(edits) });

/** One large actor fills the middle of the screen. */
const YARD = 'world:spawn("dummy", { name = "big", x = 0, y = 0 })';
const dummy = (word) => `return { body = { radius = 100 }, initial = "count", states = { count = function(self)
  for round = 1, 1e9 do
    self:wait(0.2)
    print("${word}", round, "right", world:input("right"), "action", world:input("action"))
  end
end } }`;
const yard = () => linkTo({ "scene.lua": YARD, "dummy.lua": dummy("old") }, "dummy.lua");

test("every example plays and is drawn", async (t) => {
  const visitor = await Visitor.arrive(t);
  for (const { name, open } of EXAMPLES) {
    await visitor.page.selectOption("#example", name);
    await visitor.sees('.tab[aria-current="true"]', open);
    await visitor.plays(40);
    await visitor.picture(name);
    assert.ok((await visitor.colours()) > 100, name);
    assert.equal(await visitor.page.locator("#problems .row, #log .error, #log .warning").count(), 0, name);
  }
});

test("sounds play once a key has been pressed, until it is muted", async (t) => {
  const scene = sceneRunning('while true do world:emit("view.sound", "./art/slam.ogg") self:wait(0.1) end');
  const visitor = await Visitor.arrive(t, pack({ example: "arena", open: "scene.lua", edits: [["scene.lua", scene]] }));
  await visitor.page.evaluate(() => {
    window.heard = [];
    AudioBufferSourceNode.prototype.start = function () {
      window.heard.push(this.buffer.duration);
      this.onended();
    };
  });
  const heard = () => visitor.page.evaluate(() => window.heard.splice(0));
  await visitor.plays(20);
  assert.deepEqual(await heard(), []);
  await visitor.page.keyboard.press("d");
  await visitor.page.waitForFunction(() => window.heard.length);
  await visitor.page.click("#mute");
  await visitor.plays(20);
  assert.ok(Math.abs((await heard())[0] - 0.6) < 0.05);
  await visitor.plays(20);
  assert.deepEqual(await heard(), []);
});

test("a zombie that is clicked opens its script", async (t) => {
  const visitor = await Visitor.arrive(t);
  await visitor.plays(130);
  await visitor.page.click('.tab:text-is("scene.lua")');
  await visitor.page.click("#pause");
  await visitor.sees("#pause", "Play");
  await visitor.page.locator("#timeline").fill("70");
  await visitor.sees("#clock", "tick 70 ");
  await visitor.page.click("#game", { position: { x: 230, y: 186 } }); // where one is at that tick
  await visitor.sees("#chosen", /zombie #\d+\s*walk\s*waits for .*zombie\.lua:\d+/);
  await visitor.sees(".cm-line.waits", "self:");
  await visitor.page.click("#takeOver");
  await visitor.plays(20);
  await visitor.picture("inspecting");
});

test("it plays from a file, on a small dense screen", async (t) => {
  const screen = { viewport: { width: 420, height: 800 }, deviceScaleFactor: 2 };
  const visitor = await Visitor.arrive(t, pathToFileURL(`${PACKAGE}/index.html`).href, screen);
  await visitor.plays();
  await visitor.picture("small");
  assert.ok((await visitor.colours()) > 100);
  assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), 420);
});

test("keys reach the game only while it has the focus", async (t) => {
  const visitor = await Visitor.arrive(t, yard());
  await visitor.plays();
  await visitor.page.keyboard.down("d");
  await visitor.page.keyboard.down("Space");
  await visitor.sees("#log div:last-child", /right\s+1\S*\s+action\s+1/);
  await visitor.page.click(".cm-line >> nth=-1");
  await visitor.sees("#log div:last-child", /right\s+0\S*\s+action\s+0/);
  await visitor.page.keyboard.type(" -- pause");
  await visitor.sees(".cm-line", "-- pause");
  await visitor.plays();
});

test("an edit reloads in the running game, and an error is marked while the old code plays on", async (t) => {
  const visitor = await Visitor.arrive(t, yard());
  await visitor.sees("#log div", /old\s+3/);
  await visitor.writes("dummy.lua", dummy("new"));
  await visitor.sees("#log div", /^new/);
  assert.equal(await visitor.page.locator("#log div", { hasText: /^new\s+1\s/ }).count(), 0, "it kept its place");

  await visitor.writes("dummy.lua", dummy("newer").replace("self:wait(0.2)", "local = 0.2"));
  await visitor.sees(".cm-line.wrong", "local = 0.2");
  await visitor.sees(".remark", "<name> expected");
  await visitor.sees("#problems .place", "dummy.lua:3");
  await visitor.plays(30);
  await visitor.sees("#log div:last-child", /^new\s/);

  await visitor.writes("dummy.lua", dummy("newest").replace("self:wait(0.2)", "self:wait(nil + 1)"));
  await visitor.sees("#problems", "An actor has stopped");
  await visitor.sees(".cm-line.wrong", "nil + 1");
  await visitor.writes("dummy.lua", dummy("mended"));
  await visitor.sees("#log div", /^mended/);
  await visitor.seesNo(".wrong");
});

test("a click shows an actor's state and line; pause, step and rewind", async (t) => {
  const visitor = await Visitor.arrive(t, yard());
  await visitor.plays(130);
  await visitor.page.click('.tab:text-is("scene.lua")');
  await visitor.page.click("#game");
  await visitor.sees("#chosen", /big #1\s*count\s*waits for .*dummy\.lua:3/);
  await visitor.sees(".cm-line.waits", "self:wait(0.2)");

  await visitor.page.click("#pause");
  await visitor.sees("#pause", "Play");
  const paused = await visitor.tick();
  await visitor.page.click("#step");
  await visitor.sees("#clock", `tick ${paused + 1} `);
  await visitor.page.click("#rewind");
  await visitor.sees("#clock", `tick ${paused - 59} `);
  await visitor.page.locator("#timeline").fill("20");
  await visitor.sees("#clock", "tick 20 ");

  await visitor.writes("dummy.lua", "return {\n=");
  await visitor.sees("#problems .place", "dummy.lua:2");
  await visitor.writes("dummy.lua", dummy("again"));
  await visitor.seesNo(".wrong");
  await visitor.page.click("#takeOver");
  await visitor.sees("#log div", /^again\s+[23]\s/);
  await visitor.page.click("#restart");
  await visitor.sees("#log div", /^again\s+1\s/);
});

test("edits survive a refresh, even broken ones, and can be downloaded and reset", async (t) => {
  const visitor = await Visitor.arrive(t);
  await visitor.writes("zombie.lua", ZOMBIE.replace("return {", "return { { = "));
  await visitor.page.reload();
  await visitor.sees(".tab.edited.wrong", "zombie.lua");
  await visitor.page.click("#problems .place");
  await visitor.sees(".cm-line.wrong", "return { { =");
  await visitor.plays();
  await visitor.picture("error");
  assert.match(await visitor.answers("#reset", false), /zombie\.lua/);
  await visitor.sees(".tab.edited");
  await visitor.answers("#reset", true);
  await visitor.seesNo(".tab.edited, .wrong");
  assert.equal(await visitor.page.evaluate(() => localStorage.length), 0);

  await visitor.page.selectOption("#example", "castle");
  await visitor.sees(".tab", "thief.lua");
  await visitor.answers('[title="New script"]', true, "extra");
  await visitor.writes("extra.lua", 'print("from the pâge") return {}');
  await visitor.writes("scene.lua", `require("extra")\n${fs.readFileSync(`${SOURCE}/demos/castle/scene.lua`)}`);
  await visitor.sees("#log div", "from the pâge");
  const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.page.click("#download")]);
  const cwd = scratch(t, unzipSync(fs.readFileSync(await download.path())));
  assert.deepEqual(fs.readFileSync(`${cwd}/castle/tiles.png`), fs.readFileSync(`${SOURCE}/demos/castle/tiles.png`));
  const played = run(
    ["env", "SDL_VIDEODRIVER=dummy", ...NATIVE],
    ["play", "castle/scene.lua", "--screenshot", "a.png"],
    { cwd },
  );
  assert.match(played.stdout + played.stderr, /from the pâge/);
});

test("the game goes on if the browser withholds a frame", async (t) => {
  const visitor = await Visitor.arrive(t);
  await visitor.plays();
  await visitor.page.workers()[0].evaluate(
    () =>
      new Promise((withheld) => {
        const real = self.requestAnimationFrame;
        self.requestAnimationFrame = () => {
          self.requestAnimationFrame = real;
          withheld();
          return 0;
        };
      }),
  );
  await visitor.plays(60);
});

test("a link carries edits, and leaves the visitor's own alone until they agree", async (t) => {
  const sender = await Visitor.arrive(t);
  await sender.writes("scene.lua", 'print("thëirs")');
  const link = await sender.shares();
  await sender.page.close();

  const visitor = await Visitor.arrive(t);
  await visitor.writes("scene.lua", 'print("mine")');
  await visitor.page.goto(link);
  await visitor.sees("#log div", "thëirs");
  await visitor.writes("scene.lua", 'print("theirs, changed")');
  await visitor.page.reload();
  await visitor.sees("#log div", "theirs, changed");
  assert.match(await visitor.answers("#keep", false), /replaces your own edits to scene\.lua/);
  await visitor.page.click("#leave");
  await visitor.sees("#log div", "mine");
  await visitor.seesNo("#shared");

  await visitor.page.goto(link);
  await visitor.answers("#keep", true);
  await visitor.seesNo("#shared");
  await visitor.page.reload();
  await visitor.sees("#log div", "theirs, changed");
});

test("a second tab takes the first one's edits", async (t) => {
  const visitor = await Visitor.arrive(t, yard());
  const other = await visitor.page.context().newPage();
  await other.goto(yard());
  await visitor.writes("dummy.lua", dummy("elsewhere"));
  await other.locator(".cm-line", { hasText: "elsewhere" }).waitFor();
});

test("what a link says stays text, and a bad link is refused", async (t) => {
  const markup = "<img src=x onerror=alert(1)></script><i id=planted>";
  const scene = `print("${markup}")
    world:define("a", { body = { radius = 100 }, initial = "s", states = { s = function(self) self:await("${markup}") end } })
    world:define("b", { initial = "s", states = { s = function() error("${markup}") end } })
    world:spawn("a", { name = "${markup}" }) world:spawn("b")`;
  const visitor = await Visitor.arrive(t, linkTo({ "scene.lua": scene }, "scene.lua"));
  await visitor.plays();
  await visitor.page.click("#game");
  for (const place of ["#log", "#problems", "#chosen b", "#chosen .said", ".remark"]) await visitor.sees(place, markup);
  await visitor.picture("shared");
  assert.equal(await visitor.page.locator("#planted, img[src]").count(), 0);

  for (const [link, why] of [
    [`${ADDRESS}#share=%%%`, "damaged"],
    [linkTo({ "../up.lua": "" }), "cannot be a script"],
    [yard().slice(0, -20), "damaged"],
    [linkTo({ [`${markup}.lua`]: "" }), "cannot be a script"],
    [linkTo({ "scene.lua": " ".repeat(50e6) }), "more than 1 MB"],
    [linkTo({ "scene.lua": 5 }), "damaged"],
    [pack({ example: "__proto__", edits: [] }), "does not have"],
  ]) {
    await visitor.page.goto(link);
    await visitor.sees("#toast", why);
    await visitor.seesNo("#shared");
  }
  await visitor.plays();
  assert.equal(await visitor.page.evaluate(() => localStorage.length), 0);
});

test("a runaway script does not freeze the tab", async (t) => {
  const visitor = await Visitor.arrive(t, linkTo({ "scene.lua": sceneRunning("while true do end") }, "scene.lua"));
  await visitor.sees(".cm-line.wrong", "while true do end");
  await visitor.plays();
  await visitor.writes("scene.lua", sceneRunning('local function f() return ("x"):gsub("x", f) end f()'));
  await visitor.sees(".remark", "stack overflow");

  // Each stays within its budget, so only the page can stop them.
  const busy = sceneRunning("while true do for _ = 1, 5e6 do end self:wait_tick() end");
  await visitor.writes("scene.lua", `${busy} for _ = 1, 50000 do world:spawn("doer") end`);
  await visitor.sees("#stopped", "busy for five seconds");
  await visitor.picture("stopped");
  await visitor.writes("scene.lua", 'print("calm")');
  await visitor.sees("#log div", "calm");
  await visitor.seesNo("#stopped");
});

test("the ES module runs in a browser too", async (t) => {
  const visitor = await Visitor.arrive(t, `${ORIGIN}/blank.html`);
  const play = async (module) => {
    const world = (await (await import(module)).load()).createWorld({ seed: 3 });
    world.spawn("zombie");
    for (let step = 0; step < 300; step++) world.step();
    return world.hash();
  };
  assert.equal(await visitor.page.evaluate(play, "/skulk.mjs"), await play(`${PACKAGE}/skulk.mjs`));
  assert.deepEqual(visitor.faults.splice(0), [`${ORIGIN}/skulk.mjs`, `${ORIGIN}/skulk-core.wasm`]);
});
