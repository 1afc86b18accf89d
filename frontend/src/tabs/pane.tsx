import { call } from "../api/client";
import type { Conversation, HarnessKind, Target } from "../api/types";
import { usePrefs } from "../state/prefs";
import { hasTurn } from "../thread/state";
import { Ask, showModal } from "../ui/Modal";

export type Pane = Conversation["view"];

export const hasTerminal = (kind: HarnessKind | undefined) => Boolean(kind?.can.terminal || kind?.onScreen);

/** The daemon knows which view has a session. A terminal program has both at once, so there the page chooses. */
export const paneOf = (conversation: Conversation, kind: HarnessKind | undefined, screens: string[]): Pane =>
  !kind?.onScreen ? conversation.view : screens.includes(conversation.id) ? "terminal" : "chat";

export async function showPane(target: Target, conversation: Conversation, kind: HarnessKind | undefined, view: Pane) {
  const show = () => call("tab.view", { ...target, view });
  if (kind?.onScreen) {
    const others = usePrefs.getState().screens.filter((id) => id !== target.tab);
    usePrefs.setState({ screens: view === "terminal" ? [...others, target.tab] : others });
    if (view === "terminal" && !conversation.terminal && !conversation.wait) await show();
  } else if (view === "chat" && hasTurn(conversation)) {
    const description = "A turn is running there, and leaving stops it.";
    showModal(<Ask title="Leave the terminal?" description={description} confirm="Stop and leave" submit={show} />);
  } else {
    await show();
  }
}
