// The git-guardrails plugin for both versions of OpenCode. It only relays: every decision is the program's.
// `git-guardrails install` rewrites this file. OpenCode skips a plugin that fails to load, so nothing runs at load time.
import { execFile } from "node:child_process";
import { delimiter } from "node:path";

/** @import { Answer, Json, OpenCode1, OpenCode1Hooks, OpenCode2 } from "./types.d.ts" */

const COMMAND = ["git-guardrails"];
const TIMEOUT_MS = 30_000;
const DESCRIPTION = "Show or move the git-guardrails switches, or allow a repository";

/**
 * Sends one message to the program. Anything but an answer from it is an error, which blocks a call.
 * @param {Json} message
 * @returns {Promise<Answer>}
 */
function send(message) {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout, stderr) => {
      try {
        resolve(JSON.parse(stdout));
      } catch {
        const cause = stderr.trim() || error?.message || "it printed no answer";
        reject(new Error(`git-guardrails did not answer, so the call is blocked (${cause}). Run: git-guardrails doctor`));
      }
    });
    child.stdin?.on("error", () => {}); // The callback above reports a program that has gone.
    child.stdin?.end(JSON.stringify(message));
  });
}

/** What both versions share: each session's root, and the folder of shims. */
class Relay {
  /** @type {Map<string, Promise<string>>} */
  roots = new Map();
  shims = "";

  /**
   * @param {string} directory
   * @param {(id: string) => Promise<string | undefined>} parentOf
   */
  constructor(directory, parentOf) {
    this.directory = directory;
    this.parentOf = parentOf;
  }

  /**
   * Finds the session at the top of a chain of subagents, and reports one that is new to this process.
   * @param {string} id
   * @returns {Promise<string>}
   */
  rootOf(id) {
    const look = async () => {
      const parent = await this.parentOf(id);
      if (parent) return this.rootOf(parent);
      await send({ hook: "session", directory: this.directory, payload: { sessionID: id } });
      return id;
    };
    const root = this.roots.get(id) ?? look();
    this.roots.set(id, root);
    root.catch(() => this.roots.delete(id));
    return root;
  }

  /**
   * @param {string} hook
   * @param {string} session
   * @param {Json} payload
   */
  async tell(hook, session, payload) {
    const root = await this.rootOf(session);
    const answer = await send({ hook, directory: this.directory, root: root === session ? "" : root, payload });
    this.shims = answer.shims ?? this.shims;
    return answer;
  }

  /**
   * Returns the advice on a call that has run. A failure here must not hide its result.
   * @param {string} hook
   * @param {string} session
   * @param {Json} payload
   */
  async advice(hook, session, payload) {
    const answer = await this.tell(hook, session, payload).catch(() => undefined);
    return answer?.advice;
  }

  /** @param {Record<string, string | undefined>} env */
  addShims(env) {
    if (this.shims) env.PATH = this.shims + delimiter + (env.PATH ?? process.env.PATH);
  }
}

/**
 * @param {OpenCode1} context
 * @returns {Promise<OpenCode1Hooks>}
 */
async function server({ client, directory }) {
  const relay = new Relay(directory, async (id) => (await client.session.get({ path: { id } })).data?.parentID);
  /** @param {string | undefined} message */
  const toast = (message) => {
    if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  };
  return {
    config: async (config) => {
      config.command = { ...config.command, guardrails: { template: "Handled by git-guardrails.", description: DESCRIPTION } };
    },
    "tool.execute.before": async (input, output) => {
      const answer = await relay.tell("tool.execute.before", input.sessionID, { input, output });
      toast(answer.summary ?? answer.advice);
      if (answer.decision) throw new Error(answer.reason);
    },
    "tool.execute.after": async (input, output) => {
      const advice = await relay.advice("tool.execute.after", input.sessionID, { input });
      if (advice && output.content) output.content.push({ type: "text", text: advice });
      else if (advice) output.output += `\n\n${advice}`;
    },
    "shell.env": async (input, output) => {
      relay.addShims(output.env);
      if (input.sessionID) output.env.OPENCODE_SESSION_ID = input.sessionID;
    },
    "command.execute.before": async (input) => {
      if (input.command !== "guardrails") return;
      const { reply: text = "" } = await relay.tell("command.execute.before", input.sessionID, { input });
      const body = { noReply: true, parts: [{ type: "text", text, ignored: true }] };
      await client.session.prompt({ path: { id: input.sessionID }, body });
      throw new Error(text); // This keeps the command from the model.
    },
  };
}

/** @param {OpenCode2} context */
async function setup(context) {
  const relay = new Relay(context.location.directory, async (sessionID) => (await context.session.get({ sessionID })).parentID);
  await context.tool.hook("execute.before", async ({ tool, sessionID, id, input }) => {
    const answer = await relay.tell("execute.before", sessionID, { tool, sessionID, id, input });
    if (answer.decision) throw new Error(answer.reason);
  });
  await context.tool.hook("execute.after", async (event) => {
    const { tool, sessionID, id, input, result } = event;
    const text = await relay.advice("execute.after", sessionID, { tool, sessionID, id, input });
    if (!text || !result) return;
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : (result.content ?? []);
    event.result = { ...result, content: [...content, { type: "text", text }] };
  });
  await context.shell.hook("create.before", async (event) => relay.addShims(event.env));
  await context.command.transform((editor) =>
    editor.add({
      name: "guardrails",
      description: DESCRIPTION,
      execute: async ({ sessionID, prompt }) => {
        const { reply = "" } = await relay.tell("command", sessionID, { sessionID, prompt: { text: prompt.text } });
        await context.session.synthetic({ sessionID, text: reply, description: reply, resume: false });
      },
    }),
  );
}

export default { id: "git-guardrails", server, setup };
