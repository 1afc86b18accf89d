import type { Question } from "../api/types";

/** What the owner has picked and written for one question. */
export interface Reply {
  chosen: string[];
  own: string;
}

export const noReply: Reply = { chosen: [], own: "" };

/** Where one answer is wanted, a choice and the owner's own words replace each other. */
export function withChoice({ multiple, choices = [] }: Question, reply: Reply, label: string): Reply {
  if (!multiple) return { chosen: [label], own: "" };
  const labels = choices.map((choice) => choice.label);
  return { ...reply, chosen: labels.filter((other) => reply.chosen.includes(other) !== (other === label)) };
}

export const withOwn = ({ multiple }: Question, reply: Reply, own: string): Reply => ({
  chosen: multiple ? reply.chosen : [],
  own,
});

/** What the agent is told. It is empty while the question is unanswered. */
export const wordsOf = ({ chosen, own }: Reply) => [...chosen, own.trim()].filter(Boolean);
