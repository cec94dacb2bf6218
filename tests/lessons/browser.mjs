// Uses pages in headless Chromium as a reader does, through its DevTools protocol on a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export class Browser {
  /** Scripts that failed, files that did not load, and anything asked of the network. */
  troubles = [];
  #process;
  #session;
  #replies = new Map();
  #lastId = 0;

  static async start(chromium, profile) {
    const flags = [
      "--headless",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--remote-debugging-pipe",
      `--user-data-dir=${profile}`,
    ];
    // Chromium will not start as root with its sandbox on.
    if (process.geteuid() === 0) flags.push("--no-sandbox");
    const browser = new Browser(spawn(chromium, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] }));
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.#session = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Network", "Runtime"]) await browser.send(`${domain}.enable`);
    return browser;
  }

  constructor(process) {
    this.#process = process;
    let unread = "";
    process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    process.on("exit", () => {
      for (const { reject } of this.#replies.values()) reject(new Error("Chromium has ended."));
    });
  }

  #receive({ id, result, error, method, params }) {
    if (error) this.#replies.get(id).reject(new Error(error.message));
    else if (id) this.#replies.get(id).resolve(result);
    else if (method === "Runtime.exceptionThrown") this.troubles.push(params.exceptionDetails.exception.description);
    else if (method === "Network.loadingFailed" && !params.canceled) this.troubles.push(params.errorText);
    else if (method === "Network.requestWillBeSent" && !/^(file|data):/.test(params.request.url)) {
      this.troubles.push(`fetched ${params.request.url}`);
    }
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    return new Promise((resolve, reject) => this.#replies.set(id, { resolve, reject }));
  }

  async stop() {
    const ended = once(this.#process, "exit");
    this.#process.kill();
    await ended;
  }

  /** Calls a function in the page, and returns its result. */
  async ask(question, ...values) {
    const expression = `(${question})(...${JSON.stringify(values)})`;
    const reply = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  /** Asks until the answer is true. While one page replaces another, asking may fail. */
  async until(question, ...values) {
    for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(50)) {
      if (await this.ask(question, ...values).catch(() => false)) return;
    }
    throw new Error(`This never became true of ${JSON.stringify(values)}: ${question}`);
  }

  /** Does something that leads to another page, and waits until that page is ready. */
  async #leave(action) {
    const left = await this.ask(() => performance.timeOrigin);
    await action();
    await this.until((left) => performance.timeOrigin !== left && document.readyState === "complete", left);
    await this.ask(() => document.fonts.ready.then(() => new Promise(requestAnimationFrame)));
  }

  open(url) {
    return this.#leave(() => this.send("Page.navigate", { url }));
  }

  follow(selector) {
    return this.#leave(() => this.click(selector));
  }

  back() {
    return this.#leave(() => this.ask(() => void setTimeout(() => history.back())));
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: width < 600,
    });
  }

  /** Scrolls an element to the middle of the window, and returns where it then is. */
  reach(selector) {
    return this.ask((selector) => {
      const element = document.querySelector(selector);
      element.scrollIntoView({ block: "center", inline: "nearest" });
      const { x, y, width, height } = element.getClientRects()[0];
      return { x: x + width / 2, y: y + height / 2 };
    }, selector);
  }

  async click(selector) {
    const place = await this.reach(selector);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 });
    }
  }

  /** Replaces the selected text, as pasting does. */
  async paste(text) {
    await this.send("Input.insertText", { text });
    await this.send("Input.dispatchKeyEvent", { type: "keyUp", key: "v" });
  }
}
