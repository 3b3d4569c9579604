import type { Reader } from "../../contract/agent.ts";
import { readerFor } from "../pi/reader.ts";
import { dialect } from "./dialect.ts";

export const reader: Reader = readerFor(dialect);
