import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { HarnessKind, Model, Place } from "../api/types";

/** How a conversation's turns are run. An empty model or effort is the harness's default. */
export interface Options {
  model?: string;
  effort?: string;
  plan?: boolean;
  fast?: boolean;
}

export type Offer = ReturnType<typeof useOffer>;

/** A harness's models and commands in a place, and what follows from the chosen model. */
export function useOffer(kind: HarnessKind | undefined, place: Place, chosen: string | undefined) {
  const input = { harness: kind?.name ?? "", ...place };
  const { data, error, refetch } = useQuery({
    queryKey: ["harness.offer", input],
    queryFn: () => call("harness.offer", input),
    enabled: kind?.enabled === true,
    staleTime: 60_000,
  });
  const models = data?.models ?? [];
  const model = findModel(models, chosen);
  const textOnly = kind && !kind.can.images ? kind.label : model?.textOnly ? model.label : undefined;
  return { models, model, commands: data?.commands ?? [], textOnly, error, refetch };
}

const findModel = (models: Model[], id: string | undefined) =>
  models.find((model) => (id ? model.id === id : model.default));

/** Leaves out what a harness or its model lacks. A model that is not listed may have anything. */
export const fitted = (options: Options, kind: HarnessKind | undefined, model: Model | undefined): Options => ({
  model: kind?.can.models ? options.model : undefined,
  effort: kind?.can.models && (!model || model.efforts?.includes(options.effort ?? "")) ? options.effort : undefined,
  plan: kind?.can.plan && options.plan,
  fast: kind?.can.fast && (!model || model.fast) && options.fast,
});
