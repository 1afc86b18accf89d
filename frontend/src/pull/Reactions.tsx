import { Menu } from "@base-ui/react/menu";
import { useMutation } from "@tanstack/react-query";
import { SmilePlus } from "lucide-react";
import { IconButton } from "../ui/Button";
import { report } from "../ui/toast";
import { change, usePull } from "./data";
import type { PullComment } from "./types";

const faces = {
  "+1": ["👍", "Thumbs up"],
  "-1": ["👎", "Thumbs down"],
  laugh: ["😄", "Laugh"],
  hooray: ["🎉", "Hooray"],
  confused: ["😕", "Confused"],
  heart: ["❤️", "Heart"],
  rocket: ["🚀", "Rocket"],
  eyes: ["👀", "Eyes"],
} as const;

type Content = keyof typeof faces;

function useToggle({ id, reactions }: PullComment) {
  const { pull } = usePull();
  return useMutation({
    mutationFn(content: Content) {
      const remove = reactions?.some((one) => one.content === content && one.mine);
      return change("pull.react", { pull: pull.url, comment: id, content, remove });
    },
    onError: report,
  });
}

export function ReactionMenu({ comment }: { comment: PullComment }) {
  const toggle = useToggle(comment);
  return (
    <Menu.Root orientation="horizontal">
      <Menu.Trigger render={<IconButton label="React" icon={SmilePlus} />} />
      <Menu.Portal>
        <Menu.Positioner sideOffset={4} align="end" className="z-50 outline-none">
          <Menu.Popup className="popup flex p-1">
            {Object.entries(faces).map(([content, [face, name]]) => (
              <Menu.Item
                key={content}
                aria-label={name}
                title={name}
                onClick={() => toggle.mutate(content as Content)}
                className="grid size-8 cursor-default place-items-center rounded-lg text-lg outline-none data-highlighted:bg-selected"
              >
                {face}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

export function Reactions({ comment }: { comment: PullComment }) {
  const toggle = useToggle(comment);
  if (!comment.reactions?.length) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {comment.reactions.map(({ content, count, mine = false }) => {
        const pending = toggle.isPending && toggle.variables === content;
        return (
          <button
            key={content}
            type="button"
            aria-label={`${faces[content][1]}: ${count}`}
            aria-pressed={mine}
            aria-busy={pending}
            onClick={() => pending || toggle.mutate(content)}
            className="h-6 rounded-full border border-line px-2 text-sm tabular-nums hover:bg-hover aria-busy:opacity-50 aria-pressed:border-accent aria-pressed:bg-accent-wash"
          >
            {faces[content][0]} {count}
          </button>
        );
      })}
    </div>
  );
}
