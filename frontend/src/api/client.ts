import { sentence } from "../ui/format";
import type { operations } from "./schema";
import type { Failure, Session } from "./types";

export type Op = keyof operations;
export type Input<O extends Op> = operations[O]["requestBody"]["content"]["application/json"];
export type Output<O extends Op> = operations[O]["responses"][200]["content"]["application/json"];

/** A refused or failed call. Its message is for people. */
export class ApiError extends Error {
  constructor(
    readonly code: Failure["code"] | "offline",
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, code: ApiError["code"]) => error instanceof ApiError && error.code === code;

/** The native window rejects with bare strings. */
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let session: Session = { url: location.origin, token: "" };

export function setSession(next: Session) {
  session = next;
}

export async function call<O extends Op>(op: O, input: Input<O>, signal?: AbortSignal): Promise<Output<O>> {
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(new URL(`/api/${op}`, session.url), {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${session.token}` },
      body: JSON.stringify(input),
      signal,
    });
    body = await response.json();
  } catch {
    throw new ApiError("offline", "Osmia's daemon did not answer. Try again once it is back.");
  }
  if (response.ok) return body as Output<O>;
  const { code, message } = body as Failure;
  throw new ApiError(code, sentence(message));
}

/** Opens one of the daemon's WebSockets, signed in. */
export function openSocket(path: string, query: Record<string, string | number>): WebSocket {
  const url = new URL(path, session.url.replace(/^http/, "ws"));
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return new WebSocket(url, ["osmia", `token.${session.token}`]);
}
