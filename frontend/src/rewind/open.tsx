import { useStore } from "../state/store";
import { showModal } from "../ui/Modal";

/** Previews going back to just before a prompt, or a rewind, of the open conversation. */
export async function openRewind(to: string, verb = "Rewind") {
  const { log } = useStore.getState();
  if (!log) return;
  const { RewindDialog } = await import("./RewindDialog");
  showModal(<RewindDialog point={{ thread: log.thread, tab: log.conversation, to }} verb={verb} />);
}
