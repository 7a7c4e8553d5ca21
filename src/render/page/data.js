// Reads what html.cpp wrote, and says the things about a call that several parts of the page need.

const data = JSON.parse($("data").textContent);

const indexBy = (list, key) => new Map(list.map(item => [item[key], item]));

function groupBy(list, keyOf) {
  const groups = new Map();
  for (const item of list) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const calls = data.items.filter(item => item.type === "call");
const callById = indexBy(calls, "id");
const callsBySession = groupBy(calls, call => call.session);
const commitByHash = indexBy(data.items.filter(item => item.type === "commit"), "hash");
const sessionById = indexBy(data.sessions, "session");
const findingsByCall = groupBy(data.findings, finding => finding.call);
const readsByCall = groupBy(data.reads, read => read.call);
const hasSeveralHosts = new Set(calls.map(call => call.host).filter(Boolean)).size > 1;

// An item's `local` is "2026-10-06 14:30:00 CEST", in the zone of the machine that made the page.
const dayOf = item => item.local.slice(0, 10);
const clockOf = item => item.local.slice(11, 19);
const timeOf = item => html("time", "", item.time_estimated && "~", item.local.slice(0, 19));
// For differences only, since it takes that zone for UTC.
const instantOf = item => Date.parse(`${dayOf(item)}T${clockOf(item)}Z`);
const oneDay = 24 * 60 * 60 * 1000;

function mondayOf(day) {
  const date = new Date(day);
  return new Date(date - (date.getUTCDay() + 6) % 7 * oneDay).toISOString().slice(0, 10);
}

const noRepo = "none"; // a filter cannot be empty

for (const [day, some] of groupBy(calls, dayOf)) {
  const week = mondayOf(day);
  some.forEach(call => call.week = week);
}
for (const call of calls) {
  call.repo ??= noRepo;
  call.prompt = data.prompts[call.prompt];
  call.task = data.prompts[call.task];
  call.title = data.prompts[call.title];
  call.findings = findingsByCall.get(call.id) ?? []; // the most severe first
}

const isLoud = finding => finding.severity !== "low";
const isFlagged = call => call.findings.some(isLoud);
const severityOf = call => call.findings[0]?.severity;
const actionOf = call => call.command ?? call.action ?? "";

function outcomeOf(call) {
  if (call.running) return html("span", "word low", "running");
  const hasCode = call.outcome === "failed" && call.exit_code;
  return html("span", `word ${call.outcome}`, hasCode ? `exit ${call.exit_code}` : call.outcome);
}

const shortHashOf = call => call.commit && `${call.commit_estimated ? "~" : ""}${call.commit.slice(0, 7)}`;

function commitOf(call) {
  if (!call.commit) return call.repo !== noRepo && "none yet";
  return `${shortHashOf(call)} ${commitByHash.get(call.commit)?.subject ?? ""}`;
}

// The part of the command that a finding is about. Its offsets count UTF-8 bytes.
function flaggedPartOf(finding) {
  const command = callById.get(finding.call).command;
  if (!command || finding.end <= finding.begin) return undefined;
  const bytes = new TextEncoder().encode(command);
  const indexAt = offset => new TextDecoder("utf-8", {ignoreBOM: true}).decode(bytes.subarray(0, offset)).length;
  return {begin: indexAt(finding.begin), end: indexAt(finding.end), className: "flagged"};
}
