// The half of the git-guardrails plugin that runs in dsh's process. It only relays: every decision is the program's.
// `git-guardrails install` rewrites this file.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { delimiter } from "node:path";

/** @import { Answer, DshAgent, DshCall, DshHost, Json } from "../types.d.ts" */

const COMMAND = ["git-guardrails"];
const TIMEOUT_MS = 30_000;

export const name = "git-guardrails";

/**
 * Sends one callback to the program. Anything but an answer from it is an error, which blocks a call.
 * @param {string} hook
 * @param {Json} payload
 * @returns {Promise<Answer>}
 */
function send(hook, payload) {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout, stderr) => {
      try {
        resolve(JSON.parse(stdout));
      } catch {
        const cause = stderr.trim() || error?.message || "it printed no answer";
        reject(new Error(`git-guardrails did not answer (${cause}). Run: git-guardrails doctor`));
      }
    });
    child.stdin?.on("error", () => {}); // The callback above reports a program that has gone.
    child.stdin?.end(JSON.stringify({ hook, payload }));
  });
}

/**
 * The callbacks' arguments are live objects, so only their data is copied.
 * @param {DshAgent | undefined} agent
 */
function dataOf(agent) {
  const { cwd, parentSession, origin } = agent?.session?.header ?? {};
  return { id: agent?.id, session: { header: { cwd, parentSession, origin } } };
}

/** @param {DshCall} call */
function callOf(call) {
  return { callId: call.callId, name: call.name, arguments: call.arguments, agent: dataOf(call.agent) };
}

/** @param {string | undefined} folder */
function addShims(folder) {
  const path = process.env.PATH ?? "";
  if (folder && !path.split(delimiter).includes(folder)) process.env.PATH = folder + delimiter + path;
}

/** @param {DshHost} context */
export function apply(context) {
  // A call waits for the start of its session, which may lock again what the user had released.
  /** @type {Promise<Answer | undefined>} */
  let started = Promise.resolve(undefined);
  context.on("agent/session-start", ({ agent, source }) => {
    const start = () => send("agent/session-start", { agent: dataOf(agent), source }).catch(() => undefined);
    started = started.then(start);
  });

  context.on("tools/pre-execute", async (call, next) => {
    await started;
    const { decision, reason, shims } = await send("tools/pre-execute", callOf(call));
    addShims(shims);
    if (decision === "deny") return { kind: "deny", reason };
    // Another plugin's refusal must win over our question.
    const others = await next();
    return decision === "ask" && others?.kind !== "deny" ? { kind: "ask", reason } : others;
  });

  context.on("tools/post-execute", async (call, _result, next) => {
    const outcome = await next();
    const answer = await send("tools/post-execute", callOf(call)).catch(() => undefined);
    if (!answer?.advice) return outcome;
    const content = [{ type: "text", text: answer.advice }];
    const advice = { id: randomUUID(), role: "user", content, source: { kind: "plugin", plugin: name } };
    return { ...outcome, additionalContexts: [...(outcome.additionalContexts ?? []), advice] };
  });

  context.inject(["commands"], ({ commands }) => {
    commands.register({
      name: "guardrails",
      description: "Show or move the git-guardrails switches, or allow a repository",
      input: { hint: "[local|remote] [on|off] | allow TARGET | status | help" },
      handler: async ({ agent, rawInput }) => {
        await started;
        const { reply, failed } = await send("command", { agent: dataOf(agent), rawInput });
        return { kind: failed ? "error" : "success", text: reply };
      },
    });
  });

  context.inject(["connection"], ({ connection }) => {
    /** @type {(endpoint: string, payload: Json) => Promise<{ok: true, value: Answer}>} */
    const serve = async (endpoint, payload) => {
      const value = await send("rpc", { endpoint, payload }).catch((error) => ({ failed: true, reply: String(error) }));
      return { ok: true, value };
    };
    connection.rpc.handle("/git-guardrails-switches", serve, { authority: "loopback" });
  });
}
