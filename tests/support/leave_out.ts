/** Has each test whose title holds one of these parts reported as ignored. */
export function leaveOut(parts: string[]): void {
  const { test } = Deno;
  const unlessLeftOut = (first: string | { name: string }, ...rest: unknown[]) => {
    const name = typeof first === "string" ? first : first.name;
    if (parts.some((part) => name.includes(part))) test.ignore(name, () => {});
    else Reflect.apply(test, Deno, [first, ...rest]);
  };
  Object.assign(Deno, { test: Object.assign(unlessLeftOut, test) });
}
