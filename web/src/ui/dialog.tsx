import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon";

interface Props {
  title: string;
  /** Without it, the dialog cannot be dismissed. */
  onClose?: () => void;
  onSubmit?: (fields: FormData) => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, onSubmit, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget));
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose ?? (() => dialog.current?.showModal())}>
      <h2>{title}</h2>
      <form onSubmit={submit}>{children}</form>
      {onClose && <IconButton icon="close" label="Close" onClick={onClose} />}
    </dialog>
  );
}
