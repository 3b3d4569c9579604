import { inside } from "../../contract/bundle.ts";
import type { MemberPlace } from "../../zip_members.ts";
import { hashName } from "./layout.ts";

/** The original knew only the folders that are named by a hash. */
export const place: MemberPlace = ({ root }, folder, name) => inside(root, hashName(folder), name);
