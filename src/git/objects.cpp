#include "cmdwake/git/objects.hpp"

#include "cmdwake/git/run.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>
#include <map>

namespace cmdwake::git {
namespace {

// From "HASH TYPE SIZE". For what it cannot find, git repeats the name and adds "missing".
Objects::Object object_in(std::string_view line) {
  const auto words = split(line, ' ');
  if (words.size() != 3 || !is_hex(words[0]) || !whole_integer(words[2])) {
    return {};
  }
  return {.hash = std::string{words[0]},
          .is_file = words[1] == "blob",
          .size = static_cast<std::size_t>(whole_integer(words[2]).value_or(0))};
}

} // namespace

Objects::Objects(std::string root) : m_root(std::move(root)) {
  if (const auto tree = WorkTree::at(m_root)) {
    m_is_partial = tree->is_partial();
  }
}

std::string Objects::ask(const Strings& arguments, std::string input) {
  auto answer = run_git(m_root, arguments, std::move(input));
  if (!answer.succeeded) {
    m_failure = answer.failure.empty() ? "it gave no reason" : answer.failure;
  }
  return std::move(answer.output);
}

void Objects::look_up(const Strings& names) {
  std::string input;
  Strings asked;
  for (const auto& name : names) {
    const bool is_new = m_known.try_emplace(name).second;
    const bool is_one_line = name.find_first_of(std::string_view{"\n\r\0", 3}) == npos;
    if (is_new && is_one_line) {
      input += name + "\n";
      asked.push_back(name);
    }
  }
  if (asked.empty()) {
    return;
  }
  const auto output = ask({"cat-file", "--batch-check", "--buffer", "--follow-symlinks"}, std::move(input));
  std::string_view rest = output;
  for (const auto& name : asked) {
    const auto line = before(rest, "\n");
    rest = after(rest, "\n");
    m_known[name] = object_in(line);
    // For a link that leads to no file of the commit, a text of the stated size follows.
    const auto size = whole_integer(after(line, " "));
    if (size && listed(before(line, " "), "symlink dangling loop notdir")) {
      rest.remove_prefix(std::min(static_cast<std::size_t>(*size) + 1, rest.size()));
    }
  }
  if (m_is_partial) {
    look_up_in_trees(asked);
  }
}

// To git, a file that a partial clone has not fetched is missing just like one that was never there.
void Objects::look_up_in_trees(const Strings& names) {
  std::map<std::string, Strings> paths_by_revision;
  for (const auto& name : names) {
    if (contains(name, ':') && m_known.at(name).hash.empty()) {
      paths_by_revision[std::string{before(name, ":")}].emplace_back(after(name, ":"));
    }
  }
  for (const auto& [revision, paths] : paths_by_revision) {
    if (find(revision) == nullptr) {
      continue;
    }
    Strings arguments{"ls-tree", "-z", revision, "--"};
    append(arguments, paths);
    const auto entries = ask(arguments);
    for (const auto entry : split(entries, '\0')) { // "MODE blob HASH", a tab and the path
      if (const auto hash = between(entry, " blob ", "\t"); !hash.empty()) {
        m_known[format("{}:{}", revision, after(entry, "\t"))] = {.hash = std::string{hash}, .is_file = true};
      }
    }
  }
}

const Objects::Object* Objects::find(const std::string& name) {
  if (!m_known.contains(name)) {
    look_up({name});
  }
  const auto& object = m_known.at(name);
  return object.hash.empty() ? nullptr : &object;
}

void Objects::read(const std::vector<const Object*>& files,
                   const std::function<void(const std::string& hash, std::string_view content)>& take) {
  constexpr std::size_t k_batch_bytes = std::size_t{16} << 20U;
  for (std::size_t next = 0; next < files.size();) {
    std::string input;
    for (std::size_t bytes = 0; next < files.size() && bytes < k_batch_bytes; ++next) {
      input += files[next]->hash + "\n";
      bytes += files[next]->size;
    }
    const auto output = ask({"cat-file", "--batch", "--buffer"}, std::move(input));
    // Each is its line as above, its content and a line break.
    for (std::string_view rest = output; !rest.empty();) {
      const auto object = object_in(before(rest, "\n"));
      rest = after(rest, "\n");
      if (!object.hash.empty() && object.size < rest.size()) {
        take(object.hash, rest.substr(0, object.size));
        rest.remove_prefix(object.size + 1);
      }
    }
  }
}

std::vector<Objects::Revision> Objects::revisions_of(const Strings& paths) {
  Strings arguments{"rev-list", "--all", "--reverse", "--topo-order", "--format=%H %at", "--"};
  append(arguments, paths);
  const auto output = ask(arguments);
  std::vector<Revision> revisions;
  for (const auto line : split(output, '\n')) {
    const auto hash = before(line, " ");
    const auto seconds = whole_integer(after(line, " "));
    if (is_hex(hash) && seconds) { // and not the "commit HASH" above each
      revisions.push_back(
          {std::string{hash},
           from_millis(std::clamp<std::int64_t>(*seconds, 0, to_millis(k_latest) / 1000) * 1000)});
    }
  }
  std::ranges::stable_sort(revisions, {}, &Revision::authored);
  return revisions;
}

} // namespace cmdwake::git
