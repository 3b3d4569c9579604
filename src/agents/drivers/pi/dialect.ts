import type { Dialect } from "./history.ts";
import { dashedName } from "./places.ts";

export const dialect: Dialect = { program: "pi", keys: (_store, folder) => [dashedName(folder)] };
