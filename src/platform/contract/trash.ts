import type { Environment } from "../../base/typed_path.ts";

export interface TrashOwner {
  home: string;
  env: Environment;
  now(): number;
}
