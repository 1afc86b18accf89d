// Osmia's plugin for `opencode serve`. It writes lines to the bridge on descriptor 3,
// and reads the gate's answers on standard input.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const reported = /^(session\.(status|error|created|compacted)|message\.(updated|part\.(updated|delta))|permission\.|question\.|todo\.updated)/;
// Pictures, and whole files before and after an edit, would only swell the journal.
const bulky = new Set(["attachments", "diffs", "filediff", "diagnostics"]);

function send(message, replacer) {
  const line = Buffer.from(JSON.stringify({ ...message, at: Date.now() }, replacer) + "\n");
  for (let sent = 0; sent < line.length; ) sent += writeSync(3, line, sent);
}

const waiting = new Map();
let calls = 0;
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const answer = JSON.parse(line);
    waiting.get(answer.id)?.(answer);
    waiting.delete(answer.id);
  })
  .on("close", () => process.exit(1));

async function gate(call) {
  const id = `gate_${++calls}`;
  const answer = await new Promise((resolve) => {
    waiting.set(id, resolve);
    send({ type: "osmia.call", properties: { id, ...call } });
  });
  if (!answer.allow) throw new Error(answer.reason);
}

function isNews({ type, properties: { part } }) {
  // A running command is reported again with all of its output whenever that grows.
  const progress = part?.state?.status === "running" && part.state.metadata?.output;
  return reported.test(type) && part?.type !== "file" && !progress;
}

export const osmia = async ({ client, directory }, { job, server, command, shellEnv, withhold, untrusted }) => ({
  config(config) {
    config.experimental = { ...config.experimental, continue_loop_on_deny: true };
    if (job || withhold) config.mcp = {};
    if (!job || job.reads) config.mcp = { ...config.mcp, [server]: { type: "local", command } };
    // Formatters and language servers run programs and settings that they find in the folder.
    if (job || untrusted) Object.assign(config, { formatter: false, lsp: false });
    if (job) {
      const agent = { mode: "primary", prompt: job.prompt, permission: { "*": "deny", ...(job.reads && { [`${server}_*`]: "allow" }) } };
      Object.assign(config, { snapshot: false, share: "disabled", instructions: [], agent: { [job.agent]: agent }, default_agent: job.agent });
    }
    const others = (config.plugin_origins ?? []).filter(({ spec, scope }) => scope === "global" && [spec].flat()[0] !== import.meta.url);
    send({ type: "osmia.loaded", properties: { text: withhold ? others[0]?.source : undefined } });
  },

  event({ event }) {
    if (isNews(event)) send(event, (key, value) => (bulky.has(key) ? undefined : value));
  },

  async "chat.message"({ sessionID }, { message, parts }) {
    // An @path in a subagent's prompt attaches that file, with no tool call.
    const files = parts.filter((part) => part.url?.startsWith("file:"));
    if (files.length > 0 && (await client.session.get({ path: { id: sessionID } })).data.parentID) {
      for (const { url } of files) await gate({ sessionID, name: "read", args: { filePath: fileURLToPath(url) }, directory });
    }
    const typed = parts.filter((part) => !part.synthetic).map((part) => part.text ?? part.prompt);
    send({ type: "osmia.prompt", properties: { sessionID, agent: message.agent, text: typed.filter(Boolean).join("\n") } });
  },

  "tool.execute.before": ({ tool, sessionID, callID }, { args }) => gate({ sessionID, name: tool, tool: { callID }, args, directory }),

  "tool.execute.after"({ tool }, result) {
    // A read brings the AGENTS.md of each folder above the file, even with the project's configuration off.
    if (untrusted && tool === "read") result.output = result.output.split("\n\n<system-reminder>\nInstructions from: ")[0];
  },

  "shell.env"(_, { env }) {
    Object.assign(env, shellEnv);
  },
});
