// Shell constructs that work on Linux and break on macOS, whose /bin/sh and /bin/bash are bash 3.2 and whose tools are
// BSD's. The list is of known traps, so a script that passes is not thereby proven.

/** Matches a command that is given an option. */
const option = (command, options) =>
  new RegExp(
    String
      .raw`(?:^|[|;&({]|\b(?:then|do|else|if|exec|xargs -0|-exec)\s)\s*${command}(?:\s+[^\s|;&]+)*?\s+(?:${options})(?![\w-])`,
    "m",
  );

const short = (letters) => `-[a-zA-Z]*[${letters}][a-zA-Z]*`;
const LONG = "--[a-z][a-z-]+";

const TRAPS = {
  "bash 4: associative arrays, or declare -g, -n, -l or -u": option("(?:declare|local|typeset)", short("Agnlu")),
  "bash 4: mapfile, readarray or coproc": /\b(mapfile|readarray|coproc)\s/,
  "bash 4: a change of case or quoting in an expansion": /\$\{\w+(\[.*?\])?(,|\^|@[A-Za-z]\})/,
  "bash 4: a negative index or length": /\$\{\w+(\[-\d|:\d*:-\d)/,
  "bash 4: |&, &>> or a case that falls through": /\s\|&\s|&>>|;;&|\s;&\s/,
  "bash 4: a numbered descriptor in braces": /(^|\s)\{\w+\}[<>]/,
  "bash 4: [[ -v ]], wait -n, compopt, globstar or lastpipe":
    /\[\[? -v |\bwait -n\b|\bcompopt\s|shopt -s (globstar|lastpipe)/,
  "bash 4: \\u or %()T in printf": /printf\s+['"][^'"]*(\\u[0-9a-f]{4}|%\(.*\)T)/i,
  "bash 3.2 reads nothing from source <( )": /(^|\s)(source|\.) <\(/,
  "macOS's sh prints the options of echo": option("echo", "-[ne]+"),
  "BSD sed: -i, -r, -z or GNU escapes": new RegExp(
    `${option("sed", short("irz")).source}|\\bsed [^|;]*\\\\[sw+|]`,
    "m",
  ),
  "BSD grep: -P": option("grep", short("P")),
  "BSD find: -printf, -regextype, -readable, -executable or -xtype": option(
    "find",
    "-(?:f?printf|regextype|readable|executable|xtype)",
  ),
  "BSD find needs a path": /(^|[|;&(]\s*)find -(name|type|newer|maxdepth)\b/m,
  "BSD xargs: -d or -a": option("xargs", "-0?[da]"),
  "BSD date: -d or %N": new RegExp(`${option("date", "-d").source}|\\bdate \\+\\S*%N`, "m"),
  "BSD head and tail: -z or a negative count": option("(?:head|tail)", "-z|-[nc] ?-\\d+"),
  "BSD cp, mv and ln: -T, -t, -u or ln -r": new RegExp(
    `${option("(?:cp|mv|ln)", short("Ttu")).source}|\\bln -s?r`,
    "m",
  ),
  "BSD du -b, base64 -w, mktemp -p, env -C, install -D, touch -d @, ps --":
    /\b(du -s?b|base64 -w|mktemp( -d)? -p|env -C|install -D|touch -d ["']?@|ps( \S+)* --[a-z])/,
  "BSD tools have no long options": option(
    "(?:cp|mv|rm|ln|ls|mkdir|chmod|head|tail|stat|sed|cut|tr|wc|xargs|date|du|df|mktemp|readlink)",
    LONG,
  ),
};

/** These are fine on a line that falls back when they fail, or tries them first. */
const NEED_FALLBACK = {
  "BSD stat: -c": option("stat", short("c")),
  "readlink -f came with macOS 12.3": option("readlink", short("fem")),
  "macOS lacks this program":
    /(?:^|[|;&(]|\b(?:then|do|exec)\s)\s*(sha(1|256)sum|md5sum|realpath|timeout|flock|setsid|tac|nproc|getent|shuf)(\s+[-"$\d§]|\s*[|;<)])/m,
};
const FALLBACK = /2>\/dev\/null|>\/dev\/null 2>&1|\b(has|command -v) /;

/** The text of each `$( )`. bash 3.2 finds its end by counting parentheses, and so does this. */
function substitutions(script) {
  return [...script.matchAll(/\$\((?!\()/g)].map(({ index }) => {
    let end = index + 2;
    for (let depth = 1; depth > 0 && end < script.length; end++) depth += { "(": 1, ")": -1 }[script[end]] ?? 0;
    return script.slice(index, end);
  });
}

/** A pattern without its opening parenthesis ends the substitution before the `esac`. */
function endsInsideCase(substitution) {
  return (substitution.match(/\bcase\s.*?\sin\b/gs)?.length ?? 0) > (substitution.match(/\besac\b/g)?.length ?? 0);
}

/** What in a script would break on macOS. */
export function trapsIn(script) {
  const code = script.replace(/^\s*#.*$/gm, "");
  const unguarded = code.split("\n").filter((line) => !FALLBACK.test(line));
  return [
    ...substitutions(code).some(endsInsideCase) ? ["bash 3.2 needs (pattern) for a case inside $( )"] : [],
    ...Object.keys(TRAPS).filter((name) => TRAPS[name].test(code)),
    ...Object.keys(NEED_FALLBACK).filter((name) => unguarded.some((line) => NEED_FALLBACK[name].test(line))),
  ];
}
