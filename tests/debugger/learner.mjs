// A folder with a workspace in it, and the program under test started there as a learner would start it.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const PROGRAM = process.env.CUDALAB_PROGRAM;
export const CHECKOUT = join(import.meta.dirname, "../..");

export class Learner {
  home = realpathSync(mkdtempSync(join(tmpdir(), "cudalab-debugger-")));
  workspace = join(this.home, "my-labs");
  environment = { ...process.env, CUDALAB_WORKSPACE: this.workspace, CUDALAB_PROGRAM: PROGRAM, CHECKOUT };

  constructor() {
    process.on("exit", () => rmSync(this.home, { recursive: true, force: true }));
    this.type("./cudalab list");
  }

  save(name, text) {
    const file = join(this.home, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }

  /** Runs a shell command, in which `./cudalab` is the program under test. Stderr joins stdout. */
  type(command, input = "") {
    const script = `exec 2>&1; ${command.replaceAll("./cudalab ", '"$CUDALAB_PROGRAM" --device cpu ')}`;
    const options = { cwd: this.home, env: this.environment, input, encoding: "utf8", timeout: 300_000 };
    const { stdout, status, error } = spawnSync("bash", ["-c", script], options);
    // A command need not read its input.
    if (error && error.code !== "EPIPE") throw new Error(`${command}: ${error.message}\n${stdout}`);
    return { output: stdout, status };
  }
}
