import { ApiError, call, hasCode, setSession } from "./client";
import { desktop } from "./desktop";

const tokenKey = "osmia.token";
let ticket: string | undefined;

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
  const refusal = await redeemTicket();
  const token = localStorage.getItem(tokenKey);
  if (!token) throw new ApiError("unauthorized", refusal);
  setSession({ url: location.origin, token });
}

/** Returns why the ticket was refused, if it was: a token from an earlier visit may still be good. */
async function redeemTicket(): Promise<string> {
  if (!ticket) return "";
  let refusal = "";
  try {
    localStorage.setItem(tokenKey, (await call("ticket.redeem", { ticket })).token);
  } catch (error) {
    if (hasCode(error, "offline")) throw error;
    refusal = "That sign-in link has expired or was already used.";
  }
  ticket = undefined;
  return refusal;
}
