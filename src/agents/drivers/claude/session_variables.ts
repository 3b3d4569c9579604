/** Claude Code sets these for what it starts. A Claude Code that inherits them takes itself for a child session. */
export const SESSION_VARIABLES: readonly string[] = [
  "CLAUDECODE",
  "CLAUDE_CODE_CHILD_SESSION",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_SESSION_ID",
];
