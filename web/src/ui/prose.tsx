import type { JSX } from "preact";

/** A sentence from the service, which puts expressions in backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, i) => (i % 2 ? <code key={`${i}`}>{part}</code> : part))}</>;
}
