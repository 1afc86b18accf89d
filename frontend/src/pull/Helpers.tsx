import { ReviewButton } from "../review/open";
import { Reviews } from "../review/Reviews";
import { AddressButton } from "./Address";
import { usePull } from "./data";

/** What agents can be asked to do with the pull request, beside its other buttons. */
export function AgentButtons() {
  const { pull, thread } = usePull();
  return (
    <>
      <AddressButton />
      <ReviewButton pull={pull.url} thread={thread} />
    </>
  );
}

/** What agents are doing with it, at the end of its timeline. */
export function AgentCards() {
  return <Reviews pull={usePull().pull.url} />;
}
