import { bucketName } from "../../src/agents/drivers/kimi-code/layout.ts";
import { handoverStory } from "./support/handover_story.ts";

handoverStory("kimi-code", {
  trust: (home, root) => home.write(`.kimi-code/workspace-trust/${bucketName(root)}`, { root, trustedAt: Date.now() }),
});
