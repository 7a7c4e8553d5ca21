// A handler's result can refuse or change a call, so only the guard's returns anything.
export default function (pi) {
  const objections = new Map();
  const results = new Map();

  async function forward(event, ctx) {
    try {
      const { cwd, sessionManager: sessions } = ctx;
      return await send({ agent: "pi", cwd, session: sessions.getSessionId(), session_file: sessions.getSessionFile(), event });
    } catch {
      return undefined;
    }
  }

  for (const type of ["session_start", "input", "user_bash", "session_shutdown"]) {
    pi.on(type, async ({ text, command }, ctx) => void (await forward({ type, text, command }, ctx)));
  }

  pi.on("agent_end", async ({ type }, ctx) => {
    const notice = await forward({ type }, ctx);
    if (notice && ctx.hasUI) ctx.ui.notify(notice, "warning");
    else if (notice) console.error(notice);
  });

  // This pair of events comes for every call, also for those that are invalid or refused.
  pi.on("tool_execution_start", async (event, ctx) => {
    objections.set(event.toolCallId, forward(event, ctx));
    await objections.get(event.toolCallId);
  });
  pi.on("tool_execution_end", async (event, ctx) => {
    const ran = results.get(event.toolCallId);
    results.delete(event.toolCallId);
    objections.delete(event.toolCallId);
    await forward(ran ? { ...ran, type: event.type, durationMs: event.durationMs } : event, ctx);
  });

  // Only this says what ran, and how it ended before a later extension changes that.
  pi.on("tool_result", (event) => void results.set(event.toolCallId, { ...event, details: undefined }));

  pi.on("tool_call", async (event, ctx) => {
    const objection = await objections.get(event.toolCallId);
    if (!objection || (ctx.hasUI && (await ctx.ui.confirm("Run this command?", objection)))) return undefined;
    return { block: true, reason: `${objection} The command was not run. Ask the user how to go on.` };
  });
}
