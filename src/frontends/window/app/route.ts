import { Shared } from "./shared.ts";

export interface Route {
  view: string;
  params: Record<string, string | undefined>;
}

function current(): Route {
  const [view, query] = location.hash.slice(1).split("?");
  return { view: view || "projects", params: Object.fromEntries(new URLSearchParams(query)) };
}

export const route: Shared<Route> = new Shared(current());
addEventListener("hashchange", () => route.set(current()));

export function href(view: string, params: Route["params"] = {}): string {
  const query = `${new URLSearchParams(Object.entries(params).filter(([, value]) => value) as string[][])}`;
  return `#${view}${query && `?${query}`}`;
}

export function go(view: string, params?: Route["params"]): void {
  location.hash = href(view, params);
}

/** Changes the view's own state, which is no step for the Back button. */
export function setParams(changed: Route["params"]): void {
  const { view, params } = route.value;
  history.replaceState(null, "", href(view, { ...params, ...changed }));
  route.set(current());
}
