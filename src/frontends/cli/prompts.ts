import type { Text } from "../../commands/contract/blocks.ts";
import type { Option, Prompts } from "../../commands/contract/frontend.ts";

type Clack = typeof import("@clack/prompts");

/** `lineOf` draws a text, and `prepare` clears the line for a question. */
export function terminalPrompts(lineOf: (text: Text) => string, prepare: () => void): Prompts {
  async function ask<T>(prompt: (clack: Clack) => Promise<T | symbol>): Promise<T | undefined> {
    prepare();
    const clack = await import("@clack/prompts");
    const answer = await prompt(clack);
    return clack.isCancel(answer) ? undefined : answer as T;
  }
  const numbered = (options: readonly Option<unknown>[]) =>
    options.map(({ label }, index) => ({ value: index, label: lineOf(label) }));

  return {
    confirm: (question, labels) =>
      ask<boolean>(({ confirm }) =>
        confirm({ message: lineOf(question), active: labels?.yes, inactive: labels?.no, initialValue: Boolean(labels) })
      ),
    async select(question, options) {
      const index = await ask<number>(({ select }) =>
        select({ message: lineOf(question), options: numbered(options) })
      );
      return index === undefined ? undefined : options[index].value;
    },
    async selectMany(question, options, chosen = []) {
      const initialValues = options.flatMap(({ value }, index) => chosen.includes(value) ? [index] : []);
      const indices = await ask<number[]>(({ multiselect }) =>
        multiselect({ message: lineOf(question), options: numbered(options), initialValues, required: false })
      );
      return indices?.map((index) => options[index].value);
    },
    text: (question, check) =>
      ask<string>(({ text }) => text({ message: lineOf(question), validate: (typed = "") => check?.(typed) })),
    password: (question) => ask<string>(({ password }) => password({ message: lineOf(question) })),
  };
}
