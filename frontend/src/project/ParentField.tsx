import { create } from "zustand";
import { persist } from "zustand/middleware";
import { Field } from "./Form";

const usePlace = create(persist(() => ({ parent: "~/code" }), { name: "osmia.parent" }));

/** Where clones and new folders go. It is remembered for the next one. */
export const useParent = () => usePlace((place) => place.parent);

export function ParentField() {
  const parent = useParent();
  return <Field label="Inside" value={parent} onChange={(parent) => usePlace.setState({ parent })} required folder />;
}
