import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clamp } from "./format";

interface Props {
  label: string;
  value: number;
  low: number;
  high: number;
  /** Called once the user is done typing. */
  onChange: (value: number) => void;
}

/** A whole number within bounds. */
export function NumberField({ label, value, low, high, onChange }: Props): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const settle = ({ currentTarget: { valueAsNumber } }: JSX.TargetedEvent<HTMLInputElement>): void => {
    setTyped(undefined);
    if (!Number.isNaN(valueAsNumber)) onChange(clamp(Math.round(valueAsNumber), low, high));
  };
  return (
    <label class="inline">
      {label}
      <input
        type="number"
        min={low}
        max={high}
        value={typed ?? value}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={settle}
      />
    </label>
  );
}
