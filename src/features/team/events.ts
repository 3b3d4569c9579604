import type { Event } from "../../agents/contract/events.ts";
import { digest } from "../../base/builtins.ts";
import type { Json } from "../../base/json.ts";
import { findSecrets, mask } from "../../base/mask.ts";
import type { LedgerSession } from "../ledger/sessions.ts";

const LONGEST = { message: 20_000, tool: 4000, name: 256 };

/** An event in the protocol's terms, before it has a place in a batch. */
export interface Content {
  kind: "session_started" | "user_message" | "assistant_message" | "tool_call" | "tool_result" | "token_usage";
  actor: "system" | "user" | "assistant" | "tool";
  text: string | null;
  toolName: string | null;
  attributes: Record<string, Json | undefined>;
  usage?: Record<string, number>;
}

export interface Outgoing {
  /** Tells it from the session's other events. It depends on no path or offset, so a relink does not change it. */
  key: string;
  time: number;
  content: Content;
}

/** Turns a session's events into the protocol's, masked and cut, and counts the secrets that it has masked. */
export class Translator {
  replacements = 0;
  model: string | null = null;
  private readonly repeats = new Map<string, number>();
  private readonly answered = new Set<string | undefined>();

  constructor(private readonly session: LedgerSession) {}

  /** Masks, and only then cuts. Servers' databases reject U+0000 and half a surrogate pair. */
  clean(text: string, longest = LONGEST.name): string {
    const secrets = findSecrets(text);
    const masked = mask(text, secrets);
    this.replacements += secrets.length;
    const cut = masked.length > longest ? `${masked.slice(0, longest - 1)}…` : masked;
    return cut.replaceAll("\0", "\ufffd").toWellFormed();
  }

  /** Usage comes last, because only the last record of a model call counts. Nothing, if nothing has happened. */
  *translate(events: Iterable<Event>): Generator<Outgoing> {
    const usage = new Map<unknown, Event>();
    let time = this.session.began;
    for (const event of events) {
      time = event.time ?? time;
      if (event.kind === "usage" || event.kind === "answer") {
        if (event.model) this.model = this.clean(event.model);
      }
      if (event.kind === "usage") usage.set(event.id ?? usage.size, event);
      else yield* this.outgoing(event, time);
    }
    for (const event of usage.values()) yield* this.outgoing(event, event.time ?? time);
  }

  private *outgoing(event: Event, time: number): Generator<Outgoing> {
    const content = this.contentOf(event);
    if (!content) return;
    if (this.repeats.size === 0) {
      yield { key: "session", time: this.session.began, content: plain("session_started", "system") };
    }
    if (event.sidechain) content.attributes.sidechain = true;
    // The digest is of the masked text: a digest of the original would let the server try out passwords.
    const fingerprint = digest("sha256", JSON.stringify([event.id ?? event.time, content])).slice(0, 20);
    const earlier = this.repeats.get(fingerprint) ?? 0;
    this.repeats.set(fingerprint, earlier + 1);
    yield { key: earlier === 0 ? fingerprint : `${fingerprint}.${earlier}`, time, content };
  }

  private contentOf(event: Event): Content | undefined {
    const callId = "callId" in event && event.callId ? this.clean(event.callId) : undefined;
    switch (event.kind) {
      case "prompt":
        return plain("user_message", "user", this.clean(event.text, LONGEST.message));
      case "answer":
        return plain("assistant_message", "assistant", this.clean(event.text, LONGEST.message));
      case "call":
        return {
          ...plain("tool_call", "assistant"),
          toolName: this.clean(event.tool) || null,
          attributes: { callId, arguments: this.clean(event.text, LONGEST.tool) },
        };
      case "output":
        // The file with the whole of a long output, whose beginning has been sent.
        if (callId && event.time === undefined && this.answered.has(callId)) return undefined;
        this.answered.add(callId);
        return {
          ...plain("tool_result", "tool", this.clean(event.text, LONGEST.tool)),
          attributes: { callId, isError: event.failed ?? false },
        };
      case "usage": {
        const { input, output, cacheRead, cacheWrite } = event.tokens;
        const whole = (tokens: number) => Math.max(0, Math.round(tokens));
        return {
          ...plain("token_usage", "system"),
          attributes: { providerUsageId: event.id && this.clean(`${this.session.agent}:${event.id}`) },
          usage: {
            inputTokens: whole(input + cacheRead + cacheWrite),
            outputTokens: whole(output),
            cachedInputTokens: whole(cacheRead),
            cacheCreationInputTokens: whole(cacheWrite),
            reasoningOutputTokens: 0,
          },
        };
      }
    }
  }
}

function plain(kind: Content["kind"], actor: Content["actor"], text = ""): Content {
  return { kind, actor, text: text || null, toolName: null, attributes: {} };
}
