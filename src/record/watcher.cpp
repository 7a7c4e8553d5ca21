#include "cmdwake/record/watcher.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/record/script_keeper.hpp"
#include "cmdwake/record/start_up_look.hpp"
#include "cmdwake/record/tree_look.hpp"
#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace cmdwake::record {

namespace {

constexpr Duration k_time_for_a_look = 500ms;
// Over a longer time, too much else happens to the files.
constexpr Duration k_longest_watched_call = 1h;

struct FirstLook {
  std::string root;
  Look start_up_files;
  std::optional<Look> tree;
  std::optional<Time> taken; // last, so that a note which was cut short lacks it
};

void with_fields(Is<FirstLook> auto& first, auto& use) {
  use(first.root, first.start_up_files, first.tree, first.taken);
}

// The names of a session's first looks start alike, and so do those of its main agent's.
std::string start_of_names(const Event& event) {
  return format("look-{}-", fingerprint({event.session}).substr(0, 12));
}

std::string name_of_first_look(const Event& call) {
  const auto& identity = call.lane == Lane::named ? call.call : call.command;
  return start_of_names(call) + (call.subagent.empty() ? "main-" : "sub-") + fingerprint({identity});
}

// The call's own, unless all that may write comes after a `cd` into another.
std::string tree_worked_in(const Event& start, const shell::CommandLine& line) {
  Strings folders;
  for (const auto& invocation : line.invocations) {
    if (!shell::only_reads(invocation) || !invocation.redirects.empty()) {
      add_unique(folders, invocation.cwd);
    }
  }
  const auto tree =
      folders.size() == 1 && folders[0] != start.cwd ? git::WorkTree::find(folders[0]) : std::nullopt;
  return tree ? tree->root() : start.repo;
}

bool has_file(const Look& sorted, const std::string& path) {
  return std::ranges::binary_search(sorted.files, path, {}, &Look::Entry::path);
}

// A file that says nothing of note may come and go.
std::vector<FileChange> changes_of_start_up_files(const Look& earlier, const Look& later) {
  auto changes = changes_between(earlier, later);
  std::erase_if(changes, [&](const FileChange& change) {
    const auto& files = change.kind == ChangeKind::added ? later.files : earlier.files;
    return change.kind != ChangeKind::changed && std::ranges::count(files, Look::Entry{change.path, 0}) != 0;
  });
  return changes;
}

} // namespace

void Watcher::note(Event& event, const shell::CommandLine& line) {
  const bool may_be_command = event.tool_kind == ToolKind::shell || event.tool.empty();
  if (event.kind == EventKind::call_started && event.tool_kind == ToolKind::shell) {
    if (m_is_on && !event.background && !shell::only_reads(line)) {
      look_before(event, line);
    }
  } else if (event.kind == EventKind::call_ended && may_be_command) {
    look_after(event);
  } else if (event.kind == EventKind::turn_ended || event.kind == EventKind::session_started) {
    tidy_up(event);
  }
}

std::optional<Look> Watcher::look_at(const std::string& root) const {
  if (root.empty()) {
    return std::nullopt;
  }
  const auto name = "tree-" + fingerprint({root});
  TreeNotes notes;
  unpack(m_notes.get(name), notes);
  const auto last_asked = notes.made;
  auto look = look_at_tree(root, notes, Deadline{k_time_for_a_look});
  if (notes.made != last_asked) {
    m_notes.put(name, pack(notes));
    tidy_up({});
  }
  return look;
}

void Watcher::look_before(const Event& start, const shell::CommandLine& line) {
  if (std::exchange(m_has_looked_before, true)) { // a hook is given one payload, so these are saved ones
    return;
  }
  const auto root = tree_worked_in(start, line);
  auto start_up_files = std::async(look_at_start_up_files, root);
  auto tree = look_at(root);
  const FirstLook first{root, start_up_files.get(), std::move(tree), now()};
  m_notes.put(name_of_first_look(start), pack(first));
}

void Watcher::look_after(Event& end) const {
  const auto name = name_of_first_look(end);
  FirstLook first;
  unpack(m_notes.get(name), first);
  if (!first.taken) {
    return;
  }
  m_notes.remove(name);
  if (m_has_looked_before || end.outcome == Outcome::denied || end.presumed ||
      now() - *first.taken > k_longest_watched_call) {
    return;
  }
  end.scripts.clear(); // its start has them, as they were when it ran

  auto other_look = std::async(look_at_start_up_files, first.root);
  // A command that has gone to the background has yet to make its changes.
  auto tree = first.tree && !end.background ? look_at(first.root) : std::nullopt;
  const auto start_up_files = other_look.get();
  auto changes = changes_of_start_up_files(first.start_up_files, start_up_files);
  const bool tree_is_known = tree.has_value();
  std::vector<FileChange> in_tree;
  if (tree) {
    in_tree = changes_between(std::move(*first.tree), std::move(*tree));
  }
  // If not all can be listed, those nearest to the root say most.
  std::ranges::stable_sort(in_tree, {},
                           [](const FileChange& change) { return std::ranges::count(change.path, '/'); });
  for (auto& change : in_tree) {
    change.path = resolve_path(first.root, change.path);
    const bool is_on_short_list =
        has_file(first.start_up_files, change.path) || has_file(start_up_files, change.path);
    if (!is_on_short_list && !change.path.starts_with(m_store)) {
      changes.push_back(std::move(change));
    }
  }

  if (tree_is_known) {
    end.changes = {.count = std::ssize(changes), .evidence = ChangeEvidence::watched};
  } else if (!changes.empty()) { // in place of any list of the client's, which has no file elsewhere
    end.changes = {.evidence = ChangeEvidence::watched};
  }
  for (auto& change : changes) { // the start-up files come first, so that a flood of others cannot hide them
    end.changes.add(std::move(change));
  }
}

// A call that is refused or killed gets no second look.
void Watcher::tidy_up(const Event& event) const {
  std::string ended;
  if (event.kind == EventKind::turn_ended) { // sub-agents may go on after it
    ended = start_of_names(event) + (event.ends_session() ? "" : "main-");
  }
  m_notes.remove_if([&](std::string_view name, Duration age) {
    if (name.starts_with(store::k_lasting_note)) {
      return age > store::k_lasting_note_lasts;
    }
    return age > k_longest_watched_call || (!ended.empty() && name.starts_with(ended));
  });
}

} // namespace cmdwake::record
