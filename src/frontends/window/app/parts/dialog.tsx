import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  kind?: string;

  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal dialog, which keeps the focus inside and gives it back. */
export function Dialog({ label, kind, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    return () => element.close();
  }, []);
  const cancel = (event: Event) => (event.preventDefault(), onClose());
  return <dialog ref={dialog} class={kind} aria-label={label} onCancel={cancel}>{children}</dialog>;
}
