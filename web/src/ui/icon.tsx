import type { JSX } from "preact";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  reverse: "M11 3L3 8l8 5z",
  pause: "M4.5 3.500h2v9h-2zM9.5 3.500h2v9h-2z",
  first: "M3.5 3.500v9M12.5 4L7 8l5.5 4z",
  last: "M12.5 3.500v9M3.5 4L9 8l-5.5 4z",
  back: "M10 4L6 8l4 4-4-4z",
  forward: "M6 4l4 4-4 4 4-4z",
  close: "M4 4l8 8M12 4l-8 8",
  fit: "M3 6V3h3H3zM13 6V3h-3h3zM3 10v3h3H3zM13 10v3h-3h3z",
};

type Props = { icon: keyof typeof PATHS; label: string; keys?: string } & JSX.ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, keys, ...rest }: Props): JSX.Element {
  return (
    <button type="button" class="icon" aria-label={label} title={keys ? `${label} (${keys})` : label} {...rest}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={PATHS[icon]} />
      </svg>
    </button>
  );
}
