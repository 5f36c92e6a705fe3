import type { JSX } from "preact";
import icon from "./icon.svg";

export function Brand(): JSX.Element {
  return (
    <a class="brand" href="#/" title="All matches">
      <img src={icon} alt="" />
      Debrief
    </a>
  );
}
