import type { JSX } from "preact";

export function Brand(): JSX.Element {
  return (
    <a class="brand" href="#/" title="All matches">
      <img src="web/icon.svg" alt="" />
      Debrief
    </a>
  );
}
