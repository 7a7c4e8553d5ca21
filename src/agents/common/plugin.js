// Written by `cmdwake install`, and removed by `cmdwake uninstall`. It hands each prompt and tool call to
// `cmdwake hook`. Whatever goes wrong with that, the agent goes on.
import { spawn } from "node:child_process";

const COMMAND = [];
const PATIENCE_MS = 2000;

// Resolves to the hook's words, if it has any: the guard's objection to a call, or the notice at the end of a
// turn. Never rejects: an error would stop the call.
function send(payload) {
  let timer;
  return new Promise((resolve) => {
    const text = JSON.stringify({ at: Date.now(), ...payload });
    // `detached` keeps Ctrl-C from the recorder. Its messages would land on the agent's screen.
    const child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ["pipe", "pipe", "ignore"], detached: true });
    let reply = "";
    child.on("error", () => resolve("")).on("close", () => resolve(reply));
    timer = setTimeout(() => {
      resolve(reply);
      for (const handle of [child, child.stdin, child.stdout]) handle?.unref?.(); // so that the agent can exit
    }, PATIENCE_MS);
    child.stdout.on("error", () => {}).on("data", (piece) => (reply += piece));
    child.stdin.on("error", () => {}).end(text + "\n");
  }).then(JSON.parse).then((reply) => reply.objection ?? reply.systemMessage).catch(() => undefined)
    .finally(() => clearTimeout(timer));
}
