import { Wallet } from "lucide-react";
import type { Action } from "../ui/Menu";
import { showModal } from "../ui/Modal";
import type { Account } from "./limits";

export const budgetsHref = "#/settings/budgets";

export async function editLimits(account: Account) {
  const { LimitDialog } = await import("./LimitDialog");
  showModal(<LimitDialog account={account} />);
}

export const limitAction = (thread: string): Action => ({
  label: "Set a spending limit…",
  icon: Wallet,
  run: () => editLimits({ scope: "thread", id: thread }),
});
