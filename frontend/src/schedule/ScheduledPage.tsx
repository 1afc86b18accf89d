import { Clock } from "lucide-react";
import type { Schedule } from "../api/types";
import { Page, Sheet } from "../shell/Page";
import { threadHref } from "../state/route";
import { useThread } from "../state/store";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Section } from "../ui/Section";
import { ScheduleLine } from "./ScheduleCard";
import { useFresh } from "./useFresh";
import { isUpcoming } from "./words";

export function ScheduledPage() {
  const schedules = useFresh("schedule.list", { group: "all" })?.schedules ?? [];
  const past = schedules.filter((schedule) => !isUpcoming(schedule));
  return (
    <Page title="Scheduled">
      {schedules.length === 0 ? (
        <Empty icon={Clock} title="Nothing is scheduled" action={<Button onClick={newThread}>Start a thread</Button>}>
          Tell an agent “in 30 minutes, run the tests”, and it will, even with the window closed.
        </Empty>
      ) : (
        <Sheet>
          <List title="Upcoming" schedules={schedules.filter(isUpcoming)} />
          <List title="Past" schedules={past} />
        </Sheet>
      )}
    </Page>
  );
}

function List({ title, schedules }: { title: string; schedules: Schedule[] }) {
  if (schedules.length === 0) return null;
  return (
    <Section title={title}>
      {schedules.map((schedule) => (
        <Entry key={schedule.id} schedule={schedule} />
      ))}
    </Section>
  );
}

function Entry({ schedule }: { schedule: Schedule }) {
  const thread = useThread(schedule.thread);
  return (
    <ScheduleLine schedule={schedule}>
      <a href={threadHref(schedule.thread)} className="underline decoration-faint/60 underline-offset-2 hover:text-ink">
        {thread?.title || "New thread"}
      </a>
    </ScheduleLine>
  );
}
