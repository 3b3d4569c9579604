import assert from "node:assert/strict";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { inertMarkdown, plainMarkdown } from "../../src/features/insight/markdown.ts";
import { Scrubber } from "../../src/features/insight/share/scrub.ts";
import { fakeHome } from "../support/fake_home.ts";
import { claudeSession, edit, KEY } from "./support.ts";

const ACTIVE = /<(script|img|iframe)|href="javascript/i;
const viewer = new MarkdownIt({ html: true, linkify: true });

Deno.test("a shared session has nothing private and nothing active, in either format", async () => {
  await using home = fakeHome();
  const nasty = `<script>alert(1)</script> ![x](https://example.com/x.png) [y](javascript:alert(1)) </title>\x1b[31m`;
  const own = `${KEY} zq7user@example.com /home/zq7user/x ${home.path("code/paper/src/a.ts")}`;
  claudeSession(
    home,
    "code/paper",
    ["user", `${nasty} ${own}`],
    ["assistant", [{ type: "tool_use", name: "Bash", input: { command: `echo ${own}` } }]],
    ["user", [{ type: "tool_result", content: `\`\`\`\n${nasty} DB_PASSWORD=otter1717` }]],
    edit(home.path("code/paper/src/a.ts"), "old"),
    ["assistant", `**Done**, zq7user, with otter1717. ${nasty}\n\n\`\`\`ts\nlet open = a < b;`],
  );
  await home.aht("mv", "code/paper", "code/thesis");
  const { content } = await home.aht("share", "code/thesis", "--tools");
  await home.aht("share", "code/thesis", "--tools", "--out", "page.html");
  for (const page of [viewer.render(content), home.read("page.html")]) {
    assert.doesNotMatch(page, ACTIVE);
    assert.match(page, /DB_PASSWORD=\[masked password\]/);
    for (const word of [KEY, "zq7user", "otter1717", home.scratch, "\x1b"]) assert.ok(!page.includes(word), word);
    assert.match(
      page,
      /echo[^]*Changed src[\\/]a.ts[^]*<strong>Done<\/strong>[^]*a &lt; b[^]*<\/pre>[^]*Shared with aht/,
    );
  }
  assert.doesNotMatch((await home.aht("share", "code/thesis")).content, /echo/);
  assert.match((await home.run(["share", "code/thesis", "--agent", "codex"])).err, /no session.*without --agent/);
});

Deno.test("local paths go in every spelling, and other text stays", async () => {
  await using home = fakeHome();
  const { platform } = home.context(), context = { platform, home: "/Users/zq7", env: { USER: "login7" } };
  const scrub = new Scrubber(context, ["/Users/zq7/My Code/p", "D:\\src\\p"]).ready();
  for (
    const [text, expected = text] of [
      ["cd /Users/zq7/My\\ Code/p && cat '/Users/zq7/My Code/p/a.ts'", "cd . && cat 'a.ts'"],
      ["file:///Users/zq7/My%20Code/p/a.ts", "file://a.ts"],
      ["see /Users/zq7/My Code/p2/b.ts.", "see [path]/b.ts."],
      ['"d:\\\\src\\\\p\\\\a.ts" C:\\Users\\other\\client', '"a.ts" [path]'],
      ["~/client/plan.md, /mnt/disk/client and \\\\server\\share", "[path]/plan.md, [path] and [path]"],
      ["login7@laptop:~/client$ ls -Users-zq7-My-Code-p", "[user]:[path] ls [path]"],
      ["Author: Some Name <a.b+c@mail.example.org>", "Author: [user] <[email]>"],
      ["GET /api/users, /usr/bin/env, https://example.com/home/page, src/data/x.ts, npm i a@1.2.3"],
      ["git@github.com:acme/app.git logo@2x.png react@18.2.0.patch getty@tty1.service, GET /home, cd /tmp"],
      ["me@163.com digit@example.com", "[email] [email]"],
    ]
  ) assert.equal(scrub(text), expected);
});

Deno.test("a name that is an ordinary word goes only where it names an account", async () => {
  await using home = fakeHome();
  const { platform } = home.context();
  const scrubber = new Scrubber({ platform, home: "/home/dev", env: { USER: "dev", LOGNAME: "jsmith" } }, []);
  scrubber.learn({ kind: "output", text: "/Users/test/demo /home/build/x /home/k.tanaka/y" }, false);
  const scrub = scrubber.ready();
  for (
    const [text, expected = text] of [
      ["npm run dev, go test, then build on the dev branch; npm i --save-dev a@dev >/dev/null"],
      ["dev@laptop:~$ ssh test@far", "[user]:~$ ssh [user]"],
      ["-rw-r--r-- 1 dev dev 12 Jan 2 dev", "-rw-r--r-- 1 [user] 12 Jan 2 dev"],
      ["uid=1000(dev) USER=dev sudo -u dev ls ~dev", "uid=1000([user]) USER=[user] sudo -u [user] ls ~[user]"],
      ["ask jsmith or k.tanaka", "ask [user] or [user]"],
    ]
  ) assert.equal(scrub(text), expected);
});

Deno.test("only a real home folder gives a user's name", async () => {
  await using home = fakeHome();
  const { platform } = home.context();
  const scrubber = new Scrubber({ platform, home: "/home/dev", env: {} }, []);
  const homes = [
    "/home/a.one",
    "C:\\Users\\b.two",
    '"C:\\\\Users\\\\c.three"',
    "/mnt/c/Users/d.four",
    "file:///Users/e.five",
    "x\\n/var/home/f.six",
    "\\\\wsl$\\Ubuntu\\home\\g.seven",
  ];
  const others =
    "app/home/page.tsx /home/dev/p/src/Users/user-list https://a.example/home/get-started /home/index.html";
  scrubber.learn({ kind: "output", text: `${homes.join(" ")} ${others}` }, false);
  const scrub = scrubber.ready();
  assert.equal(scrub("a.one b.two c.three d.four e.five f.six g.seven "), "[user] ".repeat(homes.length));
  const words = "page.tsx user-list get-started index.html";
  assert.equal(scrub(words), words);
});

Deno.test("masking a word elsewhere does not give away that it is the password", async () => {
  await using home = fakeHome();
  const answer = "Start postgres, open shop2027/README.md, and tell me what shop2027 lacks.";
  const prompt = "POSTGRES_PASSWORD=postgres\nREDIS_PASSWORD=shop2027";
  claudeSession(home, "code/paper", ["user", prompt], ["assistant", answer]);
  const { content } = await home.aht("share", "code/paper");
  assert.ok(content.includes(answer), content);
  assert.doesNotMatch(content, /PASSWORD=\w/);
});

Deno.test("sharing to a file keeps what the file held, and says where", async () => {
  await using home = fakeHome();
  claudeSession(home, "code/paper", ["user", "tidy up"]);
  Deno.writeTextFileSync(home.path("notes.md"), "my notes");
  const { replaced } = await home.aht("share", "code/paper", "--out", "notes.md");
  assert.equal(Deno.readTextFileSync(replaced), "my notes");
  assert.match(home.read("notes.md"), /tidy up/);
  assert.equal((await home.aht("share", "code/paper", "--out", "notes.md")).replaced, null);
  assert.equal((await home.aht("share", "code/paper", "--out", "new.md")).replaced, null);
});

Deno.test("no text becomes HTML, an image or a hidden link in Markdown", () => {
  const pieces = [
    "`",
    "``",
    "```",
    "~~~",
    "\n",
    "\n\n",
    " ",
    "    ",
    "> ",
    "- ",
    "\\",
    "|",
    "-|-",
    "<img src=x>",
    "![a]",
    "[a]",
    "(",
    ")",
    ":",
    '"',
    "http://a.b",
    "a",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), (parts) => {
      for (const markdown of [inertMarkdown(parts.join("")), plainMarkdown(parts.join(""))]) {
        assert.doesNotMatch(viewer.render(`${markdown}\n\n${inertMarkdown("```\n<img>")}`), /<img|>a<\/a>/);
      }
    }),
    { numRuns: 2000 },
  );
});

Deno.test("a password that only an edited file shows as one is masked where it is repeated", async () => {
  await using home = fakeHome();
  const file = home.path("code/paper/.env");
  claudeSession(home, "code/paper", ["user", "tidy up"], edit(file, "DB_PASSWORD=otter1717\n"), [
    "assistant",
    "I took otter1717 out.",
  ]);
  assert.match((await home.aht("share", "code/paper")).content, /I took \[masked secret\] out/);
});
