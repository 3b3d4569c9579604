import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../../../../base/text.ts";
import type { DataFrom } from "../../../../commands/catalog.ts";
import { PARTS } from "../../../../features/ledger/roles.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import type { Session } from "../actions/fields.ts";
import { aht, type Asked, changes, useData } from "../api.ts";
import { Disc, Empty, Header, keepInView, Note, Pending, stepped, takeFocus, Working } from "../parts/basics.tsx";
import { FIRST_PAGE, ListEnd, nearEnd } from "../parts/paging.tsx";
import { WhereKept } from "../parts/where_kept.tsx";
import { href, type Route, route, setParams } from "../route.ts";
import { labelOf, projectNamer, since } from "../words.ts";
import { Reader } from "./reader/reader.tsx";
import { FILTERS, SearchFilters } from "./search_filters.tsx";

type Hit = Extract<DataFrom<"search", { words: string[] }>, { hits: unknown }>["hits"][number];

interface Results {
  asked: Asked<unknown>;
  found: (Hit | Session)[];
  notes: string[];
  /** How many there are, in words. */
  extent: string;
  /** Asks for more. Absent at the end of the list. */
  more?: () => void;
}

/** The hits of the words, or without words all sessions. */
function useResults(params: Route["params"]): Results {
  const { q = "", project, agent, model, since, until } = params;
  const limit = Number(params.most) || FIRST_PAGE;
  const filters = { project, agent, model, since, until, limit };
  const query = { ...filters, words: [q], in: PARTS.find((part) => part === params.in) };
  const hasWords = q.trim() !== "";
  const asking = { round: changes.use(), inTurn: true };
  const searched = useData(hasWords && aht("search", query), { ...asking, delay: 50 });
  const listed = useData(!hasWords && aht("sessions", filters), asking);
  const asked = hasWords ? searched : listed;
  const more = () => asked.current && setParams({ most: `${2 * limit}` });
  if (!hasWords) {
    const { sessions = [], total = 0, notes = [] } = listed.data ?? {};
    const isCut = sessions.length < total;
    const extent = `${isCut ? `${sessions.length} of ` : ""}${count(total, "session")}`;
    return { asked, found: sessions, notes, extent, more: isCut ? more : undefined };
  }
  const { hits = [], notes = [] } = searched.data && "hits" in searched.data ? searched.data : {};
  const isCut = hits.length >= (asked.current ? limit : FIRST_PAGE);
  const extent = `${isCut ? "The best " : ""}${count(hits.length, "session")}`;
  return { asked, found: hits, notes, extent, more: isCut ? more : undefined };
}

export function Search({ projects }: { projects: ProjectRow[] }): VNode {
  const { params } = route.use();
  const { q = "", project, open } = params;
  const { asked, found, notes, extent, more } = useResults(params);
  const index = found.findIndex(({ session }) => session === open);
  const chosen = found[index];
  const nameOf = projectNamer(projects);
  const isFiltered = FILTERS.some((name) => params[name]);
  const list = useRef<HTMLDivElement>(null);
  function ask(changed: Route["params"]) {
    list.current?.scrollTo(0, 0);
    setParams({ ...changed, open: undefined, most: undefined });
  }
  // A link can name a session that is further down than the list reaches.
  useLayoutEffect(() => {
    if (open && !chosen && asked.current) more?.();
  }, [open, found]);
  function onKeyDown(event: KeyboardEvent) {
    const next = event.key === "Enter" ? Math.max(index, 0) : stepped(event, index, found.length);
    if (next !== undefined) setParams({ open: found[next]?.session });
  }
  return (
    <div class="split searching">
      <section class="column">
        <Header title="Search" topic="search">
          <a href={href("blame", { file: project && `${project}/` })}>Blame a File</a>
        </Header>
        <div class="query">
          <input
            type="search"
            aria-label="Search every session"
            placeholder="Search every session of every agent"
            value={q}
            ref={takeFocus}
            onKeyDown={onKeyDown}
            onInput={(event) => ask({ q: event.currentTarget.value })}
          />
          <SearchFilters {...{ projects, params }} onChange={ask} />
        </div>
        <Pending of={asked} />
        {asked.answer && asked.step && <Working step={asked.step} />}
        {notes.map((note) => <Note key={note} text={note} />)}
        {asked.data && found.length === 0 && (
          <Empty icon="search" title="Nothing found">
            <p>
              {isFiltered
                ? "Try without the filters."
                : q.trim()
                ? "Try fewer words."
                : "Settings shows where aht looks for sessions."}
            </p>
            {isFiltered && <a class="button" href={href("search", { q })}>Clear Filters</a>}
          </Empty>
        )}
        {found.length > 0 && (
          <div
            class="list"
            role="listbox"
            aria-label="Results"
            aria-busy={!asked.current}
            tabIndex={0}
            aria-activedescendant={chosen && `hit-${index}`}
            ref={list}
            onKeyDown={onKeyDown}
            onScroll={more && nearEnd(more)}
          >
            {found.map((one, i) => (
              <div
                key={one.agent + one.session}
                id={`hit-${i}`}
                role="option"
                class="hit"
                aria-selected={i === index}
                ref={i === index ? keepInView : undefined}
                onClick={() => setParams({ open: one.session })}
              >
                <span class="heading">
                  <Disc agent={one.agent} />
                  <strong class="grow cut">{one.title ?? "Untitled"}</strong>
                  <WhereKept archived={one.archived} machine={one.machine} />
                  {"exact" in one && !one.exact && <span class="chip">Similar</span>}
                  {"folder_gone" in one && one.folder_gone && <span class="chip">Folder gone</span>}
                </span>
                {"snippet" in one && <Snippet hit={one} />}
                <small class="cut">
                  {since("time" in one ? one.time : one.updated)} · {labelOf(one.agent)} · {nameOf(one.project ?? "")}
                </small>
              </div>
            ))}
          </div>
        )}
        {found.length > 0 && <ListEnd says={extent} more={more} />}
      </section>
      {chosen
        ? (
          <Reader
            agent={chosen.agent}
            session={chosen.session}
            {..."position" in chosen && openingAt(chosen, q.trim())}
          />
        )
        : (
          <div class="reader">
            <Empty icon="book" title="Pick a session to read it">
              <p>
                Prompts, answers, commands and their output are all searched. Put words in quotes to find them in a row.
              </p>
            </Empty>
          </div>
        )}
    </div>
  );
}

/** A loose hit, or that of a word's beginning, has other words than were typed. Those are the ones to step through. */
function openingAt({ position, exact, snippet, highlights }: Hit, typed: string): { at?: string; find: string } {
  const found = [...new Set(highlights.map(([start, end]) => snippet.slice(start, end).toLowerCase()))];
  const last = typed.toLowerCase().split(/\s/).at(-1)!;
  const isCompleted = found.some((word) => word.startsWith(last) && word !== last);
  return { at: position ?? undefined, find: exact && !isCompleted ? typed : found.join(" ") };
}

function Snippet({ hit: { snippet, highlights } }: { hit: Hit }): VNode {
  const cuts = [0, ...highlights.flat(), snippet.length],
    parts = cuts.slice(1).map((end, i) => snippet.slice(cuts[i], end));
  return <p>{parts.map((part, i) => i % 2 ? <mark key={i}>{part}</mark> : part)}</p>;
}
