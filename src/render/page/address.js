// Keeps the view in the address, so that a copy of it, a reload, Back and Forward all give the same view.
// Each entry of the history also remembers the reader's place: an item, and how far down the window it was.

const viewNames = ["call", "in", ...filterNames];

let view = {};

// What an address may hold that this page has no choice for is dropped, and named in `ignored`.
function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const isKnown = (name, value) => {
    if (name === "call") return callById.has(Number(value));
    if (name === "in") return Object.hasOwn(scopes, value);
    return name === "search" || [...$(name).options].some(option => option.value === value);
  };
  const result = {ignored: []};
  for (const name of viewNames.filter(name => given.get(name))) {
    const value = given.get(name);
    if (isKnown(name, value)) {
      result[name] = value;
    } else {
      result.ignored.push(`${name} ${value}`);
    }
  }
  return result;
}

const addressOf = next => `#${new URLSearchParams(viewNames.filter(name => next[name]).map(name => [name, next[name]]))}`;

// An item has the class "item" and the id LIST-KEY. These functions, by list, draw one that is not drawn yet.
const revealers = {};

function placeOf(node) {
  const item = node?.closest(".item");
  if (!item) return {y: scrollY};
  return {id: item.id, top: item.getBoundingClientRect().top, link: [...item.querySelectorAll("a")].indexOf(node)};
}

function returnTo(place, {focus}) {
  const [list, key] = place.id?.split("-") ?? [];
  revealers[list]?.(Number(key));
  const item = place.id && $(place.id);
  if (!item) {
    scrollTo(0, place.y ?? 0);
    return;
  }
  for (let fold = item.parentNode.closest("details"); fold; fold = fold.parentNode.closest("details")) {
    fold.open = true;
  }
  scrollBy(0, item.getBoundingClientRect().top - place.top);
  if (focus) {
    (item.querySelectorAll("a")[place.link] ?? item.querySelector("summary, a"))?.focus({preventScroll: true});
  }
}

// Gives the view an entry of its own in the history. Back then leads to the place of the node `from`. The letters
// of one search share an entry.
function remember(next, from, {typed = false} = {}) {
  if (typed && history.state?.typed) {
    history.replaceState({typed}, "", addressOf(next));
  } else {
    history.scrollRestoration = "manual";
    history.replaceState({place: placeOf(from)}, "");
    history.pushState({typed}, "", addressOf(next));
  }
  view = {...next, ignored: []};
}

function goTo(next, from) {
  remember(next, from);
  showView();
}

function linkTo(next, ...label) {
  const link = Object.assign(html("a", "", label), {href: addressOf(next)});
  link.onclick = event => {
    const wantsOtherWindow = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!wantsOtherWindow) {
      event.preventDefault();
      goTo(next, link);
    }
  };
  return link;
}

function linkToCall(id) {
  if (!callById.has(id)) return html("span", "low", `call ${id} (not in this page)`);
  return linkTo({call: id}, `call ${id}`);
}

function followAddress(place) {
  view = viewInAddress();
  showView(place);
}
