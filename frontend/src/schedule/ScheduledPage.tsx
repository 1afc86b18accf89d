import { SearchX } from "lucide-react";
import { hasCode } from "../api/client";
import { useCall } from "../api/queries";
import { Page } from "../shell/Page";
import { navigate } from "../state/route";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { Detail } from "./Detail";
import { unsaved } from "./draft";
import { Editor } from "./Editor";
import { List } from "./List";
import { NewMenu } from "./Starters";

export function ScheduledPage({ id, edit }: { id?: string; edit?: boolean }) {
  if (id === unsaved) return <Editor />;
  if (id) return <OneSchedule id={id} edit={edit} />;
  return (
    <Page title="Scheduled" bar={<NewMenu />}>
      <List />
    </Page>
  );
}

function OneSchedule({ id, edit }: { id: string; edit?: boolean }) {
  const { data: schedule, error, refetch } = useCall("schedule.get", { id });
  const gone = hasCode(error, "not-found");
  if (schedule && !gone) return edit ? <Editor schedule={schedule} /> : <Detail schedule={schedule} />;
  const back = <Button onClick={() => navigate("#/scheduled")}>All schedules</Button>;
  return (
    <Page title="Scheduled">
      {gone ? (
        <Empty icon={SearchX} title="No such schedule" action={back}>
          It may have been deleted.
        </Empty>
      ) : error ? (
        <Failed title="This schedule did not load" message={error.message} retry={refetch} />
      ) : (
        <Loading label="Opening the schedule…" />
      )}
    </Page>
  );
}
