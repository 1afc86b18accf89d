import type { Rule } from "../api/types";

export const effects: Record<Rule["effect"], { label: string; tone: string }> = {
  deny: { label: "Deny", tone: "text-danger" },
  ask: { label: "Ask", tone: "text-accent-ink" },
  allow: { label: "Allow", tone: "text-good" },
};

/** For each kind of tool: its name, and what a rule's pattern is matched against. */
export const tools: Record<Rule["tool"], { label: string; matches: string; example: string }> = {
  shell: { label: "Command", matches: "each command of a line", example: "git log *" },
  edit: { label: "Edit", matches: "the file's path", example: "docs/*" },
  read: { label: "Read", matches: "the file's path", example: "*.env" },
  fetch: { label: "Fetch", matches: "the host", example: "*.example.com" },
  mcp: { label: "MCP tool", matches: "the tool's name", example: "mcp__github__*" },
  agent: { label: "Subagent", matches: "the name of the tool that starts it", example: "*" },
  other: { label: "Other tool", matches: "the tool's name", example: "*" },
};

export const reviewModes = [
  { value: "single", label: "One reviewer" } as const,
  { value: "team", label: "Team" } as const,
];

export const majorityText = (size: number) => `A finding needs ${Math.floor(size / 2) + 1} of ${size} votes.`;
