// Every value is an argument, so none is ever read as AppleScript. The first, the action, ends osascript's flags.

/** Fields end with character 31, and records with character 30. */
export const FIELD = "\x1f";
export const RECORD = "\x1e";

const script = (parameters: string, body: string): string =>
  `on run {${["action", parameters].filter(Boolean).join(", ")}}
tell application id "com.googlecode.iterm2"
${body}
end tell
end run`;

/** A script about the session `s`, which is in the tab `t` of the window `w`. */
const inSession = (parameters: string, body: string): string =>
  script(
    ["wanted", parameters].filter(Boolean).join(", "),
    `repeat with w in windows
  repeat with t in tabs of w
    repeat with s in sessions of t
      if (id of s) is wanted then
        ${body}
      end if
    end repeat
  end repeat
end repeat
error "that tab has been closed"`,
  );

/** Makes something with the named profile, or with the default one if there is none of that name. */
const withProfile = (make: (profile: string) => string): string =>
  `try
  if profileName is "" then error
  ${make("profile profileName")}
on error
  ${make("default profile")}
end try`;

export const SCRIPTS = {
  list: script(
    "",
    `set found to ""
set AppleScript's text item delimiters to character id 31
repeat with w in windows
  set front_ to id of current session of w
  repeat with t in tabs of w
    repeat with s in sessions of t
      tell s
        set facts to {id of s, tty, profile name, columns, rows, (id of s) is front_}
        repeat with name_ in {"tab.id", "pid", "path", "tab.titleOverride", "user.ahtTitle"}
          set value_ to variable named (name_ as text)
          if value_ is missing value then set value_ to ""
          set end of facts to value_
        end repeat
      end tell
      set found to found & (({id of w} & (bounds of w) & facts) as text) & (character id 30)
    end repeat
  end repeat
end repeat
return found`,
  ),
  window: script(
    "profileName, x1, y1, x2, y2",
    `${withProfile((profile) => `set w to (create window with ${profile})`)}
if x1 is not "" then set bounds of w to {x1 as integer, y1 as integer, x2 as integer, y2 as integer}
return ((id of w) as text) & " " & (id of current session of w)`,
  ),
  tab: script(
    "profileName, wanted",
    `if wanted is "" then
  set w to current window
else
  set w to window id (wanted as integer)
end if
${withProfile((profile) => `tell w to set t to (create tab with ${profile})`)}
return ((id of w) as text) & " " & (id of current session of t)`,
  ),
  split: inSession(
    "profileName, side",
    `if side is "right" then
${withProfile((profile) => `tell s to set made to (split vertically with ${profile})`)}
else
${withProfile((profile) => `tell s to set made to (split horizontally with ${profile})`)}
end if
return id of made`,
  ),
  resize: inSession(
    "across, down_",
    "set columns of s to across as integer\nset rows of s to down_ as integer\nreturn",
  ),
  focus: inSession("", "select w\nselect t\nselect s\nactivate\nreturn"),
  peek: inSession(
    "",
    'tell s to set job to variable named "jobName"\nreturn (job as text) & (character id 31) & (text of s)',
  ),
  type: inSession("line_", "tell s to write text line_\nreturn"),
  title: inSession(
    "title_",
    `tell s
  set variable named "user.ahtTitle" to title_
  set name to title_
  return variable named "tab.id"
end tell`,
  ),
  titles: inSession(
    "",
    `set found to (count of sessions of t) as text
repeat with name_ in {"tab.titleOverride", "user.ahtTitle"}
  tell s to set value_ to variable named (name_ as text)
  if value_ is missing value then set value_ to ""
  set found to found & (character id 31) & value_
end repeat
return found`,
  ),
  cookie: script("", 'request cookie and key for app named "aht"'),
};

/** JavaScript for Automation: each argument after the first is a session's keyed archive, in base64. */
export const UNARCHIVE = `ObjC.import("Foundation");
function run([, ...archives]) {
  return JSON.stringify(archives.map((archive) => {
    try {
      const data = $.NSData.alloc.initWithBase64EncodedStringOptions(archive, 0);
      const session = $.NSKeyedUnarchiver.unarchiveObjectWithData(data);
      const profile = Object.entries(ObjC.deepUnwrap(session.objectForKey("Bookmark")));
      const wanted = profile.filter(([key]) => /Tab Color|Separate Colors/.test(key));
      return { TTY: ObjC.unwrap(session.objectForKey("TTY")), Bookmark: Object.fromEntries(wanted) };
    } catch (_) {
      return null;
    }
  }));
}`;
