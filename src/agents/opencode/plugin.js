const roots = new Map(); // for each sub-agent's session, the one that the person started
const pending = new Set();

function forward(directory, hook, input, output, use = (words) => words) {
  const subject = input?.event?.properties ?? input?.event?.data ?? input;
  const session = subject?.sessionID ?? subject?.part?.sessionID ?? subject?.info?.id;
  const parent = input?.event?.type === "session.created" && (subject?.info ?? subject)?.parentID;
  if (parent) roots.set(session, roots.get(parent) ?? parent);
  const sent = send({ agent: "opencode", directory, root: roots.get(session), hook, input, output }).then(use);
  pending.add(sent);
  return sent.finally(() => pending.delete(sent));
}

// The only event that the hook has words for is the end of a turn. `show` is given the toast with them.
function forwardEvent(directory, event, show) {
  return forward(directory, "event", { event }, undefined, async (message) => {
    try {
      if (message) await show({ message, variant: "warning", duration: 60_000 });
    } catch {
      // This release has no toasts.
    }
  });
}

// opencode does not wait for events to be handled, so the last ones are finished when it shuts down.
const flush = async () => void (await Promise.all(pending));

// Version 1. Its "tool.execute.after" misses errors and refusals, so a call's end is taken from its saved part.
async function server({ directory, client }) {
  const unfinished = new Set(); // a fork sends old parts again, and those are finished from the start
  return {
    async "chat.message"(input, { message, parts }) {
      const typed = parts?.filter((part) => part.type === "text" && !part.synthetic);
      await forward(directory, "chat.message", input, { message, parts: typed });
    },
    async "tool.execute.before"(input, output) {
      const objection = await forward(directory, "tool.execute.before", input, output);
      // This version cannot ask.
      if (objection) throw new Error(`${objection} The command was not run. Ask the user how to go on.`);
    },
    async event({ event }) {
      const part = event.properties?.part;
      if (part?.type === "tool" && ["pending", "running"].includes(part.state?.status)) {
        unfinished.add(part.id);
      } else if (unfinished.delete(part?.id) || /^(session\.(created|idle)|permission\.asked)$/.test(event.type)) {
        await forwardEvent(directory, event, (body) => client.tui.showToast({ body }));
      }
    },
    dispose: flush,
  };
}

// Version 2. "session.tool.failed" reports the ends that "execute.after" misses.
async function setup(ctx) {
  if (!ctx.tool?.hook) return undefined;
  const { directory } = ctx.location;
  const objections = new Map();
  await ctx.session.hook("prompt", async ({ sessionID, messageID, prompt }) => {
    await forward(directory, "session.prompt", { sessionID, messageID, prompt: { text: prompt?.text } });
  });
  await ctx.tool.hook("execute.before", async (input) => {
    const objection = await forward(directory, "tool.execute.before", input);
    if (objection) objections.set(input.id, objection);
  });
  await ctx.permission.hook("evaluate", (request) => {
    const message = objections.get(request.source?.id);
    if (message && request.effect !== "deny") Object.assign(request, { effect: "ask", message });
  });
  await ctx.tool.hook("execute.after", async (input) => {
    objections.delete(input.id);
    await forward(directory, "tool.execute.after", input);
  });
  const wanted = /^(session\.(created|tool\.failed|execution\.(?!started))|permission\.asked)/;
  const events = { notice: { schema: { type: "object" } } }; // for cmdwake-notice/tui.js
  const channel = await (async () => ctx.rpc.register({ id: "cmdwake", methods: {}, events }, {}))().catch(() => {});
  const show = (toast) => channel.events.emit("notice", toast);
  const stop = new AbortController();
  (async () => {
    for await (const event of ctx.event.subscribe({ signal: stop.signal })) {
      if (wanted.test(event.type)) forwardEvent(event.location?.directory ?? directory, event, show);
    }
  })().catch(() => {});
  return () => (stop.abort(), flush());
}

const plugin = { id: "cmdwake", server, setup };
export default plugin;

// Version 2 wants an object as the default export. Early releases of version 1 call every export, and do not
// start if one is an object. `import()` resolves to what a module's `then` gives it, so here the object can be
// hidden from their listing.
export function then(resolve) {
  resolve(Object.defineProperty({ server }, "default", { value: plugin, enumerable: false }));
}
