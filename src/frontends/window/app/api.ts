import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../base/errors.ts";
import type { About, Answer, Message, Step } from "../protocol.ts";
import { Shared } from "./shared.ts";

export const about: About = await (await fetch("about")).json();

/** Counts changes to projects and settings. What is shown is asked for again when it goes up. */
export const changes: Shared<number> = new Shared(0);
export const connected: Shared<boolean> = new Shared(true);
export const refresh = (): void => changes.set(changes.value + 1);

const events = new EventSource("events");
events.onmessage = refresh;
events.onopen = () => connected.set(true);
events.onerror = () => connected.set(false);
document.addEventListener("visibilitychange", () => document.hidden || refresh());

export async function call<T>(name: string, body: unknown, onStep?: (step: Step) => void): Promise<T> {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  let rest = "";
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    for (const message of lines.map((line): Message<T> => JSON.parse(line))) {
      if ("error" in message) throw new Error(message.error);
      if ("result" in message) return message.result;
      onStep?.(message.step);
    }
  }
  throw new Error("aht stopped before it answered. Run aht window again.");
}

/** The value of a switch that is on, which nobody can type. */
export const ON = "\0on";

type Flags = Record<string, string | number | boolean | null | undefined | string[]>;

/** A command line, in which no value can pass for a flag. Flags without a value are left out. */
export function line(command: string, flags: Flags = {}, ...operands: string[]): string[] {
  const words = Object.entries(flags).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => !value ? [] : value === true || value === ON ? `--${name}` : `--${name}=${value}`)
  );
  return [command, ...words, "--", ...operands];
}

export function withFlag([command, ...words]: string[], flag: string): string[] {
  return [command, `--${flag}`, ...words];
}

export function run<T>(words: string[], onStep?: (step: Step) => void): Promise<Answer<T>> {
  return call(words[0] === "resume-here" ? "resume" : "run", { words }, onStep);
}

export const has = (command: string): boolean => about.commands.includes(command);

export interface Asked<T> {
  /** While a new question is under way, this is still the answer to the last. */
  answer?: Answer<T>;
  data?: T;
  error?: string;
  step?: Step;
  /** The answer or error is to the present question. */
  current: boolean;
}

interface Asking {
  /** Ask again so many milliseconds after each answer, and whenever something changes. */
  every?: number;
  /** Wait this long for the question to settle. */
  delay?: number;
  /** Wait until the last such run of the command has ended. */
  inTurn?: boolean;
  /** Any new value asks again. */
  round?: unknown;
}

const turns = new Map<string, Promise<void>>();

/** Runs a command that only reads. */
export function useAnswer<T>(
  words: string[] | false | undefined,
  { every, delay = 0, round, inTurn }: Asking = {},
): Asked<T> {
  const key = JSON.stringify([words, round]), changed = changes.use();
  const [state, setState] = useState<Omit<Asked<T>, "current"> & { key?: string }>({});
  useEffect(() => {
    if (!words || !has(words[0])) return setState({ key });
    const [command] = words, queue = () => turns.set(command, Promise.resolve(turns.get(command)).then(ask));
    let wanted = true, timer = setTimeout(inTurn ? queue : ask, delay);
    async function ask() {
      if (!wanted) return;
      const next = await run<T>(words as string[], (step) => wanted && setState((state) => ({ ...state, step })))
        .then((answer) => ({ answer, data: answer.data }), (error) => ({ error: messageOf(error) }));
      if (!wanted) return;
      setState({ ...next, key });
      if (every && !document.hidden) timer = setTimeout(ask, every);
    }
    return () => (wanted = false, clearTimeout(timer));
  }, [key, every && changed]);
  return { ...state, current: state.key === key };
}

/** The same, where only the data is shown. */
export function useData<T>(words: string[] | false | undefined, asking?: Asking): Asked<T> {
  return useAnswer(words && withFlag(words, "json"), asking);
}
