import { AddressButton } from "./Address";

/** What agents can be asked to do with the pull request, beside its other buttons. */
export function AgentButtons() {
  return <AddressButton />;
}

/** What agents are doing with it, at the end of its timeline. */
export function AgentCards() {
  return null;
}
