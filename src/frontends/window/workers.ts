// Work runs in workers, because much of it never yields and the server has to go on answering.
import { Failure, messageOf } from "../../base/errors.ts";
import type { Message, Step } from "./protocol.ts";

export type Report = (step: Step) => void;

const KEPT_IDLE = 2;

/** Gives each call a worker to itself, and keeps some for the next calls. */
export class Workers<Call, Result> {
  private readonly idle: Worker[] = [];

  constructor(private readonly start: () => Worker) {}

  call(call: Call, report: Report = () => {}): Promise<Result> {
    const worker = this.idle.pop() ?? this.start();
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Message<Result>>) => {
        if ("step" in data) return report(data.step);
        if (this.idle.length < KEPT_IDLE) this.idle.push(worker);
        else worker.terminate();
        if ("error" in data) reject(new Failure(data.error));
        else resolve(data.result);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        if (this.idle.includes(worker)) this.idle.splice(this.idle.indexOf(worker), 1);
        worker.terminate();
        reject(new Error(event.message));
      };
      worker.postMessage(call);
    });
  }

  [Symbol.dispose](): void {
    for (const worker of this.idle.splice(0)) worker.terminate();
  }
}

/** Sends the steps of some work, and then how it ended. */
export async function tell(work: (report: Report) => unknown, send: (message: Message) => void): Promise<void> {
  try {
    send({ result: await work((step) => send({ step })) });
  } catch (error) {
    send({ error: messageOf(error) });
  }
}

/** The worker's side. */
export function answerCalls<Call>(answer: (call: Call, report: Report) => unknown): void {
  const scope = self as unknown as Worker;
  // Through JSON, since a result may hold what cannot be cloned.
  const send = (message: Message) => scope.postMessage(JSON.parse(JSON.stringify(message)));
  scope.onmessage = ({ data }) => tell((report) => answer(data, report), send);
}
