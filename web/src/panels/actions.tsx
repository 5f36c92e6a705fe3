import type { JSX } from "preact";
import type { Action } from "../api/types";
import { AimText } from "../match/links";
import { useSession } from "../match/session";
import { actionColour } from "../timeline/flame";

/** An action on a stack or in a queue. */
export function ActionRow({ action, depth = 0 }: { action: Action; depth?: number }): JSX.Element {
  const about = useSession().side.value.span.value.setup.rules.actions?.[action.action]?.about;
  const state = action.ended ? `ended: ${action.ended}` : action.suspended && "suspended";
  return (
    <div
      class={`action ${state ? "held" : ""}`}
      style={{ marginLeft: depth * 12, "--tint": actionColour(action.action) }}
    >
      <b title={about}>{action.action}</b>
      <AimText aim={action} />
      {state && <span class="tag">{state}</span>}
      {action.priority !== undefined && <span class="when">priority {action.priority}</span>}
    </div>
  );
}
