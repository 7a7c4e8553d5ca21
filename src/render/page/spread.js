// Which repositories and weeks had the risky work. Each name and count leads to its calls.

const nameOfRepo = repo => repo === noRepo ? "no repository" : repo;
const nameOfWeek = week => `week of ${week}`;

// For each value of a filter its calls, the riskiest first.
function talliesBy(filter) {
  const tallyOf = ([value, some]) => ({
    value, calls: some, flagged: some.filter(isFlagged), high: some.filter(call => severityOf(call) === "high").length});
  return [...groupBy(calls, call => call[filter])].map(tallyOf)
    .sort((a, b) => b.high - a.high || b.flagged.length - a.flagged.length || b.calls.length - a.calls.length);
}

const tallies = {repo: talliesBy("repo"), week: talliesBy("week")};

// As much of the end of its path as tells it from the others.
function shortNameOf(repo) {
  const parts = nameOfRepo(repo).split("/");
  const endings = parts.map((_, at) => parts.slice(-1 - at).join("/"));
  return endings.find(ending => !tallies.repo.some(({value}) => value !== repo && value.endsWith(`/${ending}`))) ?? repo;
}

const shortNames = new Map(tallies.repo.map(({value}) => [value, shortNameOf(value)]));

function tallyTable(filter, title, nameOf, lastColumns) {
  const flaggedLink = ({value, flagged}) => flagged.length > 0 ? linkTo({[filter]: value, rule: "flagged"}, flagged.length) : 0;
  return tallies[filter].length > 1 && table(filter, tallies[filter], {
    [title]: ({value}) => Object.assign(linkTo({[filter]: value}, nameOf(value)), {className: "name"}),
    "Calls": tally => word(tally.calls.length),
    "High": tally => word(tally.high, tally.high > 0 ? "high" : ""),
    "Flagged": flaggedLink,
    ...lastColumns,
  });
}

// The values that the flagged calls have for another filter, the commonest first.
function flaggedBy(filter, nameOf, {flagged}) {
  const groups = [...groupBy(flagged, call => call[filter])].sort((a, b) => b[1].length - a[1].length);
  return someOf(groups.map(([value, some]) => `${nameOf(value)} (${some.length})`), 3);
}

function spreadPart() {
  const repos = tallyTable("repo", "Repository", nameOfRepo, {"In the week of": tally => flaggedBy("week", String, tally)});
  const weeks = tallyTable("week", "Week of", String,
                           tallies.repo.length > 1 && {"In": tally => flaggedBy("repo", repo => shortNames.get(repo), tally)});
  return (repos || weeks) && section("spread", "Where and when", repos, weeks);
}
