// Run by `./dev test --vscode`. It tests the code that is in the .vsix, with a stand-in for VS Code's API.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

const { SKULK, VSIX } = process.env;
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "skulk é ")));
after(() => fs.rmSync(scratch, { recursive: true }));
const at = (...names) => path.join(scratch, ...names);
const skulk = (...words) => execFileSync(SKULK, words, { cwd: scratch, encoding: "utf8" });

function write(name, text, mode) {
  fs.mkdirSync(path.dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text, { mode });
}

execFileSync("cmake", ["-E", "tar", "xf", VSIX], { cwd: scratch });
write("node_modules/vscode.js", "");
const require = createRequire(at("extension/"));
const manifest = require("./package.json");
const [contribution] = manifest.contributes.debuggers;
const attributes = contribution.configurationAttributes.launch.properties;
const registered = {};
const settings = {};
const vscode = Object.assign(require("vscode"), {
  window: {},
  workspace: { getConfiguration: (section) => ({ get: (key) => settings[`${section}.${key}`] }) },
  debug: {
    registerDebugConfigurationProvider: (type, provider) =>
      Object.assign(registered, { [`${type} provider`]: provider }),
    registerDebugAdapterDescriptorFactory: (type, factory) =>
      Object.assign(registered, { [`${type} factory`]: factory }),
  },
  DebugAdapterExecutable: class {
    constructor(command, args, options) {
      Object.assign(this, { command, args, options });
    }
  },
});
require(`./${manifest.main}`).activate({ subscriptions: [] });

skulk("new", "game");
fs.mkdirSync(at("bin"));
fs.symlinkSync(SKULK, at("bin/skulk"));
Object.assign(process.env, { HOME: scratch, PATH: `.:${at("nowhere")}:${at("bin")}`, SDL_VIDEODRIVER: "dummy" });
const folderAt = (name) => name && { uri: { fsPath: at(name) } };

function pressF5(folder, file, given = {}) {
  vscode.window.activeTextEditor = file && { document: { uri: { scheme: "file", fsPath: at(file) } } };
  return registered[`${contribution.type} provider`].resolveDebugConfiguration(folderAt(folder), given);
}

function describeAdapter(setting = manifest.contributes.configuration.properties["skulk.path"].default) {
  settings["skulk.path"] = setting;
  return registered[`${contribution.type} factory`].createDebugAdapterDescriptor({ workspaceFolder: folderAt("game") });
}

/** Sends the requests at once, and gives all that the adapter says up to the text `last`. */
async function converse({ command, args, options }, requests, last) {
  const adapter = spawn(command, args, { ...options, timeout: 120000 });
  const closed = once(adapter, "close");
  for (const [index, [name, given]] of Object.entries(requests).entries()) {
    const body = JSON.stringify({ seq: index + 1, type: "request", command: name, arguments: given });
    adapter.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  let said = "";
  for await (const text of adapter.stdout.setEncoding("utf8")) {
    said += text;
    if (said.includes(last) || said.includes('"terminated"')) adapter.stdin.end();
  }
  await closed;
  return said
    .split(/Content-Length: \d+\r\n\r\n/)
    .slice(1)
    .map((body) => JSON.parse(body));
}

test("it holds its code and its terms, under Skulk's version", () => {
  const files = ["LICENSE.txt", "command.js", "extension.js", "package.json", "readme.md"];
  assert.deepEqual(fs.readdirSync(at("extension")).sort(), files);
  const [version] = skulk("--version").match(/\d+\.\d+\.\d+/);
  assert.equal(manifest.version, version);
  assert.ok(fs.readFileSync(at("extension.vsixmanifest"), "utf8").includes(`Id="skulk" Version="${version}"`));
  assert.deepEqual(manifest.activationEvents, [`onDebugResolve:${contribution.type}`]);
  assert.deepEqual(manifest.contributes.breakpoints, [{ language: "lua" }]);
});

test("it describes each flag of run and play, by its kind", () => {
  const flags = [...(skulk("run", "--help") + skulk("play", "--help")).matchAll(/^ {2}--(?!help)(\S+) (\S?).*/gm)];
  const names = new Set(["program", "cwd", "headless", "stopOnEntry", "args", ...flags.map((flag) => flag[1])]);
  assert.deepEqual(Object.keys(attributes).sort(), [...names].sort());
  for (const [line, name, value] of flags) {
    assert.equal(attributes[name].type === "boolean", !value, line);
    assert.equal(attributes[name].type.includes("array"), line.includes("(repeatable)"), line);
  }
});

test("it knows the starter's configurations, and leaves them as they are", () => {
  const { configurations } = require(at("game/.vscode/launch.json"));
  assert.deepEqual(contribution.initialConfigurations, [configurations[0]]);
  for (const each of configurations) {
    const { name, type, request, ...rest } = each;
    for (const key of Object.keys(rest)) assert.ok(key in attributes, key);
    assert.deepEqual(pressF5("game", "game/hero.lua", { ...each }), each);
  }
});

test("with no launch.json, F5 finds the scene", () => {
  write("game/levels/two/scene.lua", "");
  for (const [folder, file, program] of [
    ["game", "game/sentry.lua", "game/scene.lua"],
    ["game", "game/levels/two/foes/bat.lua", "game/levels/two/scene.lua"],
    ["game", "elsewhere/notes.txt", "game/scene.lua"],
    ["game", undefined, "game/scene.lua"],
    [undefined, "game/sentry.lua", "game/scene.lua"],
    ["game/art", "game/art/yard.lua", "game/art/yard.lua"],
  ]) {
    assert.equal(pressF5(folder, file).program, at(program));
  }
  assert.equal(pressF5("game", undefined, { noDebug: true }).noDebug, true);
  assert.throws(() => pressF5("bin"), /no scene\.lua here/);
});

test("it finds skulk, or says why not", async () => {
  for (const setting of [
    undefined,
    "",
    at("bin/skulk"),
    "~/bin/skulk",
    "../bin/skulk",
    `\${workspaceFolder}/../bin/skulk`,
  ]) {
    assert.equal((await describeAdapter(setting)).command, at("bin/skulk"));
  }
  write("bin/old", "#!/bin/sh\necho \"skulk: there is no command 'debug'\" >&2\nexit 2\n", 0o755);
  await assert.rejects(describeAdapter("skulk2"), /"skulk2" is not on the PATH.*skulk\.path/);
  await assert.rejects(describeAdapter("art"), /not on the PATH/);
  await assert.rejects(describeAdapter("./art"), /There is no file .*game\/art\..*skulk\.path/);
  await assert.rejects(describeAdapter("./hero.lua"), /does not run: .*EACCES/);
  await assert.rejects(describeAdapter("old"), /old debug" does not run: skulk: there is no command 'debug'/);
});

test("what F5 starts stops at a breakpoint", async () => {
  const lines = fs.readFileSync(at("game/sentry.lua"), "utf8").split("\n");
  const line = 1 + lines.findIndex((text) => /^\s+self:/.test(text));
  const requests = {
    initialize: { adapterID: contribution.type, pathFormat: "path" },
    launch: pressF5("game", "game/sentry.lua"),
    setBreakpoints: {
      source: { path: at("game/sentry.lua") },
      breakpoints: lines.slice(line).map((_, i) => ({ line: line + i })),
    },
    configurationDone: {},
  };
  const messages = await converse(await describeAdapter(), requests, '"stopped"');
  assert.deepEqual(
    messages.filter((message) => message.success === false),
    [],
  );
  assert.equal(messages.find((message) => message.event === "stopped").body.reason, "breakpoint");
});
