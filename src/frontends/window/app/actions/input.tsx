import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ON, useData } from "../api.ts";
import { type Option, Select } from "../parts/basics.tsx";
import type { Field, Values } from "./action.ts";

interface InputProps {
  field: Field;
  first: boolean;
  values: Values;
  set(name: string, value: string, byTyping?: boolean): void;
}

export function Input(
  { field: { name, label, kind, hint, options: fixed = [], from, load }, first, values, set }: InputProps,
): VNode {
  const { data } = useData<never>(typeof from?.words === "function" ? from.words(values) : from?.words);
  const [loaded, setLoaded] = useState<Option[]>([]);
  useLayoutEffect(() => void load?.().then(setLoaded), []);
  const value = values[name], options = [...fixed, ...loaded, ...data ? from!.options(data) : []];
  useLayoutEffect(() => {
    if (options.length > 0 && !options.some(([one]) => one === value)) set(name, options[0][0]);
  }, [data, loaded]);
  if (kind === "switch") {
    return (
      <label class="check">
        <input
          type="checkbox"
          checked={!!value}
          onChange={({ currentTarget }) => set(name, currentTarget.checked ? ON : "")}
        />
        {label}
      </label>
    );
  }
  const text = {
    value,
    placeholder: hint,
    autofocus: first,
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(name, currentTarget.value, true),
  };
  return (
    <label class={kind === "long" ? "field wide" : "field"}>
      <span>{label}</span>
      {kind === "long" ? <textarea rows={2} {...text} /> : kind === "text" ? <input type="text" {...text} /> : (
        <Select
          {...{ label, value }}
          options={options.length > 0 ? options : [["", hint ?? "…"]]}
          onPick={(value) => set(name, value)}
        />
      )}
    </label>
  );
}
