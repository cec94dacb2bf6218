// `debug --dap` under Microsoft's test client, and the extension that a workspace gets for VS Code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { join, relative } from "node:path";
import { test } from "node:test";
import { Learner, PROGRAM } from "./learner.mjs";

const require = createRequire(import.meta.url);
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const learner = new Learner();
const SOURCE = `#include <cstdio>
struct Pair { int low; float high; };
__device__ int twice(int x) {
    return 2 * x;
}
__global__ void fill(int* data, Pair pair) {
    int i = threadIdx.x;
    int value = pair.low;
    if (i % 2 == 0) {
        value = twice(i);
    }
    data[i] = value;
    while (pair.low == 0) {
        value = value / pair.high + 1;
    }
    float ratio = value / (float)i;
}
int main(int argc, char**) {
    int* data;
    cudaMalloc(&data, 32 * sizeof(int));
    fill<<<1, 32>>>(data, {argc == 1 ? 7 : 0, 1});
    cudaDeviceSynchronize();
    printf("é done\\n");
    cudaFree(data);
    return 3;
}
`;
const program = learner.save("a b/fill.cu", SOURCE);
const answer = join(learner.workspace, "01-indexing/bounds_guard.cu");

class Editor extends DebugClient {
  printed = "";

  static async start(context) {
    const editor = new Editor(PROGRAM, "", "cudalab", { cwd: learner.home, env: learner.environment });
    // The client gives its program one argument, and `debug --dap` is two.
    editor._runtime = "bash";
    editor._executable = learner.save("adapter.sh", 'exec "$CUDALAB_PROGRAM" debug --dap\n');
    editor.defaultTimeout = 200_000;
    editor.on("output", ({ body }) => {
      editor.printed += body.output;
    });
    await editor.start();
    context.after(() => editor.stop());
    return editor;
  }

  async configure(configuration) {
    await Promise.all([this.waitForEvent("initialized"), this.launch(configuration)]);
  }

  /** Sends a request that moves, and says why and where it stopped. */
  async move(command) {
    const [{ body }] = await Promise.all([this.waitForEvent("stopped"), this.send(command, { threadId: this.thread })]);
    this.thread = body.threadId;
    this.frames = (await this.stackTraceRequest({ threadId: this.thread })).body.stackFrames;
    return [body.reason, this.frames[0].line];
  }

  async value(expression, context = "watch") {
    return (await this.evaluateRequest({ expression, context, frameId: this.frames[0].id })).body.result;
  }

  /** Opens a scope and then variables, by their names. */
  async open(...names) {
    let list = (await this.scopesRequest({ frameId: this.frames[0].id })).body.scopes;
    for (const wanted of names) {
      this.reference = list.find(({ name }) => name === wanted).variablesReference;
      list = (await this.variablesRequest({ variablesReference: this.reference })).body.variables;
    }
    return Object.fromEntries(list.map(({ name, value }) => [name, value]));
  }

  async breakAt(path, ...breakpoints) {
    return (await this.setBreakpointsRequest({ source: { path }, breakpoints })).body.breakpoints;
  }
}

test("a program is stepped both ways, with its variables and its warp", async (context) => {
  const editor = await Editor.start(context);
  await editor.configure({ program });
  const [inKernel, inHost] = await editor.breakAt(program, { line: 9, condition: "i == 4" }, { line: 20 });
  assert.deepEqual([inKernel.verified, inKernel.line, inHost.verified], [true, 9, false]);
  assert.match(inHost.message, /Host code is not stepped/);

  assert.deepEqual(await editor.move("configurationDone"), ["breakpoint", 9]);
  assert.equal(editor.frames[0].source.path, program);
  assert.deepEqual([editor.frames[1].name, editor.frames[1].line], ["launch 1: fill<<<1, 32>>>", 21]);
  assert.deepEqual(await editor.open("Locals", "pair"), { low: "7", high: "1" });
  assert.equal((await editor.open("Locals", "data"))["[31]"], "<unset>");
  assert.equal((await editor.open("Built-in", "threadIdx")).x, "4");
  assert.equal((await editor.open("Warp", "i"))["lane 31"], "31");

  assert.deepEqual(await editor.move("next"), ["step", 10]);
  const { threads } = (await editor.threadsRequest()).body;
  assert.equal(threads.length, 32);
  assert.match(threads[5].name, /^Thread 5 of block 0 took the other branch/);
  assert.deepEqual(await editor.move("stepIn"), ["step", 4]);
  assert.equal(await editor.value("x + 1"), "5");
  await editor.move("stepOut");
  assert.deepEqual(await editor.move("next"), ["step", 12]);
  assert.equal(await editor.value("value"), "8");
  assert.deepEqual(await editor.move("stepBack"), ["step", 10]);
  assert.equal(await editor.value("value"), "7");
  assert.deepEqual(await editor.move("reverseContinue"), ["breakpoint", 9]);

  await assert.rejects(editor.value("lanes i"));
  assert.match(await editor.value("lanes i", "repl"), /lanes 24-31 +24 +25/);
  await assert.rejects(editor.value("nothing", "repl"), /nothing/);

  await editor.open("Locals", "data");
  const { dataId } = (await editor.dataBreakpointInfoRequest({ variablesReference: editor.reference, name: "[9]" }))
    .body;
  await editor.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  assert.equal((await editor.move("continue"))[0], "data breakpoint");
  assert.equal(await editor.value("i"), "9");

  await editor.setExceptionBreakpointsRequest({ filters: ["nan"] });
  assert.deepEqual(await editor.move("continue"), ["exception", 16]);
  assert.match((await editor.exceptionInfoRequest({ threadId: editor.thread })).body.description, /NaN from 0 \/ 0/);

  await editor.setExceptionBreakpointsRequest({ filters: [] });
  const [exited] = await Promise.all([
    editor.waitForEvent("exited"),
    editor.waitForEvent("terminated"),
    editor.continueRequest({ threadId: editor.thread }),
  ]);
  assert.equal(exited.body.exitCode, 3);
  assert.match(editor.printed, /é done\n/);
});

test("an endless kernel can be paused", async (context) => {
  const editor = await Editor.start(context);
  await editor.configure({ program, args: ["endless"] });
  await editor.setFunctionBreakpointsRequest({ breakpoints: [{ name: "fill" }] });
  assert.deepEqual(await editor.move("configurationDone"), ["breakpoint", 7]);
  await editor.continueRequest({ threadId: editor.thread });
  const [reason, line] = await editor.move("pause");
  assert.equal(reason, "pause");
  assert.ok([13, 14, 15].includes(line), `line ${line}`);

  // With no breakpoint, the program's own process runs the launch.
  await editor.setFunctionBreakpointsRequest({ breakpoints: [] });
  for (let round = 0; round < 2; round += 1) {
    const before = Number(await editor.value("value"));
    await editor.continueRequest({ threadId: editor.thread });
    assert.equal((await editor.move("pause"))[0], "pause");
    assert.ok(Number(await editor.value("value")) > before);
  }
});

test("an exercise's file stops at its mistake", async (context) => {
  const editor = await Editor.start(context);
  await editor.configure({ program: answer });
  assert.deepEqual(await editor.move("configurationDone"), ["exception", 7]);
  assert.equal(await editor.value("i"), "1000");
  await Promise.all([
    editor.assertStoppedLocation("data breakpoint", { path: answer, line: 5 }),
    editor.value("why i", "repl"),
  ]);
});

test("bad requests are refused, and the adapter goes on", async (context) => {
  const editor = await Editor.start(context);
  await assert.rejects(editor.stackTraceRequest({ threadId: 1 }), /No program has been launched/);
  await assert.rejects(editor.launch({ program: "missing.cu" }), /no file "missing.cu"/);
  await assert.rejects(editor.launchRequest({ program, args: 3 }), /arguments of launch are wrong/);
  await assert.rejects(editor.launchRequest({ program: learner.save("bad.cu", "#error not yet\n") }));
  assert.match(editor.printed, /not yet/);
  const { output, status } = learner.type("./cudalab debug --dap", "Content-Length: 2\r\n\r\n[]");
  assert.deepEqual([status, /must be JSON/.test(output)], [2, true]);
});

/** Starts the workspace's extension, with as much of VS Code's interface as it uses. */
function activateExtension() {
  const seen = {};
  const point = (line, character) => ({ line, character, with: (change) => point(line, change.character) });
  const vscode = {
    DiagnosticSeverity: { Error: "error", Warning: "warning" },
    Diagnostic: class {
      constructor(range, message, severity) {
        Object.assign(this, { range, message, severity });
      }
    },
    Location: class {
      constructor(uri, range) {
        Object.assign(this, { uri, range });
      }
    },
    DebugAdapterExecutable: class {
      constructor(command, words) {
        Object.assign(this, { command, words });
      }
    },
    languages: { createDiagnosticCollection: () => ({ clear() {}, set: (list) => seen.underline(list) }) },
    window: { setStatusBarMessage() {}, showErrorMessage: assert.fail },
    workspace: {
      getWorkspaceFolder: () => ({ uri: { fsPath: learner.workspace } }),
      asRelativePath: ({ fsPath }) => relative(learner.workspace, fsPath),
      onDidSaveTextDocument: (save) => Object.assign(seen, { save }),
      openTextDocument: async (uri) => ({
        uri,
        lineCount: readFileSync(uri, "utf8").split("\n").length,
        lineAt: (line) => ({ range: { start: point(line, 0), with: (range) => range } }),
      }),
    },
    debug: {
      registerDebugConfigurationProvider() {},
      registerDebugAdapterDescriptorFactory: (type, adapters) => Object.assign(seen, { type, adapters }),
    },
  };
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
  require(join(learner.workspace, ".vscode/extensions/cudalab/extension.js")).activate({ subscriptions: [] });
  return seen;
}

test("the workspace's extension starts the adapter, and underlines a saved answer", async () => {
  const json = (name) => JSON.parse(readFileSync(join(learner.workspace, name), "utf8"));
  const extension = activateExtension();
  const manifest = json(".vscode/extensions/cudalab/package.json");
  assert.equal(json(".vscode/launch.json").configurations[0].type, extension.type);
  assert.equal(manifest.contributes.debuggers[0].type, extension.type);

  // The checkout's launcher may build, which a test must not.
  const settings = json(".cudalab/editors/vscode.json");
  settings.command[0] = PROGRAM;
  learner.save("my-labs/.cudalab/editors/vscode.json", JSON.stringify(settings));
  const workspaceFolder = { uri: { fsPath: learner.workspace } };
  const { command, words } = extension.adapters.createDebugAdapterDescriptor({ workspaceFolder });
  assert.deepEqual([command, ...words.slice(-2)], [PROGRAM, "debug", "--dap"]);

  const starter = readFileSync(answer, "utf8");
  const underlinesAfterSaving = async (text) => {
    learner.save(relative(learner.home, answer), text);
    const list = await new Promise((underline) =>
      Object.assign(extension, { underline }).save({ uri: { fsPath: answer } }),
    );
    return list.map(
      ([file, [{ range, severity, message }]]) => `${file}:${range.start.line + 1} ${severity} ${message}`,
    );
  };
  const [overrun, ...more] = await underlinesAfterSaving(starter);
  assert.deepEqual(more, []);
  assert.ok(overrun.startsWith(`${answer}:7 error Thread 232 of block 3 read data[1000]`), overrun);
  const errors = await underlinesAfterSaving("\n#error not yet\n");
  assert.deepEqual([errors.length, /:2 error .*not yet/.test(errors[0])], [1, true]);
  assert.deepEqual(await underlinesAfterSaving(starter.replace("data[i] +=", "if (i < n) data[i] +=")), []);
});
