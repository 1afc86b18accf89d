import { call } from "../api/client";
import { queries, useCall } from "../api/queries";
import { Ask, showModal } from "../ui/Modal";
import { Select } from "../ui/Select";
import { useSettingsEdit } from "./edit";
import { Line } from "./Line";

const custom = "{custom}";

/** Chooses what Open in editor starts: one that is installed, or a command. */
export function EditorLine({ value }: { value: string }) {
  const editors = useCall("editor.list", {}).data ?? [];
  const edit = useSettingsEdit();
  const listed = value === "" || editors.some(({ name }) => name === value);
  const command = (
    <Ask
      title="Editor command"
      description="{file} stands for the file or folder, and {line} for the line."
      field={{ label: "Command", value, placeholder: "emacsclient -n +{line} {file}", maxLength: 1000 }}
      confirm="Save"
      submit={async (editor) => queries.setQueryData(["settings.get", {}], await call("settings.edit", { editor }))}
    />
  );
  return (
    <Line label="Editor" detail="Open in editor starts it on the daemon's machine.">
      <Select
        aria-label="Editor"
        value={value}
        onChange={({ target }) => (target.value === custom ? showModal(command) : edit({ editor: target.value }))}
      >
        <option value="">The first one found</option>
        {editors.map(({ name, label }) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
        {!listed && <option>{value}</option>}
        <option value={custom}>A command…</option>
      </Select>
    </Line>
  );
}
