import type { ComponentChildren, JSX } from "preact";

interface Props {
  title: string;
  /** Stands at the right of the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: Props): JSX.Element {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}
