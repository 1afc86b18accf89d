import { execFile } from "node:child_process";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Daemon } from "./daemon";

type Files = Record<string, string | Buffer>;

/** Runs git in a folder of the daemon's scratch home. */
export function repositoryAt(daemon: Daemon, dir: string) {
  const git = async (...args: string[]) =>
    (await promisify(execFile)("git", args, { cwd: dir, env: daemon.env, maxBuffer: 1 << 26 })).stdout.trim();
  async function write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), content);
    }
  }
  async function commit(message: string, files: Files) {
    await write(files);
    await git("add", "-A");
    await git("commit", "-qm", message);
  }
  return { dir, git, write, commit };
}

/** A repository in the daemon's scratch home, with those files in one commit on main. */
export async function makeRepository(daemon: Daemon, files: Files) {
  const repo = repositoryAt(daemon, await mkdtemp(join(daemon.home, "repo-")));
  const { git, commit } = repo;
  await git("init", "-qb", "main");
  await git("config", "user.name", "Test");
  await git("config", "user.email", "test@example.com");
  await commit("Begin", files);
  return repo;
}

/** A source file of that many numbered lines, with some of them replaced. */
export const source = (lines: number, edits: Record<number, string> = {}) =>
  Array.from(
    { length: lines },
    (_, at) => `${edits[at + 1] ?? `const value${at + 1} = compute("n", ${at + 1});`}\n`,
  ).join("");

/** That many files with one content, a hundred to a folder. */
export const manyFiles = (n: number, content: string): Files =>
  Object.fromEntries(
    Array.from({ length: n }, (_, at) => {
      const number = String(at).padStart(4, "0");
      return [`part${number.slice(0, 2)}/file${number}.ts`, content];
    }),
  );
