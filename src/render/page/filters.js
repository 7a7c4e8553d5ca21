// The controls above the list, and the line that counts what they select.

const isFiltered = () => filterNames.some(name => view[name]);

// `query` counts commands, and with --all every call, so both are given.
function countText() {
  const commands = selection.calls.filter(call => call.kind === "shell").length;
  const ignored = view.ignored.map(what => ` This page has no ${what}.`).join("");
  return `${selection.calls.length} of ${counted(calls.length, "call")} (${counted(commands, "command")}).${ignored}`;
}

function scopeButton([name, count]) {
  const choose = () => {
    changeFilters({in: name});
    $(`in-${name}`).focus({preventScroll: true});
  };
  const node = Object.assign(button("", `${scopes[name].label} (${count})`, choose), {id: `in-${name}`});
  node.setAttribute("aria-pressed", name === selection.scope);
  return node;
}

function drawFilters() {
  clearTimeout(pendingSearch);
  for (const name of filterNames) {
    const value = view[name] ?? "";
    if ($(name).value !== value) $(name).value = value; // setting it always would move the caret
  }
  $("clear").disabled = !isFiltered();
  refill($("count"), countText());
  refill($("scopes"), selection.counts && [" Found in", selection.counts.map(scopeButton)]);
}

function offer(name, values, labelOf = value => value) {
  const option = value => Object.assign(html("option", "", labelOf(value)), {value});
  fill($(name), [...new Set(values)].filter(Boolean).map(option));
}

function sessionLabel(id) {
  const session = sessionById.get(id);
  return `${session.local.slice(0, 16)} ${startOf(session.title ?? "", 60)} (${session.agent} ${session.label})`;
}

let pendingSearch;

function applyControls({typed}) {
  changeFilters(Object.fromEntries(filterNames.map(name => [name, $(name).value])), {typed});
}

// Among many calls a search and its rows take longer than a keystroke, so they wait for a pause in the typing.
function searchSoon() {
  const [many, pause] = [2000, 200];
  const search = () => applyControls({typed: $("search").value !== ""});
  clearTimeout(pendingSearch);
  if (calls.length > many) {
    pendingSearch = setTimeout(search, pause);
  } else {
    search();
  }
}

// The search lies below the whole summary, which has a link in almost every line.
function setUpWaysToSearch() {
  const goToSearch = event => {
    event.preventDefault();
    if ($("filters").getBoundingClientRect().top !== 0) $("list").scrollIntoView();
    $("search").focus({preventScroll: true});
    $("search").select();
  };
  $("skip").hidden = false;
  $("skip").querySelector("a").onclick = goToSearch;
  addEventListener("keydown", event => {
    const isForOtherUse = event.ctrlKey || event.metaKey || event.target.matches("input");
    if (event.key === "/" && !isForOtherUse) goToSearch(event);
  });
}

function setUpFilters() {
  setUpWaysToSearch();
  offer("kind", calls.map(call => call.kind));
  offer("outcome", ["ok", "failed", "denied", "interrupted", "unknown"]);
  offer("rule", ["flagged", ...[...data.groups, ...data.findings].map(finding => finding.rule)]);
  for (const [name, nameOf] of [["repo", nameOfRepo], ["week", nameOfWeek]]) {
    const byValue = indexBy(tallies[name], "value");
    offer(name, [...byValue.keys()].sort(), value => `${nameOf(value)} (${byValue.get(value).flagged.length} flagged)`);
    $(name).hidden = byValue.size < 2;
  }
  offer("session", calls.map(call => call.session), sessionLabel);
  for (const name of filterNames) {
    $(name).oninput = name === "search" ? searchSoon : () => applyControls({typed: false});
  }
  $("clear").onclick = () => {
    changeFilters(Object.fromEntries(filterNames.map(name => [name, ""])));
    (rowInView()?.firstChild ?? $("search")).focus({preventScroll: true});
  };
}
