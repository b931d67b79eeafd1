// The tests take the package from dist/web, and the native command from SKULK_PEER. `./dev test --web` runs them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const SOURCE = path.resolve(fileURLToPath(import.meta.url), "../../..");
export const PACKAGE = `${SOURCE}/dist/web`;
export const NATIVE = [process.env.SKULK_PEER ?? `${SOURCE}/build-test/skulk`];
export const WASM = [process.execPath, `${PACKAGE}/skulk.js`];

export function run([program, ...first], args, { cwd = SOURCE, status = 0 } = {}) {
  const done = spawnSync(program, [...first, ...args.map(String)], { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(
    done.status,
    status,
    `${program} ${args.join(" ")}\n${done.error ?? ""}${done.stdout?.slice(-2000)}${done.stderr}`,
  );
  return done;
}

export const records = (trace) => trace.trim().split("\n").map(JSON.parse);

/** A folder of these files, which goes when the test ends. */
export function scratch(t, files = {}) {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/skulk wéb `);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, data] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(`${folder}/${name}`), { recursive: true });
    fs.writeFileSync(`${folder}/${name}`, data);
  }
  return folder;
}

/** A scene of one actor, whose state runs `code`. That starts on line 2. */
export const sceneRunning = (code) =>
  `world:define("doer", { initial = "act", states = { act = function(self)\n${code}\nend } })\nworld:spawn("doer")\n`;
