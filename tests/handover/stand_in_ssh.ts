import { shellWord } from "../../src/base/text.ts";

/**
 * Gives a home an `ssh` that reaches folders in place of machines. In `<folders>/<host>`, `home` is
 * the home, `bin` has its programs and `proc` its processes. The file `cut` holds how many steps it takes until the
 * connection breaks: each command has one before it and one after, since it can take effect without its reply arriving.
 */
export function installSsh(home, folders) {
  const ssh = `#!/bin/sh
PATH=/usr/bin:/bin
while case $1 in -*) ;; *) false;; esac; do [ "$1" != -Oexit ] || exit 0; shift; done
root=${shellWord(folders)}/$1; shift
[ -d "$root/home" ] || { echo "there is no folder $root/home" >&2; exit 255; }
step() {
  [ -e "$root/cut" ] || return 0
  left=$(cat "$root/cut")
  [ "\${left:-0}" -gt 0 ] || { echo "the connection was cut" >&2; exit 255; }
  echo $((left - 1)) >"$root/cut"
}
there() { env -i HOME="$root/home" PATH="$root/bin:$PATH" SHELL=true PROC="$root/proc" sh -c "$*"; }
cd "$root/home" && step
if [ "$2" = -s ]; then
  # The shell's own kill, and /proc, would reach this machine's processes.
  reply=$(mktemp); trap 'rm -f "$reply"' EXIT
  { echo 'kill() { "$HOME/../bin/kill" "$@"; }'; LC_ALL=C sed 's|^proc=/proc$|proc=$PROC|'; } | there "$@" >"$reply"
  step; cat "$reply"
else
  there "$@" && step
fi
`;
  home.write("../bin/ssh", ssh, { mode: 0o755 });
}
