import type { Mover } from "../../contract/agent.ts";
import { moverFor } from "../pi/mover.ts";
import { dialect } from "./dialect.ts";

export const mover: Mover = moverFor(dialect);
