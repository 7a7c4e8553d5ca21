// Which calls a view holds. A view has the fields of the address, as strings; an empty one does not filter.

const filterNames = ["search", "kind", "outcome", "rule", "repo", "week", "session"];

// Where a search looks. The first three are what `cmdwake query` searches for PATTERN, --output and --prompt.
const scopes = {
  commands: {
    label: "commands and paths",
    textsOf: call => [call.command ?? call.targets.join("\n"), call.kind === "mcp" && call.arguments],
  },
  output: {label: "output", textsOf: call => [call.output]},
  prompts: {label: "prompts", textsOf: call => [call.prompt, call.task]},
  details: {
    label: "ids and details",
    textsOf: call => [`call ${call.id}`, call.session, call.commit, ...call.targets, call.cwd, call.branch, call.host,
                      call.tool, call.description, call.arguments, call.input,
                      ...call.findings.map(finding => `${finding.message} (${finding.rule})`)],
  },
};

// As in `query`, letter case counts only if the text has a capital.
function patternFor(text) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), /\p{Lu}/u.test(text) ? "gu" : "giu");
}

function partsMatching(pattern, text) {
  const most = 500;
  const parts = [];
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (parts.push({begin: match.index, end: match.index + match[0].length}) === most) break;
  }
  return parts;
}

const textMatching = (pattern, scope, call) => scopes[scope].textsOf(call).find(text => text && text.search(pattern) >= 0);

function passesChoices(call, view) {
  const {rule} = view;
  const hasRule = () => rule === "flagged" ? isFlagged(call) : call.findings.some(finding => finding.rule === rule);
  return ["kind", "outcome", "repo", "week", "session"].every(name => !view[name] || call[name] === view[name]) &&
         (!rule || hasRule());
}

// By a text that was searched for, the calls that have it in each scope. Each letter that is typed can only narrow
// the matches, so a search starts from those of its longest part.
const searched = new Map([["", Object.fromEntries(Object.keys(scopes).map(name => [name, calls]))]]);

function matchesFor(text) {
  for (const earlier of searched.keys()) {
    if (!text.includes(earlier) && !earlier.includes(text)) searched.delete(earlier);
  }
  if (!searched.has(text)) {
    const [part] = [...searched.keys()].filter(earlier => text.includes(earlier)).sort((a, b) => b.length - a.length);
    const pattern = patternFor(text);
    searched.set(text, Object.fromEntries(Object.entries(searched.get(part)).map(
      ([name, some]) => [name, some.filter(call => textMatching(pattern, name, call))])));
  }
  return searched.get(text);
}

// The calls, and as `items` the same with their commits and gaps. For a search also its pattern, the count of
// each scope, and the scope that is shown: the one that the view names, or else the first that has a match.
function select(view) {
  const hasChoices = filterNames.some(name => name !== "search" && view[name]);
  const chosen = some => hasChoices ? some.filter(call => passesChoices(call, view)) : some;
  if (!view.search) {
    const some = chosen(calls);
    return {calls: some, items: itemsAround(some)};
  }
  const found = new Map(Object.entries(matchesFor(view.search)).map(([name, some]) => [name, chosen(some)]));
  const names = [...found.keys()];
  const scope = view.in || (names.find(name => found.get(name).length > 0) ?? names[0]);
  return {calls: found.get(scope), items: itemsAround(found.get(scope)), pattern: patternFor(view.search), scope,
          counts: names.map(name => [name, found.get(name).length])};
}

// What was asked for comes first. The gaps of the same sessions follow, since they may hide more of it.
function itemsAround(someCalls) {
  if (someCalls.length === calls.length) return data.items;
  const wanted = new Set(someCalls);
  const hashes = new Set(someCalls.map(call => call.commit));
  const sessions = new Set(someCalls.map(call => call.session));
  return [...data.items.filter(item => wanted.has(item) || (item.type === "commit" && hashes.has(item.hash))),
          ...data.items.filter(item => item.type === "gap" && (!item.session || sessions.has(item.session)))];
}
