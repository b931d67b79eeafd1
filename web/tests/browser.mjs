// The package served on the loopback address, and a visitor to it in headless Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PACKAGE, SOURCE } from "./harness.mjs";

const PICTURES = `${SOURCE}/build-dist-web/screenshots`;
const TYPES = { ".html": "text/html", ".mjs": "text/javascript", ".wasm": "application/wasm" };

const server = http.createServer(({ url }, response) => {
  if (url === "/blank.html") return response.writeHead(200, { "content-type": "text/html" }).end("<title></title>");
  const name = fs.readdirSync(PACKAGE).find((file) => url === `/${file}` && TYPES[path.extname(file)]);
  if (!name) return response.writeHead(204).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(name)] }).end(fs.readFileSync(`${PACKAGE}/${name}`));
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const ORIGIN = `http://127.0.0.1:${server.address().port}`;
export const ADDRESS = `${ORIGIN}/index.html`;

const onPath = process.env.PATH.split(path.delimiter).map((folder) => `${folder}/chromium`);
const launch = (...args) =>
  chromium.launch({ executablePath: onPath.find(fs.existsSync), args: ["--disable-quic", ...args] });
const browser = await launch("--enable-unsafe-swiftshader");
after(async () => {
  await browser.close();
  server.close();
});

export class Visitor {
  /** Somebody new, with empty storage. The test fails at any error in the page, and any request but for itself. */
  static async arrive(t, address = ADDRESS, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    context.setDefaultTimeout(60_000);
    const visitor = new Visitor();
    context.on("request", (request) => {
      if (request.url() !== address.split("#")[0] && !/^(blob|data):/.test(request.url()))
        visitor.faults.push(request.url());
    });
    visitor.page = await context.newPage();
    visitor.page.on("pageerror", (error) => visitor.faults.push(error.stack));
    visitor.page.on("console", (message) => message.type() === "error" && visitor.faults.push(message.text()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(visitor.faults, []);
    });
    await visitor.page.goto(address);
    return visitor;
  }

  faults = [];

  sees(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  seesNo(selector) {
    return this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  async tick() {
    return Number(/tick (\d+)/.exec(await this.page.textContent("#clock"))[1]);
  }

  /** Until the game has run this many more ticks. */
  async plays(ticks = 10) {
    await this.sees("#game.ready");
    const goal = (await this.tick()) + ticks;
    try {
      const hasCome = (least) => /\d+/.exec(document.getElementById("clock").textContent)[0] >= least;
      await this.page.waitForFunction(hasCome, goal, { polling: 20 });
    } catch (cause) {
      const shown = await this.page.locator("#clock, #pause, #stopped-why, #log").allTextContents();
      throw new Error(`the game did not reach tick ${goal}: ${shown.join(" | ")}`, { cause });
    }
  }

  /** Replaces the whole of a script. */
  async writes(file, text) {
    await this.page.click(`.tab:text-is("${file}")`);
    await this.page.click(".cm-content");
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  /** Clicks, answers the question that follows, and gives its words. */
  async answers(selector, yes, text) {
    const asked = this.page.waitForEvent("dialog").then(async (dialog) => {
      await (yes ? dialog.accept(text) : dialog.dismiss());
      return dialog.message();
    });
    await this.page.click(selector);
    return asked;
  }

  async shares() {
    await this.page.click("#share");
    await this.sees("#sharing[open]");
    const link = await this.page.inputValue("#link");
    await this.page.keyboard.press("Escape");
    return link;
  }

  picture(name) {
    return this.page.screenshot({ path: `${PICTURES}/${name}.png` });
  }

  /** How many colours the game shows, which is one if nothing is drawn. */
  async colours() {
    const png = await this.page.locator("#game").screenshot();
    return this.page.evaluate(async (bytes) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      pen.drawImage(picture, 0, 0);
      return new Set(new Uint32Array(pen.getImageData(0, 0, picture.width, picture.height).data.buffer)).size;
    }, png.toString("base64"));
  }
}
