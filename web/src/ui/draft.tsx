// A JSON document that the user edits. It is kept, it is sent as it was typed, and a refusal leads back into it.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { exchange, Problem } from "../api/client";
import { Editor, JSON_LANGUAGE } from "./editor";
import { findLine, findPointer, findSyntaxError, pretty } from "./json";
import { kept } from "./kept";

export class Draft {
  private readonly edit: Signal<string | null>;
  readonly original: string;

  /** Drafts with one `key` share their edit. */
  constructor(
    key: string,
    readonly title: string,
    document: unknown,
  ) {
    this.edit = kept<string | null>(`draft ${key}`, null);
    this.original = pretty(document);
  }

  get text(): string {
    return this.edit.value ?? this.original;
  }

  get isEdited(): boolean {
    return this.edit.value !== null;
  }

  write(text: string): void {
    this.edit.value = text === this.original ? null : text.replace(/^\uFEFF/, "");
  }
}

export class Mistake extends Error {
  /** `at` is an offset in the draft's text. */
  constructor(
    readonly draft: Draft,
    readonly at: number,
    detail: string,
  ) {
    super(`${draft.title}, line ${draft.text.slice(0, at).split("\n").length}: ${detail}`);
  }
}

function checkSyntax(draft: Draft): void {
  try {
    JSON.parse(draft.text);
  } catch (error) {
    const detail = (error as Error).message.replace(/( in JSON)? at (position|line) \d.*/s, "");
    throw new Mistake(draft, findSyntaxError(draft.text) ?? 0, detail);
  }
}

/** Posts a body that holds the texts of the drafts. A refusal of one of them is thrown as a `Mistake`. */
export async function postDrafts<T>(path: string, body: string, drafts: Draft[]): Promise<T> {
  drafts.forEach(checkSyntax);
  const starts = drafts.map(({ text }) => [body.indexOf(text), text.length] as const);
  return exchange<T>("POST", path, body).catch((error: Error) => {
    if (!(error instanceof Problem)) throw error;
    const [, line, column, cause = error.detail] = /^line (\d+), column (\d+): (.*)/s.exec(error.detail) ?? [];
    const at = line
      ? findLine(body, Number(line), Number(column))
      : error.pointer
        ? findPointer(body, error.pointer)
        : -1;
    const index = starts.findIndex(([start, length]) => start <= at && at < start + length);
    const [draft, [start = 0] = []] = [drafts[index], starts[index]];
    throw draft ? new Mistake(draft, at - start, cause) : error;
  });
}

/** The cursor goes to `error`, if that is a mistake in this draft. */
export function DraftEditor({ draft, error, onRun }: { draft: Draft; error?: Error; onRun: () => void }): JSX.Element {
  return (
    <Editor
      key={draft.title}
      label={draft.title}
      text={draft.text}
      language={JSON_LANGUAGE}
      cursor={error instanceof Mistake && error.draft.title === draft.title ? error : undefined}
      onChange={(text) => draft.write(text)}
      onRun={onRun}
    />
  );
}

export function RevertButton({ draft }: { draft: Draft }): JSX.Element {
  return (
    <button type="button" class="quiet" disabled={!draft.isEdited} onClick={() => draft.write(draft.original)}>
      Revert
    </button>
  );
}
