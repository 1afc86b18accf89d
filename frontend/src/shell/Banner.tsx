import { useMutation } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { desktop } from "../api/desktop";
import { useStore } from "../state/store";
import { connect } from "../state/sync";
import { Button } from "../ui/Button";
import { report } from "../ui/toast";

export function Banner() {
  const link = useStore((store) => store.link);
  if (link.status !== "lost" && link.status !== "stopped") return null;
  return (
    <div className="relative z-20 h-0">
      <div
        role="status"
        className="popup absolute inset-x-3 top-3 mx-auto flex w-fit animate-late items-center gap-2.5 py-1.5 pr-1.5 pl-3.5"
      >
        <Unplug className="text-accent-ink" />
        <p className="min-w-0 wrap-anywhere">
          <span className="font-medium">Disconnected.</span>{" "}
          <span className="text-muted">{link.message ?? "Trying to reach the daemon again…"}</span>
        </p>
        <Reconnect />
      </div>
    </div>
  );
}

export function Reconnect() {
  const stopped = useStore((store) => store.link.status === "stopped");
  const start = useMutation({
    async mutationFn() {
      if (stopped) await desktop?.StartDaemon();
      await connect();
    },
    onError: report,
  });
  return (
    <Button look={stopped ? "primary" : "plain"} disabled={start.isPending} onClick={() => start.mutate()}>
      {stopped ? "Start Osmia" : "Retry now"}
    </Button>
  );
}
