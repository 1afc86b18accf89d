import { Trophy } from "lucide-react";
import { Notice } from "../composer/Shelf";
import { navigate } from "../state/route";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { contestHref } from "./contest";

/** A shelf that leads from an entrant to its contest, for as long as it has live rivals. */
export function ContestNotice({ contest }: { contest: string }) {
  const live = useStore(
    ({ overview }) => overview.threads.filter((thread) => thread.contest === contest && !thread.archived).length,
  );
  if (live < 2) return null;
  return (
    <Notice icon={Trophy} actions={<Button onClick={() => navigate(contestHref(contest))}>Compare</Button>}>
      One of {live} attempts at the same prompt.
    </Notice>
  );
}
