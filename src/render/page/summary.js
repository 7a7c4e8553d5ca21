// The parts of the review above the list of calls, in the order of the terminal's report.

function section(id, title, ...children) {
  const node = html("section", "", title && html("h2", "", title), children);
  if (!isForPaper) node.id = id;
  return node;
}

const word = (text, className = "") => html("span", `word ${className}`, text);
const valuesOf = (values, isLax) => values.length > 0 &&
  html("span", isLax ? "medium" : "", values.map((value, at) => [at > 0 && ", ", word(value)]));

function overview() {
  const count = severity => findingsOf(severity).length;
  const flagged = calls.filter(isFlagged).length;
  return html("p", "", `Findings: ${count("high")} of high severity and ${count("medium")} of medium. `,
    !isForPaper && flagged > 0 && [linkTo({rule: "flagged"}, `See the ${counted(flagged, "flagged call")}`), ". "],
    !isForPaper && [linkTo({call: calls[0].id}, "Go to the first call"), "."]);
}

function coverage() {
  const doubts = data.doubts.map(doubt => html("p", "medium", doubt));
  if (calls.length === 0) {
    return section("coverage", "", html("p", "", data.coverage), html("p", "medium", data.why_empty), doubts);
  }
  return section("coverage", "", html("p", "", data.coverage), html("p", "", data.left_out), doubts,
    doubts.length === 0 && html("p", "low", data.no_doubts), overview());
}

const secretsTable = () => table("secret", data.secrets, {
  "What": secret => html("code", "medium", secret.names),
  "From": secret => html("code", "", secret.origin),
  "Project": secret => secret.place,
  [data.is_filtered ? "Seen" : "First seen"]: secret => timeOf(callById.get(secret.call)),
  "Call": secret => linkToCall(secret.call),
}, Infinity);

const sessionsTable = () => table("session", data.sessions, {
  "Started": session => session.session ? linkTo({session: session.session}, session.local.slice(0, 16)) : timeOf(session),
  "Task": session => quote(session.title, 80) ?? "no prompt was recorded",
  "Agent": session => word(`${session.agent ?? "?"} ${session.label ?? ""}`),
  ...(data.sessions.some(session => session.permission_modes.length + session.sandboxes.length > 0) && {
    "Permission mode": session => valuesOf(session.permission_modes, session.asks_nobody),
    "Sandbox": session => valuesOf(session.sandboxes, session.unconfined),
    "Network": session => valuesOf(session.networks),
  }),
  "Calls": session => word(session.calls),
});

const hostsTable = () => table("host", data.hosts, {
  "Host contacted": host => host.host,
  "Calls": host => host.calls,
  "Uploads": host => word(host.uploads, host.uploads > 0 ? "medium" : ""),
  "First call": host => linkToCall(host.first_call),
  "First upload": host => host.uploads > 0 && linkToCall(host.first_upload),
  "By": host => host.programs.join(", "),
});

function packagesPart() {
  if (data.packages.length === 0) return html("p", "", data.packages_in_short);
  const isIndirect = item => !item.requested && !item.looks_like;
  const lookAlikesFirst = (a, b) => Boolean(b.looks_like) - Boolean(a.looks_like);
  const asked = data.packages.filter(item => !isIndirect(item)).sort(lookAlikesFirst);
  const indirectLine = ([id, items]) => html("details", "",
    html("summary", "", linkToCall(id), ` brought in ${counted(items.length, "indirect package")}: `,
         someOf(items.map(item => item.name), 4)),
    items.map(item => `${item.name} ${item.version ?? ""}`.trim()).join(", "));
  return [
    asked.length > 0 && table("package", asked, {
      "Package": item => [item.name, item.looks_like && html("b", "high", `\u00a0looks like ${item.looks_like}`)],
      "Version": item => item.version ?? "?",
      "From": item => word(item.ecosystem),
      "Outcome": item => outcomeOf(callById.get(item.call)),
      "Commit": item => commitOf(callById.get(item.call)),
      "Asked for by": item => linkToCall(item.call),
    }),
    list([...groupBy(data.packages.filter(isIndirect), item => item.call)], indirectLine, {name: "indirect", first: 10})];
}

function tasksPart() {
  const earlier = data.task_count - data.tasks.length;
  const tally = task => [word(task.calls), task.failed > 0 && [", ", word(`${task.failed} failed`, "failed")],
                         task.flagged > 0 && [", ", word(`${task.flagged} flagged`, "medium")]];
  const filesOf = ({files}) => files.length > 0 && Object.assign(
    html("code", "", someOf(files.map(file => file.split("/").at(-1)), 3)), {title: visible(files.join("\n"))});
  return [
    html("h3", "", "Tasks, the newest first"),
    table("task", [...data.tasks].reverse(), {
      "Started": task => linkTo({call: task.call}, callById.get(task.call).local.slice(0, 16)),
      "Task": task => quote(callById.get(task.call).title, 120) ?? "no prompt was recorded",
      "Calls": tally,
      "Wrote": filesOf,
      "Commits": task => task.commits.map(hash => [word(hash.slice(0, 7), "commit"), " "]),
    }),
    earlier > 0 && html("p", "low", `The ${counted(earlier, "earlier task")} are only in the list of calls.`)];
}

const verdict = () => findingsOf("high").length > 0 ? "The findings of high severity are at the top." : data.verdict;

function summaryOf(width) {
  if (calls.length === 0) return coverage();
  return [
    coverage(),
    findingsOf("high").length > 0 && section("first", "Look at this first", findingCards("high")),
    data.secrets.length > 0 && section("secrets", "Secrets to replace", secretsTable()),
    spreadPart(),
    section("timeline", "Timeline", picture(width), pictureKey()),
    section("sessions", "1. Where the agent could reach", sessionsTable()),
    data.hosts.length > 0 && section("hosts", "", html("h3", "", "Hosts"), hostsTable()),
    section("packages", "2. What came in", packagesPart()),
    section("findings", "3. What happened", html("p", "", verdict()), findingCards("medium"), lowFindings()),
    section("tasks", "", tasksPart()),
    section("limits", "What this review covers", data.limits.map(limit => html("p", "", limit))),
  ];
}
