// How a call, a commit and a gap look in the list. `selection` is what select() gave, for marking its matches.

function keyToMarks() {
  const entry = (mark, meaning) => [html("span", "word", mark, ` ${meaning}`), " \u2003"];
  return html("p", "low", entry(html("b", "high", "!"), "a high or medium finding"),
    entry(html("mark", "flagged", "text"), "what it is about"), entry(html("b", "", "~"), "an estimated time or commit"),
    entry(html("span", "cut", "…"), "text is cut"), entry(html("b", "", "↵"), "a line break"),
    entry(html("code", "", "\\u{1b}"), "an invisible character"), `Times are in ${data.zone}.`);
}

// A filtered page lacks the calls in between.
function namesOfNeighbours() {
  if (data.only_flagged) return ["the previous flagged call", "the next flagged call"];
  if (data.is_filtered) return ["the previous call in this page", "the next call in this page"];
  return ["the call before", "the call after"];
}

function neighboursOf(call) {
  if (isForPaper || !call.session) return false;
  const all = callsBySession.get(call.session);
  const at = all.indexOf(call);
  const inSession = (other, label) => other && linkTo({call: other.id, session: call.session}, label);
  const [before, after] = namesOfNeighbours();
  return [inSession(all[at - 1], before), " ", inSession(all[at + 1], after), " ", inSession(call, "only this session")];
}

function changesOf({changed = [], changed_count: count = 0}) {
  const rest = count > changed.length ? ` and ${count - changed.length} more` : "";
  return changed.map(({change, path}) => `${path} (${change})`).join(", ") + rest;
}

function detailsOf(call, {pattern}) {
  const marked = (text, otherPart) => {
    if (!text) return undefined;
    const matches = partsMatching(pattern, text);
    return withMarks(text, matches.length === 0 && otherPart ? [otherPart] : matches);
  };
  const block = (text, otherPart) => text && html("pre", "", marked(text, otherPart));
  const prose = text => text && (isForPaper ? quote(text, 600) : html("pre", "prose", marked(text)));
  const flagged = call.findings.filter(isLoud).map(flaggedPartOf).find(Boolean);
  const findingLine = finding => html("div", finding.severity, marked(`${finding.message} (${finding.rule})`),
    finding.cause > 0 && [" ", linkToCall(finding.cause)], finding.repeats > 0 && [", a repeat of ", linkToCall(finding.repeats)]);
  return fields([
    ["Time", `${call.local}${call.time_estimated ? " (estimated)" : ""}`], ["Tool", marked(call.tool)],
    ["Permission", call.refusal ?? (call.asked && "the person was asked")],
    ["Description", marked(call.description)], ["Folder", marked(call.cwd)], ["Branch", marked(call.branch)],
    ["Host", marked(call.host)], ["Session", marked(call.session)], ["Neighbours", neighboursOf(call)],
    ["Sub-agent", call.subagent], ["Sandbox", call.sandbox], ["Commit", marked(commitOf(call))],
    ["Tests", call.tests], ["Changed meanwhile", changesOf(call)],
    ["Names", marked(call.targets.join(", "))], ["Findings", call.findings.map(findingLine)],
    ["After reading", readsBefore(call)], ["Task", prose(call.task)],
    ["Reply", call.prompt !== call.task && prose(call.prompt)], ["Command", block(call.command, flagged)],
    ["Arguments", block(call.arguments)], ["Typed into it", block(call.input)],
    ["Output", block(call.output) ?? "none recorded"]]);
}

// The command with the match or the flagged part in view, and below it a match that is in some other text.
function linesOf(call, {pattern, scope}) {
  const size = 110;
  const action = actionOf(call);
  const firstMatchIn = text => partsMatching(pattern, text)[0];
  const match = scope === "commands" ? firstMatchIn(action) : undefined;
  const otherText = pattern && !match && textMatching(pattern, scope, call);
  const flagged = isFlagged(call) ? flaggedPartOf(call.findings[0]) : undefined;
  const tests = call.tests === "failed" && html("span", "failed", "[tests failed] ");
  return [html("code", "", tests, excerpt(action, size, match ?? flagged)),
          otherText && html("code", "low", excerpt(otherText, size, firstMatchIn(otherText)))];
}

function warningOf(call) {
  const [worst, ...others] = call.findings.filter(isLoud);
  return worst && html("b", worst.severity, "! ", excerpt(worst.message, 200),
                       others.length > 0 && ` (and ${others.length} more)`);
}

function callRow(call, selection) {
  return html("details", "call", html("summary", "row",
    html("span", "low", call.id), html("span", "low", call.time_estimated && "~", clockOf(call)), outcomeOf(call),
    linesOf(call, selection), warningOf(call)));
}

function openRow(row, call, selection) {
  if (row.children.length === 1) row.append(detailsOf(call, selection));
  row.open = true;
  return row;
}

function headingOf(call) {
  const repo = tallies.repo.length > 1 && shortNames.get(call.repo);
  const words = [dayOf(call), repo, call.agent, sessionById.get(call.session)?.label, hasSeveralHosts && call.host];
  return html("p", "heading", html("span", "low", words.filter(Boolean).join(" "), " "), quote(call.title, 200),
              call.prompt !== call.task && [", then ", quote(call.prompt, 80)]);
}

const commitRow = commit => html("p", "commit", html("code", "", commit.hash.slice(0, 7)), ` ${commit.subject ?? ""}`,
  commit.author && ` (${commit.author})`, commit.reachable === false && ", rewritten or dropped");

// A heading stands wherever the day, the session or the prompt changes.
function rowsOf(items, rowOfCall) {
  let last;
  return items.map(item => {
    if (item.type === "gap") return html("p", "gap", "Gap at ", timeOf(item), `: ${item.reason}`);
    if (item.type === "commit") return commitRow(item);
    const continues = last && dayOf(last) === dayOf(item) && last.session === item.session && last.prompt === item.prompt;
    last = item;
    return [!continues && headingOf(item), rowOfCall(item)];
  });
}
