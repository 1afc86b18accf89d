/** What agents can be asked to do with the pull request, beside its other buttons. */
export function AgentButtons() {
  return null;
}

/** What agents are doing with it, at the end of its timeline. */
export function AgentCards() {
  return null;
}
