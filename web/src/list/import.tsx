// Importing files, and what came of each.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { exchange } from "../api/client";
import type { Reply } from "../api/types";
import { useAction } from "../ui/hooks";
import { IconButton } from "../ui/icon";

export interface Imported {
  text: string;
  isRefused?: boolean;
}

async function importFile(file: File): Promise<Imported> {
  try {
    const {
      matches: { length },
      already_there: known,
    } = await exchange<Reply<"importMatches">>("POST", "imports", file);
    return {
      text: `${file.name}: read ${length} ${length === 1 ? "match" : "matches"}${known.length ? `; ${known.length} already here` : ""}.`,
    };
  } catch (error) {
    return { text: `${file.name}: ${(error as Error).message}`, isRefused: true };
  }
}

/** `onProgress` gets what has come of the files so far. */
export function ImportButton({ onProgress }: { onProgress: (done: Imported[]) => void }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const { busy, run } = useAction();
  const send = ({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>): void => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    run(async () => {
      let done: Imported[] = [];
      for (const file of files) {
        done = [...done, await importFile(file)];
        onProgress(done);
      }
    });
  };
  return (
    <>
      <input type="file" multiple hidden ref={picker} onChange={send} />
      <button type="button" disabled={busy} onClick={() => picker.current?.click()}>
        {busy ? "Importing…" : "Import"}
      </button>
    </>
  );
}

export function ImportResults({ done, onClose }: { done: Imported[]; onClose: () => void }): JSX.Element {
  return (
    <section class="imported" aria-label="Imported">
      <IconButton icon="close" label="Dismiss" onClick={onClose} />
      {done.map(({ text, isRefused }, i) => (
        <p key={`${i}`} class={isRefused ? "fault" : "dim"} role={isRefused ? "alert" : undefined}>
          {text}
        </p>
      ))}
    </section>
  );
}
