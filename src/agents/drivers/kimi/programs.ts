/** "Kimi Code" is the title that this older program gives its process. */
export const PROGRAMS = ["kimi", "Kimi Code", "kimi-cli", "kimi-code-worker"];
