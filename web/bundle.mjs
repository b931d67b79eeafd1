// usage: node bundle.mjs BUILD_FOLDER PACKAGE_FOLDER VERSION
// Writes the ES module, its types, the playground and their licences. Run by ./dev dist web.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { deflateSync, zipSync } from "fflate";

const here = path.dirname(fileURLToPath(import.meta.url));
const [build, out] = process.argv.slice(2, 4).map((folder) => path.resolve(folder));
const version = process.argv[4];
/** @type {Set<string>} */
const usedPackages = new Set();

/** @param {string[]} parts */
const read = (...parts) => fs.readFileSync(path.resolve(here, ...parts));

/** @param {string} entry @param {import("esbuild").BuildOptions} options */
function bundle(entry, options = {}) {
  const alias = { skulk_core: `${build}/web/skulk_core.js`, skulk_playground: `${build}/web/skulk_playground.js` };
  const common = { absWorkingDir: here, alias, bundle: true, minify: true, target: "es2022" };
  const { outputFiles, metafile } = buildSync({
    ...common,
    ...options,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const name = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name) usedPackages.add(name);
  }
  return outputFiles[0].text;
}

function writeModule() {
  fs.writeFileSync(
    `${out}/skulk.mjs`,
    bundle("host/index.ts", { format: "esm", minifyIdentifiers: false, minify: false }),
  );
  fs.copyFileSync(`${build}/web/skulk_core.wasm`, `${out}/skulk-core.wasm`);
  const types = `${build}/web/types`;
  execFileSync(`${here}/node_modules/.bin/tsc`, ["-p", `${here}/host`, "--outDir", types], { stdio: "inherit" });
  fs.mkdirSync(`${out}/types`);
  for (const name of ["index", "types", "world"]) {
    const text = read(types, `${name}.d.ts`).toString();
    fs.writeFileSync(`${out}/types/${name}.d.mts`, text.replaceAll('.js"', '.mjs"'));
  }
  fs.writeFileSync(`${out}/skulk.d.mts`, 'export * from "./types/index.mjs";\n');
  const manifest = {
    name: "skulk",
    version,
    description: "Lua state machines for a 2D game's enemies",
    license: "SEE LICENSE IN licences/",
    type: "commonjs", // for skulk.js, whatever the project round it is
    bin: { skulk: "skulk.js" },
    exports: { ".": { types: "./skulk.d.mts", default: "./skulk.mjs" }, "./skulk-core.wasm": "./skulk-core.wasm" },
  };
  fs.writeFileSync(`${out}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  fs.writeFileSync(`${out}/skulk.js`, `#!/usr/bin/env node\n${read(build, "skulk.js")}`, { mode: 0o755 });
  fs.copyFileSync(`${build}/skulk.wasm`, `${out}/skulk.wasm`);
}

/** Each example's folder, but for saves and hidden files, and copies of the bundled enemies that it shows. */
function exampleFiles() {
  /** @type {{name: string, title: string, open: string, folder: string, enemies?: string[], reword?: Record<string, string>}[]} */
  const examples = JSON.parse(read("playground/examples.json").toString());
  /** @type {Record<string, Uint8Array>} */
  const files = { "examples.json": Buffer.from(JSON.stringify(examples, ["name", "title", "open"])) };
  for (const { name, open, folder, enemies = [], reword = {} } of examples) {
    const root = path.resolve(here, "..", folder);
    for (const enemy of enemies) files[`examples/${name}/${enemy}.lua`] = read(`../scripts/enemies/${enemy}.lua`);
    for (const file of fs.readdirSync(root, { recursive: true, encoding: "utf8" }).sort()) {
      if (/(^|\/)\.|\.sav$/.test(file) || !fs.statSync(`${root}/${file}`).isFile()) continue;
      files[`examples/${name}/${file}`] = read(root, file);
    }
    if (!files[`examples/${name}/${open}`]) throw new Error(`the example ${name} has no ${open}`);
    for (const [old, fresh] of Object.entries(reword)) {
      const scene = files[`examples/${name}/scene.lua`].toString();
      if (!scene.includes(old)) throw new Error(`the scene of the example ${name} does not say '${old}'`);
      files[`examples/${name}/scene.lua`] = Buffer.from(scene.replace(old, fresh));
    }
  }
  return files;
}

function writePlayground() {
  const files = exampleFiles();
  files["worker.js"] = Buffer.from(bundle("playground/worker/main.ts"));
  for (const font of ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"]) files[`fonts/${font}`] = read(build, "fonts", font);
  const data = {
    "files-data": zipSync(files, { level: 9, mtime: "2000-01-01T12:00" }),
    "wasm-data": deflateSync(read(build, "web/skulk_playground.wasm"), { level: 9 }),
  };
  const script = bundle("playground/page/main.ts");
  // The browser itself then refuses any request, and any script but ours.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
  ];
  /** @type {Record<string, string>} */
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    style: `<style>${bundle("playground/page.css")}</style>`,
    data: Object.entries(data)
      .map(([id, bytes]) => `<script type="text/plain" id="${id}">${Buffer.from(bytes).toString("base64")}</script>`)
      .join("\n"),
    script: `<script>${script}</script>`,
  };
  const page = read("playground/index.html").toString();
  fs.writeFileSync(
    `${out}/index.html`,
    page.replace(/<!--(\w+)-->/g, (_comment, name) => parts[name]),
  );
}

function copyLicences() {
  for (const name of usedPackages) {
    const folder = `${here}/node_modules/${name}`;
    const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    fs.cpSync(`${folder}/${licence}`, `${out}/licences/npm/${name}/${licence}`);
  }
}

writeModule();
writePlayground();
copyLicences();
