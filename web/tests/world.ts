// A user's machine in a folder, made by the `world` program. Nothing runs with this machine's environment.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { appendFile, mkdir, open, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

type Step =
  | { ask: string }
  | { run: string }
  | { call: [string, object] }
  | { say: string }
  | { error: number }
  /** Refuses with a usage limit that lasts so many seconds. */
  | { limit: number }
  | "hang";

export interface Wish {
  agents?: ("claude" | "codex")[];
  trusted?: boolean;
  /** Makes `~/shop` a clone of `team/shop`, on a stand-in for GitHub. */
  github?: boolean;
  /** Starts a second world, which `far@box` reaches through a real sshd. */
  host?: boolean;
  /** What the scripted model does when a prompt holds each text. */
  script?: [string, Step[]][];
}

const built = join(import.meta.dirname, "../../target/debug");
const binary = resolve(process.env.AGENTBOARD_BINARY ?? join(built, "agentboard"));
const worldProgram = resolve(process.env.AGENTBOARD_WORLD ?? join(built, "world"));

export class World {
  private constructor(
    readonly home: string,
    readonly env: Record<string, string>,
    /** The other world, if one was wished for. */
    readonly host: World | undefined,
    private readonly program: ChildProcess,
    private readonly answers: AsyncIterator<string>,
  ) {}

  static async start(wish: Wish): Promise<World> {
    const program = spawn(worldProgram, { stdio: ["pipe", "pipe", "inherit"] });
    const answers = createInterface(program.stdout)[Symbol.asyncIterator]();
    program.stdin.write(`${JSON.stringify({ binary, ...wish })}\n`);
    const { home, env, host } = JSON.parse((await answers.next()).value);
    if (process.env.AGENTBOARD_WEB_DIR) env.AGENTBOARD_WEB_DIR = resolve(process.env.AGENTBOARD_WEB_DIR);
    const far = host ? new World(host.home, host.env, undefined, program, answers) : undefined;
    return new World(home, env, far, program, answers);
  }

  /** Ends every process of the world, and removes it. */
  async end() {
    if (this.program.exitCode !== null) return;
    const exited = once(this.program, "exit");
    this.program.stdin?.end();
    await exited;
  }

  path(inHome: string): string {
    return join(this.home, inHome);
  }

  read(inHome: string): Promise<string> {
    return readFile(this.path(inHome), "utf8");
  }

  async write(inHome: string, content: string | Buffer) {
    await mkdir(dirname(this.path(inHome)), { recursive: true });
    await writeFile(this.path(inHome), content);
  }

  /** Puts a shell script on the world's PATH. */
  install(name: string, script: string) {
    return writeFile(this.path(`bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** Puts this machine's bubblewrap on the world's PATH. */
  allowSandboxes() {
    const found = process.env.PATH?.split(":")
      .map((folder) => join(folder, "bwrap"))
      .find(existsSync);
    if (!found) throw new Error("The tests need `bwrap` on PATH.");
    return symlink(found, this.path("bin/bwrap"));
  }

  /** Cuts or mends the link to its host. */
  async setLink(state: "cut" | "mended") {
    this.program.stdin?.write(`${state === "mended"}\n`);
    await this.answers.next();
  }

  /** Adds `fake`, an ACP agent that runs its prompt's first line. */
  addAcpAgent() {
    return this.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\nplan = []");
  }

  /** Adds `critic`, an ACP agent that runs this shell line whatever it is asked. */
  async addReviewer(line: string) {
    await this.write("acp-results", `case $REQUEST in *session/prompt*) ${line} ;; esac`);
    await this.configure("[agents.critic]\ncommand = ['acp-agent']\nacp = true\nplan = []");
  }

  /** Adds to `config.toml`. */
  configure(toml: string) {
    return appendFile(this.path(".agentboard/config.toml"), `\n${toml}\n`);
  }

  /** Runs a shell line in `~/shop`. It must succeed. */
  sh(line: string): Promise<string> {
    return this.run("/bin/sh", ["-ec", line]);
  }

  /** Runs an agentboard command in `~/shop`. It must succeed. */
  cli(...args: string[]): Promise<string> {
    return this.run(binary, args);
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.cli("--json", ...args));
  }

  /** Acts on the stand-in for GitHub, as someone there would. */
  async onGitHub<T>(method: string, path: string, body: object = {}): Promise<T> {
    await this.write("body.json", JSON.stringify(body));
    return JSON.parse(await this.sh(`gh api -X ${method} repos/team/shop/${path} --input ~/body.json`));
  }

  /** Makes `~/shop` a project whose tasks are shell commands. */
  addShop(...options: string[]) {
    return this.cli("project", "add", ".", "--agent", "script", ...options);
  }

  /** The first prompt with this text that the scripted model gets. */
  async prompt(text: string): Promise<string> {
    this.program.stdin?.write(`${JSON.stringify(text)}\n`);
    return JSON.parse((await this.answers.next()).value);
  }

  /** Waits until a script stands at `gate NAME`, and lets it through. */
  async openGate(name: string) {
    const gate = this.path(`gates/${name}`);
    if (!existsSync(gate)) await this.sh(`mkfifo ${gate} 2>/dev/null || true`);
    const pipe = await open(gate, "w");
    // The next script to come makes a new pipe, so it cannot slip through with this one.
    await rm(gate);
    await pipe.close();
  }

  /** `kill -9`. The next command starts a daemon at the same address. */
  async killDaemon() {
    const { pid, url } = await this.json<{ pid: number; url: string }>("daemon", "status");
    this.env.AGENTBOARD_PORT = new URL(url).port;
    process.kill(pid, "SIGKILL");
  }

  private async run(program: string, args: string[]): Promise<string> {
    const running = promisify(execFile)(program, args, {
      env: this.env,
      cwd: this.path("shop"),
      maxBuffer: 2 ** 26,
    });
    running.child.stdin?.end();
    return (await running).stdout.trimEnd();
  }
}
