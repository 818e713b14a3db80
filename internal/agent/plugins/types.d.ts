// The parts of the agents' plugin interfaces that our plugins use, and the program's answer to them.
import type * as React from "react";

export type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };

export type Switches = { local: boolean; remote: boolean };

export type Answer = {
  decision?: "ask" | "deny";
  reason?: string;
  summary?: string;
  advice?: string;
  reply?: string;
  failed?: boolean;
  switches?: Switches;
  shims?: string;
};

type Env = Record<string, string | undefined>;
type Text = { type: string; text: string };

type OpenCode1Call = { tool: string; sessionID: string; callID: string };

export type OpenCode1 = {
  directory: string;
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      prompt(request: { path: { id: string }; body: Json }): Promise<void>;
    };
    tui: { showToast(request: { body: Json }): Promise<void> };
  };
};

export type OpenCode1Hooks = {
  config(config: { command?: Record<string, Json> }): Promise<void>;
  "tool.execute.before"(input: OpenCode1Call, output: { args: Json }): Promise<void>;
  "tool.execute.after"(input: OpenCode1Call, output: { output: string; content?: Text[] }): Promise<void>;
  "shell.env"(input: { sessionID?: string }, output: { env: Env }): Promise<void>;
  "command.execute.before"(input: { command: string; sessionID: string; arguments: string }): Promise<void>;
};

type OpenCode2Call = { tool: string; sessionID: string; id: string; input: Json; result?: { content?: string | Text[] } };

type OpenCode2Command = {
  name: string;
  description: string;
  execute(input: { sessionID: string; prompt: { text: string } }): Promise<void>;
};

export type OpenCode2 = {
  location: { directory: string };
  session: {
    get(request: { sessionID: string }): Promise<{ parentID?: string }>;
    synthetic(request: { sessionID: string; text: string; description: string; resume: boolean }): Promise<void>;
  };
  tool: { hook(name: "execute.before" | "execute.after", callback: (event: OpenCode2Call) => Promise<void>): Promise<void> };
  shell: { hook(name: "create.before", callback: (event: { env: Env }) => Promise<void>): Promise<void> };
  command: { transform(change: (editor: { add(command: OpenCode2Command): void }) => void): Promise<void> };
};

export type DshAgent = { id: string; session?: { header?: { cwd?: string; parentSession?: string; origin?: string } } };

export type DshCall = { callId: string; name: string; arguments: Json; agent?: DshAgent };

type DshVerdict = { kind: string; reason?: string } | undefined;
type DshOutcome = { additionalContexts?: Json[] };

type DshCommand = {
  name: string;
  description: string;
  input: { hint: string };
  handler(input: { agent: DshAgent; rawInput: string }): Promise<{ kind: string; text?: string }>;
};

type DshServices = {
  commands: { register(command: DshCommand): void };
  connection: {
    rpc: { handle(channel: string, serve: (endpoint: string, payload: Json) => Promise<Json>, options: Json): void };
  };
};

export type DshHost = {
  on(event: "agent/session-start", callback: (start: { agent: DshAgent; source: string }) => void): void;
  on(event: "tools/pre-execute", callback: (call: DshCall, next: () => Promise<DshVerdict>) => Promise<DshVerdict>): void;
  on(
    event: "tools/post-execute",
    callback: (call: DshCall, result: Json, next: () => Promise<DshOutcome>) => Promise<DshOutcome>,
  ): void;
  inject(services: (keyof DshServices)[], callback: (services: DshServices) => void): void;
};

export type DshPage = {
  connection: { rpc: { call(channel: string, endpoint: string, payload: Json): Promise<{ value?: Answer }> } };
  slots: {
    inject(slot: string, callback: () => void): void;
    register(entry: { name: string; id: string; order: number }, component: React.FC<{ sessionId: string }>): void;
  };
};

declare global {
  interface Window {
    __ModuleLoader__: {
      load(module: {
        id: string;
        factory(require: (name: "react") => typeof React): { inject: string[]; apply(context: DshPage): void };
      }): void;
    };
  }
}
