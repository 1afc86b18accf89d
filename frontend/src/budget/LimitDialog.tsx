import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useCall } from "../api/queries";
import { Button } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { closeModal, Modal } from "../ui/Modal";
import { LimitFields } from "./LimitFields";
import { saveLimits, type Account, type Budget } from "./limits";
import { Meters } from "./Meters";
import { scopes } from "./scopes";

export function LimitDialog({ account }: { account: Account }) {
  // What an earlier look left in the cache must not become the form's values.
  const { data: budget, error, refetch, isFetchedAfterMount } = useCall("budget.get", account);
  return (
    <Modal className="top-[18%] max-w-125 p-5">
      <Dialog.Title className="text-lg font-semibold">{scopes[account.scope].title}</Dialog.Title>
      {error ? (
        <Failed title="The limits did not load" message={error.message} retry={refetch} />
      ) : budget && isFetchedAfterMount ? (
        <Form account={account} budget={budget} />
      ) : (
        <Loading label="Reading the limits…" />
      )}
    </Modal>
  );
}

function Form({ account, budget }: { account: Account; budget: Budget }) {
  const [before] = useState(budget.usual ?? budget.limits);
  const [limits, setLimits] = useState(before);
  const save = useMutation({ mutationFn: () => saveLimits(account, limits, before) });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(undefined, { onSuccess: closeModal });
      }}
    >
      <Dialog.Description className="mt-1.5 mb-4 text-muted">
        {account.id && <span className="block truncate text-ink">{budget.name}</span>}
        {scopes[account.scope].covers} At a limit, prompts wait and the inbox offers to raise it.
      </Dialog.Description>
      <LimitFields value={limits} onChange={setLimits} focus={budget.reached?.[0] ?? "usd"} />
      <div className="mt-3">
        <Meters budget={budget} />
      </div>
      {save.error && (
        <p role="alert" className="mt-3 wrap-anywhere text-danger">
          {save.error.message}
        </p>
      )}
      <div className="mt-5 flex justify-end gap-2">
        <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
        <Button type="submit" look="primary" disabled={save.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}
