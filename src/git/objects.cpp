#include "cmdwake/git/objects.hpp"

#include "cmdwake/git/run.hpp"

#include <algorithm>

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

std::string Objects::ask(const Strings& arguments, std::string input) {
  auto answer = run_git(m_root, arguments, std::move(input));
  if (!answer.succeeded) {
    m_failure = answer.failure.empty() ? "it gave no reason" : answer.failure;
  }
  return std::move(answer.output);
}

void Objects::look_up(const Strings& names) {
  std::string input;
  std::vector<Object*> asked;
  for (const auto& name : names) {
    const auto [entry, is_new] = m_known.try_emplace(name);
    const bool is_one_line = name.find_first_of(std::string_view{"\n\r\0", 3}) == npos;
    if (is_new && is_one_line) {
      input += name + "\n";
      asked.push_back(&entry->second);
    }
  }
  if (asked.empty()) {
    return;
  }
  const auto output = ask({"cat-file", "--batch-check", "--buffer", "--follow-symlinks"}, std::move(input));
  std::string_view rest = output;
  for (auto* object : asked) {
    const auto line = before(rest, "\n");
    rest = after(rest, "\n");
    *object = object_in(line);
    // For a link that leads to no file of the commit, a text of the stated size follows.
    const auto size = whole_integer(after(line, " "));
    if (size && listed(before(line, " "), "symlink dangling loop notdir")) {
      rest.remove_prefix(std::min(static_cast<std::size_t>(*size) + 1, rest.size()));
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
  arguments.insert(arguments.end(), paths.begin(), paths.end());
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
