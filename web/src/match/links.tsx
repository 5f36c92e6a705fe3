// Links that move the playhead, the selection or the panel.
import { untracked } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { Aim } from "../api/types";
import { useSome } from "../ui/more";
import { type Place, useSession } from "./session";

type Props = { to: Partial<Place>; class?: string; title?: string; children: ComponentChildren };

export function Jump({ to, children, ...rest }: Props): JSX.Element {
  const session = useSession();
  const href = (): string => untracked(() => session.href({ decision: null, group: null, ...to }));
  const click = (event: MouseEvent): void => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    session.go(to);
  };
  // The place moves on without a render, so the address is made fresh for whoever copies or opens it.
  const freshen = (event: JSX.TargetedPointerEvent<HTMLAnchorElement>): void => {
    event.currentTarget.href = href();
  };
  return (
    <a href={href()} onClick={click} onPointerDown={freshen} {...rest}>
      {children}
    </a>
  );
}

/** `absent` is what to call it if it is not on the map. */
export function UnitLink({ id, absent = "unit" }: { id: number; absent?: string }): JSX.Element {
  const type = useSession().scene.peek()?.units.get(id)?.type ?? absent;
  return (
    <Jump to={{ unit: id, panel: "unit" }}>
      {type} {id}
    </Jump>
  );
}

const FIRST_CHIPS = 40;

export function UnitChips({ ids }: { ids: number[] }): JSX.Element {
  const { unit, scene } = useSession();
  const [shown, more] = useSome(ids, FIRST_CHIPS);
  return (
    <span class="chips">
      {shown.map((id) => (
        <Jump
          key={id}
          to={{ unit: id }}
          class={id === unit.value ? "on" : ""}
          title={scene.peek()?.units.get(id)?.type}
        >
          {id}
        </Jump>
      ))}
      {more}
    </span>
  );
}

export function AimText({ aim }: { aim: Aim }): JSX.Element {
  const target = useSession()
    .scene.peek()
    ?.units.get(aim.target ?? 0);
  return (
    <span class="aim">
      {aim.amount !== undefined && <span>{aim.amount}</span>}
      {aim.type && aim.type !== target?.type && <span>{aim.type}</span>}
      {aim.target !== undefined && <UnitLink id={aim.target} />}
      {aim.x !== undefined && <span>{`(${aim.x.toFixed(1)}, ${aim.y?.toFixed(1)})`}</span>}
    </span>
  );
}
