import { AppWindow } from "lucide-react";
import type { Thread } from "../api/types";
import { PaneBar } from "../changes/PaneBar";
import { showPull, useView } from "../changes/view";
import { navigate, pullHref } from "../state/route";
import { Picker } from "../ui/Menu";
import { linkAction, unlinkAction } from "./commands";
import { lookOf, standingOf } from "./Mark";
import { nameOf, type LinkedPull } from "./types";
import View from "./View";

interface Props {
  thread: Thread;
  pull: LinkedPull;
  cramped: boolean;
}

/** One of a thread's pull requests, in place of its changes. */
export default function Pane({ thread, pull, cramped }: Props) {
  const { url } = pull;
  const part = useView(({ pulls }) => pulls[thread.id]?.part);
  const choices = (thread.pulls ?? []).map((one) => ({
    value: one.url,
    label: nameOf(one.id),
    icon: lookOf(one).icon,
    detail: `${one.title} · ${standingOf(one)}`,
  }));
  const alone = { label: "Open on its own page", icon: AppWindow, run: () => navigate(pullHref(url, part)) };
  return (
    <>
      <PaneBar thread={thread} cramped={cramped}>
        <div className="mr-auto flex min-w-0">
          <Picker
            label="Pull request"
            value={url}
            choices={choices}
            actions={[alone, linkAction(thread), unlinkAction(thread, pull)]}
            onChange={(other) => showPull(thread.id, other)}
          />
        </div>
      </PaneBar>
      <View key={url} pull={url} thread={thread.id} part={part} onPart={(next) => showPull(thread.id, url, next)} />
    </>
  );
}
