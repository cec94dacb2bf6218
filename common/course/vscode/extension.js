// Connects VS Code to cudalab: F5 debugs the open file, and a save underlines what a check finds.
// cudalab writes this file, and replaces any change to it.
const { execFile } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const vscode = require("vscode");

const SETTINGS = ".cudalab/editors/vscode.json";

/** How to start cudalab, and which files answer which exercise. Only a trusted folder is read. */
function settingsFor(folder) {
  const root = (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath;
  try {
    return JSON.parse(readFileSync(join(root, SETTINGS), "utf8"));
  } catch {
    return undefined;
  }
}

/** What a check's JSON says, each thing once, with the places that it is about. */
function problemsIn(exercise) {
  const failures = exercise.tests.filter(({ status }) => status === "failed" || status === "not-judged");
  const placesOf = ({ locations }) => JSON.stringify(locations);
  const isFinding = (test) =>
    exercise.findings.some((finding) => finding.severity === "error" && placesOf(finding) === placesOf(test));
  const fromTests = failures
    .filter((test) => !isFinding(test))
    .map(({ name, message, locations, status }) => ({
      message: exercise.compiled ? `${message}\nTest: ${name}` : message,
      locations,
      severity: status === "failed" ? "error" : "warning",
    }));
  const byPlace = new Map();
  for (const problem of [...exercise.findings, ...fromTests]) {
    const key = `${problem.kind} ${placesOf(problem)}`;
    if (!byPlace.has(key)) byPlace.set(key, problem);
  }
  return [...byPlace.values()];
}

async function locationOf({ file, line }) {
  const document = await vscode.workspace.openTextDocument(file);
  const text = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const start = text.range.start.with({ character: text.firstNonWhitespaceCharacterIndex });
  return new vscode.Location(document.uri, text.range.with({ start }));
}

/** Pairs of a file and its diagnostics. A race is underlined on both of its lines. */
async function underlinesFor(exercise, saved) {
  const underlines = [];
  for (const { message, locations, severity, kind } of problemsIn(exercise)) {
    const level = severity === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
    for (const place of locations.length > 0 ? locations : [{ file: saved, line: 1 }]) {
      const { uri, range } = await locationOf(place);
      const diagnostic = Object.assign(new vscode.Diagnostic(range, message, level), { source: "cudalab", code: kind });
      underlines.push([uri, [diagnostic]]);
    }
  }
  return underlines;
}

class Checks {
  #byExercise = new Map();

  start(document) {
    const settings = settingsFor(vscode.workspace.getWorkspaceFolder(document.uri));
    const answer = settings?.answers[vscode.workspace.asRelativePath(document.uri, false)];
    if (answer === undefined) return;
    const check = this.#byExercise.get(answer.path) ?? {
      underlines: vscode.languages.createDiagnosticCollection(`cudalab ${answer.name}`),
    };
    this.#byExercise.set(answer.path, check);
    check.process?.kill();

    const [program, ...words] = settings.command;
    words.push("check", answer.name, "--file", answer.path, "--json");
    const child = execFile(program, words, { maxBuffer: 1 << 26 }, async (error, output, errors) => {
      if (check.process !== child) return;
      if (output === "") {
        check.underlines.clear();
        return vscode.window.showErrorMessage(`${answer.name} could not be checked. ${errors || error?.message}`);
      }
      const [exercise] = JSON.parse(output).exercises;
      const underlines = await underlinesFor(exercise, document.uri.fsPath);
      if (check.process !== child) return;
      check.underlines.clear();
      check.underlines.set(underlines);
      const verdict = exercise.passed ? "passes on the simulator" : "does not pass";
      vscode.window.setStatusBarMessage(`cudalab: ${answer.name} ${verdict}`, 10_000);
    });
    check.process = child;
  }

  dispose() {
    for (const check of this.#byExercise.values()) {
      check.process?.kill();
      check.process = undefined;
      check.underlines.dispose();
    }
  }
}

const configurations = {
  /** With no launch.json, F5 gives an empty configuration. */
  resolveDebugConfiguration(_folder, given) {
    const program = vscode.window.activeTextEditor?.document.uri.fsPath;
    return given.type ? given : { type: "cudalab", request: "launch", name: "cudalab", program };
  },
};

const adapters = {
  createDebugAdapterDescriptor({ workspaceFolder, configuration }) {
    const settings = settingsFor(workspaceFolder);
    if (settings === undefined) throw new Error(`There is no ${SETTINGS}. Run "cudalab list" in the workspace.`);
    const [program, ...words] = settings.command;
    const cwd = workspaceFolder?.uri.fsPath ?? dirname(configuration.program);
    return new vscode.DebugAdapterExecutable(program, [...words, "debug", "--dap"], { cwd });
  },
};

exports.activate = (context) => {
  const checks = new Checks();
  context.subscriptions.push(
    checks,
    vscode.workspace.onDidSaveTextDocument((document) => checks.start(document)),
    vscode.debug.registerDebugConfigurationProvider("cudalab", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("cudalab", adapters),
  );
};
