import type { JSX } from "preact";
import { address } from "../address";
import { queryString } from "../api/client";
import icon from "./icon.svg";

export function Brand(): JSX.Element {
  return (
    <a class="brand" href="#/" title="All matches">
      <img src={icon} alt="" />
      Debrief
    </a>
  );
}

const PAGES = { Matches: "/", Standings: "/standings", Stage: "/stage" };

/** The label that is filtered by goes along. */
export function Pages(): JSX.Element {
  const { path, query } = address.value;
  const current = Object.values(PAGES).includes(path) ? path : PAGES.Matches;
  return (
    <nav class="tabs grow">
      {Object.entries(PAGES).map(([title, page]) => (
        <a key={page} href={`#${page}${queryString({ label: query.get("label") })}`} aria-current={page === current}>
          {title}
        </a>
      ))}
    </nav>
  );
}
