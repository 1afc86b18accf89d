import { Tag } from "../ui/Tag";

export function Scripted() {
  return <Tag title="This harness follows a script and runs no model.">Scripted</Tag>;
}
