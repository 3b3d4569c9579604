import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../src/base/files.ts";
import { CHECKOUT } from "./support/home.ts";
import { trapsIn } from "./support/portable_shell.ts";

/** Each string and template of a module, with `§` for what is filled in. */
function textsOf(file, source) {
  const texts = [];
  const visitors = {
    Literal: ({ value }) => void (typeof value === "string" && texts.push(value)),
    TemplateLiteral: ({ quasis }) => void texts.push(quasis.map(({ raw, cooked }) => cooked || raw).join("§")),
  };
  Deno.lint.runPlugin({ name: "scripts", rules: { texts: { create: () => visitors } } }, file, source);
  return texts;
}

/** Scripts are put together from pieces all over the source, so every string of it is looked at. */
function shippedTexts() {
  const modules = filesBelow(join(CHECKOUT, "src"), "src/")
    .filter((file) => file.endsWith(".ts") && !/^src\/(platform\/(linux|windows)|frontends\/window)\//.test(file));
  const read = (file) => Deno.readTextFileSync(join(CHECKOUT, file));
  return [
    ...[...modules, "tasks/build_portable.ts"].flatMap((file) => textsOf(file, read(file)).map((text) => [file, text])),
    ["tasks/release/install.sh", read("tasks/release/install.sh")],
  ];
}

Deno.test("no script that aht sends or installs has a construct that breaks on bash 3.2 or BSD tools", () => {
  const texts = shippedTexts();
  const found = texts.flatMap(([file, text]) => trapsIn(text).map((trap) => `${file}: ${trap}\n${text}`));
  assert.deepEqual(found, []);
  const withScripts = new Set(texts.filter(([, text]) => /\$\(|"\$@"/.test(text)).map(([file]) => file));
  for (
    const place of ["features/handover/", "agents/drivers/", "features/setup/", "platform/", "tasks/build_portable"]
  ) {
    assert.ok(withScripts.values().some((file) => file.includes(place)), `no script was found in ${place}`);
  }
});

Deno.test("the check knows the constructs that break there from those that do not", () => {
  const pairs = [
    [
      'x=$(for f in $p; do case $f in *:*) ;; *) echo "$f";; esac; done)',
      'x=$(case $f in (*:*) ;; (*) echo "$f";; esac)',
    ],
    ["x=$(case $a in (a) ;; b) ;; esac)", "case $(cat f) in a) ;; b) ;; esac"],
    ["declare -A seen", "declare -a seen"],
    ["mapfile -t lines <f", "while read -r line; do :; done <f"],
    ['echo "${name,,}"', 'echo "${name##*/}"'],
    ["make |& tee log", "make 2>&1 | tee log"],
    ["source <(aht shell-init bash)", 'eval "$(aht shell-init bash)"'],
    ["echo -n done", "printf done"],
    ["cd x && sed -i s/a/b/ f", "sed -e s/a/b/ f"],
    ["find . -type f -printf '%s'", "find . -type f -print0"],
    ["ls | grep -oP 'a+'", "ls | grep -oE 'a+'"],
    ["size=$(stat -c %s f)", "if stat -c %f . >/dev/null 2>&1; then gnu=1; fi"],
    ["real=$(readlink -f x)", "real=$(readlink -f x 2>/dev/null) || real=x"],
    ['sha256sum "$f"', "has sha256sum && sum=sha256sum || sum='shasum -a 256'"],
    ["timeout 5 codex", "sleep 5"],
    ["mv -T a b", "mv -f a b"],
    ["rm --force a", "rm -f -- a"],
    ["date -d @1", "date +%s"],
    ["head -n -1 f", "head -n 1 f"],
  ];
  for (const [broken, sound] of pairs) {
    assert.equal(trapsIn(broken).length, 1, broken);
    assert.deepEqual(trapsIn(sound), [], sound);
  }
});
