import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export type Hub = Awaited<ReturnType<typeof startHub>>;

/** The fake GitHub, with a scratch home signed in to it. */
export async function startHub(home: string) {
  const child = spawn("go", ["run", "-buildvcs=false", "-tags=sqlite_fts5", "./core/cmd/hub", home], {
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function answer<Result>(): Promise<Result> {
    const line = await lines.next();
    if (line.done) throw new Error("The fake GitHub has ended.");
    const { result, error }: { result: Result; error?: string } = JSON.parse(line.value);
    if (error) throw new Error(error);
    return result;
  }

  return {
    host: await answer<string>(),
    /** Takes the words of `Do` in core/testbed/hub. `run("sample")` gives the address of a pull request. */
    run<Result = string>(...words: string[]) {
      child.stdin.write(JSON.stringify(words) + "\n");
      return answer<Result>();
    },
    async stop() {
      child.stdin.end();
      const [status] = await ended;
      if (status !== 0) throw new Error("A request or an answer departed from GitHub's description.");
    },
  };
}
