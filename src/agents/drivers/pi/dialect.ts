import type { Dialect } from "./history.ts";
import { dashedName } from "./places.ts";

export const dialect: Dialect = { program: "pi", isOmp: false, keys: (_store, folder) => [dashedName(folder)] };
