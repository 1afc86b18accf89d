import { ApiError, call, hasCode, setSession } from "./client";
import { desktop } from "./desktop";

const tokenKey = "osmia.token";
let ticket: string | undefined;
let refused = false;

/** Moves a ticket out of the address bar, for the next signIn. It reports whether there was one. */
export function takeTicket(): boolean {
  const found = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!found) return false;
  ticket = found;
  history.replaceState(null, "", location.pathname);
  return true;
}

/** Finds the daemon and a token for it. In the native window this also restarts a crashed daemon. */
export async function signIn() {
  if (desktop) return setSession(await desktop.Connect());
  await redeemTicket();
  const token = localStorage.getItem(tokenKey);
  if (!token) throw new ApiError("unauthorized", "This browser is not signed in.");
  setSession({ url: location.origin, token });
}

/** A refused ticket is not yet a failure: a token from an earlier visit may still be good. */
async function redeemTicket() {
  if (!ticket) return;
  try {
    localStorage.setItem(tokenKey, (await call("ticket.redeem", { ticket })).token);
    refused = false;
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
    refused = true;
  }
  ticket = undefined;
}

export const ticketProblem = () => (refused ? "That sign-in link has expired or was already used." : undefined);
