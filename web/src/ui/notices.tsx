// How trouble is shown: in place, as a passing notice, or as a banner for the connection.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { connection, hasToken, Problem, setToken } from "../api/client";
import type { Warning } from "../api/types";
import { Dialog } from "./dialog";

const NOTICE_MS = 6000;
const notices = signal<string[]>([]);
const isChangingToken = signal(false);

/** The banner and the token dialog already tell of these. */
const isTold = (error: Error): boolean => error instanceof Problem && (error.status === 0 || error.status === 401);

export function notify(text: string): void {
  if (notices.peek().includes(text)) return;
  notices.value = [...notices.peek().slice(-3), text];
  setTimeout(() => {
    notices.value = notices.peek().filter((other) => other !== text);
  }, NOTICE_MS);
}

export function notifyError(error: Error): void {
  if (!isTold(error)) notify(error.message);
}

export function Fault({ error }: { error?: Error }): JSX.Element | null {
  if (!error || (isTold(error) && connection.value !== "open")) return null;
  return (
    <p class="fault" role="alert">
      {error.message}{" "}
      {error instanceof Problem && error.status === 403 && hasToken() && (
        <button
          type="button"
          class="link"
          onClick={() => {
            isChangingToken.value = true;
          }}
        >
          Enter another token
        </button>
      )}
    </p>
  );
}

export function Warnings({ warnings = [] }: { warnings?: Warning[] }): JSX.Element {
  return (
    <>
      {warnings.map(({ detail }) => (
        <p key={detail} class="fault warning" role="note">
          {detail}
        </p>
      ))}
    </>
  );
}

function TokenDialog(): JSX.Element {
  const isLocked = connection.value === "locked";
  const close = (): void => {
    isChangingToken.value = false;
  };
  const submit = (fields: FormData): void => {
    close();
    setToken(String(fields.get("token")).trim());
  };
  return (
    <Dialog title="This service needs a token" onSubmit={submit} onClose={isLocked ? undefined : close}>
      <p class="dim">It is in the service's token file. This tab keeps it until it is closed.</p>
      {isLocked && hasToken() && <Fault error={new Error("The service refused the last token.")} />}
      <label>
        Token
        <input name="token" type="password" autocomplete="off" required pattern="\s*[!-~]+\s*" />
      </label>
      <footer>
        <button type="submit" class="primary">
          Connect
        </button>
      </footer>
    </Dialog>
  );
}

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="status">
      {(connection.value === "locked" || isChangingToken.value) && <TokenDialog />}
      {connection.value === "lost" && <p>The connection to the service is lost. Trying again…</p>}
      {notices.value.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
