import { execFile } from "node:child_process";

// The arguments that answer each event. One that is left out is not asked.
const HOOKS = {};

export const Passdown = async ({ client, directory }) => {
  // Each session's state: "told", or "compact" while it waits to be told again.
  const sessions = new Map();
  const parents = new Map();

  const parentOf = async (id) => {
    if (!parents.has(id)) {
      const found = await client.session.get({ path: { id } }).catch(() => null);
      parents.set(id, found?.data?.parentID);
    }
    return parents.get(id);
  };

  // The text to add, or the reason to deny. Any failure, a missing `passdown` included, gives none.
  const ask = async (name, id, details) => {
    if (!HOOKS[name]) return "";
    const parent = await parentOf(id);
    const run = parent ? { session_id: parent, agent_id: id } : { session_id: id };
    const event = { hook_event_name: name, cwd: directory, ...run, ...details };
    return new Promise((resolve, reject) => {
      const options = { cwd: directory, timeout: name === "SessionStart" ? 60_000 : 10_000 };
      const child = execFile("passdown", HOOKS[name].split(" "), options, (_, reply) =>
        resolve(reply),
      );
      child.stdin.on("error", reject).end(JSON.stringify(event));
    })
      .then(JSON.parse)
      .then((said) => said.additionalContext ?? said.hookSpecificOutput.permissionDecisionReason)
      .catch(() => "");
  };

  const opening = async (id) => {
    const state = sessions.get(id);
    if (state === "told") return "";
    sessions.set(id, "told");
    const name = (await parentOf(id)) ? "SubagentStart" : "SessionStart";
    return ask(name, id, { source: state ?? "startup" });
  };

  return {
    event: async ({ event }) => {
      if (event.type === "session.compacted") sessions.set(event.properties.sessionID, "compact");
    },
    // So that the agent's own commands write under its session's run.
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_PASSDOWN_SESSION = (await parentOf(sessionID)) ?? sessionID;
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const told = [await opening(sessionID), await ask("UserPromptSubmit", sessionID, { prompt })];
      const text = told.filter(Boolean).join("\n\n");
      if (!text) return;
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}_passdown`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!/^(bash|edit|multiedit|write|apply_patch)$/.test(tool)) return;
      const reason = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!/^(bash|read|edit|write|apply_patch)$/.test(tool)) return;
      const exitCode = result?.metadata?.exit;
      const tool_response = tool === "bash" ? { exitCode, output: result?.output } : {};
      const used = { tool_name: tool, tool_input: args, tool_response };
      const told = [await opening(sessionID), await ask("PostToolUse", sessionID, used)];
      for (const text of told.filter(Boolean)) result.output += `\n\n${text}`;
    },
  };
};
