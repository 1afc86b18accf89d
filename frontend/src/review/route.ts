import type { Route } from "../state/route";
import { useStore } from "../state/store";

/**
 * A thread that is there to hold a review opens as that review, unless the route names its conversation. Either way,
 * the sidebar marks the thread.
 */
export function useHeldReview(route: Route): { screen: Route; marked: Route } {
  const holder = useStore(({ overview }) =>
    overview.threads.find(({ id, review }) =>
      route.page === "review"
        ? review === route.id
        : review && route.page === "thread" && !route.tab && id === route.id,
    ),
  );
  if (!holder?.review) return { screen: route, marked: route };
  const screen: Route = route.page === "review" ? route : { page: "review", id: holder.review };
  return { screen, marked: { page: "thread", id: holder.id } };
}
