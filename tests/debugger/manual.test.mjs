// Does what docs/debugging.md says, row by row, through a client that is not ours.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const SKULK = path.resolve(process.env.SKULK);
const PAGE = fs.readFileSync(new URL("../../docs/debugging.md", import.meta.url), "utf8");
const STORY = /^## From a fault back to its cause\n(.*?)^## /ms.exec(PAGE)[1];

const blocks = (language) => [...STORY.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((m) => m[1]);
const quoted = (cell) => /`(.*?)`/.exec(cell)?.[1];

function writeGame(t) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "skulk-")));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const script of blocks("lua")) fs.writeFileSync(path.join(folder, /^-- (.*)/.exec(script)[1]), script);
  return folder;
}

function runAsTold(cwd) {
  return spawnSync(SKULK, blocks("sh")[0].trim().split(" ").slice(1), { cwd, encoding: "utf8" });
}

// The client can start only an adapter that takes no argument, so it is handed the pipes.
function startAdapter(t, cwd) {
  const adapter = spawn(SKULK, ["debug"], { cwd, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => adapter.kill());
  const client = new DebugClient("", "", "skulk");
  client.defaultTimeout = 120_000;
  client.connect(adapter.stdout, adapter.stdin);
  return { client, ended: once(adapter, "exit") };
}

test("the bug is found by going backwards from its fault, and the fix cures it", async (t) => {
  const folder = writeGame(t);
  const source = { path: path.join(folder, "watchman.lua") };
  const crash = runAsTold(folder);
  assert.equal(crash.status, 1);
  assert.ok(crash.stderr.startsWith(blocks("text")[0]), crash.stderr);

  const { client, ended } = startAdapter(t, folder);
  const capabilities = (await client.initializeRequest()).body;
  assert.ok(capabilities.supportsStepBack);
  let threadId;
  async function perform(action) {
    if (action === "Launch") {
      const filters = capabilities.exceptionBreakpointFilters.filter((each) => each.default).map((each) => each.filter);
      await client.launchRequest({ ...JSON.parse(`{${/with `("program".*?)`/.exec(STORY)[1]}}`), headless: true });
      await client.setExceptionBreakpointsRequest({ filters });
      return client.configurationDoneRequest();
    }
    if (action === "Step back") return client.stepBackRequest({ threadId });
    const [, line, way] = /^Break at line (\d+).*, and (reverse|continue)$/.exec(action);
    await client.setBreakpointsRequest({ source, breakpoints: [{ line: Number(line), condition: quoted(action) }] });
    return way === "reverse" ? client.reverseContinueRequest({ threadId }) : client.continueRequest({ threadId });
  }

  const rows = STORY.split("\n").filter((line) => /^\| [A-Z]/.test(line));
  assert.equal(rows.length, 6);
  for (const [action, place, expression, value] of rows.map((row) => row.slice(2).split(" | "))) {
    if (action !== "Stay") [{ threadId }] = (await Promise.all([client.waitForEvent("stopped"), perform(action)])).map((m) => m.body);
    assert.equal((await client.threadsRequest()).body.threads[0].id, threadId);
    const [frame] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
    const look = async (code) => (await client.evaluateRequest({ expression: code, frameId: frame.id })).body.result;
    assert.equal(frame.source.path, source.path);
    assert.equal(`line ${frame.line}, tick ${await look("world:tick()")}`, place, action);
    assert.equal(await look(quoted(expression)), quoted(value), action);
  }
  await client.disconnectRequest();
  assert.deepEqual(await ended, [0, null]);

  const [before, after] = blocks("diff")[0].split("\n").map((line) => line.slice(1));
  fs.writeFileSync(source.path, fs.readFileSync(source.path, "utf8").replace(before, after));
  assert.equal(runAsTold(folder).status, 0);
});

test("the client's own checks of a breakpoint, a variable and the end pass", async (t) => {
  const folder = writeGame(t);
  const { client } = startAdapter(t, folder);
  const place = { path: path.join(folder, "watchman.lua"), line: 8 };
  await client.hitBreakpoint({ program: path.join(folder, "yard.lua"), headless: true }, place);
  const [{ id: threadId }] = (await client.threadsRequest()).body.threads;
  const [frame] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
  const [{ variablesReference }] = (await client.scopesRequest({ frameId: frame.id })).body.scopes;
  const { variables } = (await client.variablesRequest({ variablesReference })).body;
  assert.deepEqual(
    variables.map(({ name, value }) => `${name} = ${value}`),
    ["self = watchman#1 'north'", "i = 1", "post = {x = 90, y = 0}"],
  );
  await client.setBreakpointsRequest({ source: { path: place.path }, breakpoints: [] });
  await Promise.all([
    client.assertOutput("console", "Ran 600 ticks"),
    client.waitForEvent("terminated"),
    client.continueRequest({ threadId }),
  ]);
});
