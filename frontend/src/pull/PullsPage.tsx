import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { Page } from "../shell/Page";
import { navigate, pullHref } from "../state/route";
import { Button } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { fromCache } from "./data";
import { ListPage } from "./List";
import { nameOf } from "./types";

const View = lazy(() => import("./View"));

export default function PullsPage({ id, part }: { id?: string; part?: string }) {
  return id ? <PullPage pull={id} part={part} /> : <ListPage onPoint={View.preload} />;
}

function PullPage({ pull, part }: { pull: string; part?: string }) {
  const { data } = useQuery(fromCache("pull.get", { pull }));
  const back = (
    <Button look="quiet" className="ml-auto" onClick={() => navigate("#/pulls")}>
      <ArrowLeft />
      All pull requests
    </Button>
  );
  return (
    <Page title={data ? nameOf(data.id) : "Pull request"} bar={back}>
      <View pull={pull} part={part} onPart={(next) => location.replace(pullHref(pull, next))} />
    </Page>
  );
}
