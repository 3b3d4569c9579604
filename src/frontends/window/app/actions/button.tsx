import type { VNode } from "preact";
import { Icon } from "../parts/icon.tsx";
import { type Action, openAction } from "./action.ts";

interface Props {
  action: Action;
  kind?: string;
  label?: string;
  disabled?: boolean;
}

export function ActionButton({ action, kind = "", label, disabled }: Props): VNode {
  return (
    // With the key, a button that has the focus or the pointer never turns into another action.
    <button
      type="button"
      key={action.title}
      class={kind}
      disabled={disabled}
      title={action.about}
      aria-haspopup={action.leadsTo ? undefined : "dialog"}
      onClick={() => openAction.set(action)}
    >
      <Icon name={action.icon} />
      {label ?? action.title}
    </button>
  );
}
