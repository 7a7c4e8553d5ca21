// A card for each group of findings: its worst call with the story around it, and then every call of the group.

const groupKeyOf = finding => JSON.stringify([finding.rule, finding.severity, finding.message]);
const findingsByGroup = groupBy(data.findings, groupKeyOf);

const commandOf = (finding, size) =>
  html("code", "", excerpt(actionOf(callById.get(finding.call)), size, flaggedPartOf(finding)));

const readsBefore = call => (readsByCall.get(call.id) ?? []).map(read =>
  html("div", "", html("code", "", excerpt(read.source, 160)), " ", linkToCall(read.read_by)));

function occurrenceOf(finding) {
  const call = callById.get(finding.call);
  return [linkToCall(call.id), " ", timeOf(call), " ", outcomeOf(call)];
}

function causeOf(finding) {
  const cause = callById.get(finding.cause);
  return [linkToCall(finding.cause), cause && [" ", html("code", "", excerpt(actionOf(cause), 160))]];
}

function findingCard(group) {
  const members = findingsByGroup.get(groupKeyOf(group));
  const worst = members.find(finding => finding.call === group.call);
  const call = callById.get(group.call);
  const memberLine = finding => html("div", "member", occurrenceOf(finding), " ", commandOf(finding, 60));
  return html("div", `finding ${group.severity}`,
    html("b", "", group.message), members.length > 1 && ` (${members.length} times)`,
    fields([["Call", occurrenceOf(worst)],
            [call.command ? "Command" : "Tool", commandOf(worst, 240)],
            [group.rule === "refusal-bypassed" ? "Refused" : "Secret read by", worst.cause > 0 && causeOf(worst)],
            ["Repository", tallies.repo.length > 1 && nameOfRepo(call.repo)],
            ["Task", quote(call.title, 240)],
            ["Reply", call.prompt !== call.task && quote(call.prompt, 240)],
            ["After reading", readsBefore(call)],
            ["Commit", commitOf(call)],
            ["Why", `${group.reason} (${group.rule}, ${group.severity})`],
            ["Each time", members.length > 1 && list(members, memberLine, {first: 8, onPaper: Infinity})]]));
}

const findingsOf = severity => data.findings.filter(finding => finding.severity === severity);

// Each rule with its count, as a link to its calls.
const countsByRule = findings => [...groupBy(findings, finding => finding.rule)].map(([rule, some], index) =>
  [index > 0 && ", ", linkTo({rule}, rule), ` ×${some.length}`]);

function findingCards(severity) {
  const groups = data.groups.filter(group => group.severity === severity);
  const listed = new Set(groups.map(groupKeyOf));
  const unlisted = findingsOf(severity).filter(finding => !listed.has(groupKeyOf(finding)));
  return [list(groups, findingCard, {name: severity, first: severity === "high" ? 10 : 5, onPaper: Infinity}),
          unlisted.length > 0 && html("p", severity, "Too many to list here: ", countsByRule(unlisted), ".")];
}

function lowFindings() {
  const findings = findingsOf("low");
  if (findings.length === 0) return false;
  if (isForPaper) return html("p", "low", "Findings of low severity are only counted: ", countsByRule(findings), ".");
  return html("details", "", html("summary", "low", `Findings of low severity (${findings.length})`),
              html("p", "", countsByRule(findings)), findingCards("low"));
}
