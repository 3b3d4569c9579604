import assert from "node:assert/strict";
import { isSecure } from "../../src/base/addresses.ts";

Deno.test("plain HTTP is secure only within this machine", () => {
  const secure = ["https://a.example", "http://localhost:80", "http://127.0.0.2", "http://[::1]"];
  const others = ["http://a.example", "http://127.0.0.1.example", "http://localhost.example", "ftp://localhost"];
  assert.deepEqual([...secure, ...others].filter((address) => isSecure(new URL(address))), secure);
});
