#include "cmdwake/timeline/resolve.hpp"

#include "cmdwake/git/repository.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::timeline {
namespace {

std::optional<Revision> recorded_commit(const std::string& hash, store::Store& store) {
  constexpr std::size_t k_shortest_hash = 7;
  if (hash.size() < k_shortest_hash || !is_hex(hash)) {
    return std::nullopt;
  }
  for (const auto& place : store.tables().workplaces({})) {
    const auto moves = store.tables().moves_to(place, lower(hash));
    if (!moves.empty()) {
      return Revision{place.repo, {moves.front().to}};
    }
  }
  if (const auto printed = store.tables().announcement(hash)) {
    return Revision{printed->first, {printed->second}};
  }
  return std::nullopt;
}

} // namespace

std::string resolve_session(const std::string& prefix, store::Store& store) {
  constexpr int k_max_suggested = 5;
  const auto ids = store.tables().sessions_starting(prefix, k_max_suggested);
  if (ids.empty()) {
    return prefix;
  }
  if (ids.size() == 1 || ids[0] == prefix) {
    return ids[0];
  }
  Strings suggestions;
  for (const auto& id : ids) {
    suggestions.push_back(store.tables().unique_prefix(id));
  }
  throw Error{"cannot use --session " + prefix, "it is ambiguous: several sessions start so",
              format("give more of it, such as {}", join(suggestions, " or "))};
}

std::string resolve_repo(const std::string& folder, store::Store& store) {
  auto path = real_path(folder);
  if (!store.tables().workplaces(path).empty()) {
    return path;
  }
  if (!is_folder(path)) {
    return {};
  }
  const auto tree = git::WorkTree::find(path);
  return tree ? tree->root() : "";
}

Revision resolve_revision(const std::string& text, const std::string& repo, store::Store& store) {
  Error failure{format("cannot find the commit \"{}\"", text),
                repo.empty() ? "this folder is not in a git work tree"
                             : "its repository is gone, and no hook saw it",
                "run this in the repository, or name it with --repo"};
  try {
    if (git::WorkTree::at(repo)) {
      auto hashes = git::Repository{repo}.resolve(text);
      return {repo, std::move(hashes)};
    }
  } catch (const Error& from_git) {
    failure = from_git;
  }
  if (const auto seen = recorded_commit(text, store)) {
    return *seen;
  }
  throw Error{failure};
}

bool is_commit(const std::string& text, const std::string& repo) {
  return git::Repository{repo}.full_hash(text).has_value();
}

bool is_session(const std::string& text, store::Store& store) {
  constexpr std::size_t k_shortest_prefix = 8;
  return text.size() >= k_shortest_prefix && !store.tables().sessions_starting(text, 1).empty();
}

std::string why_no_call(Seq id, store::Store& store) {
  if (const auto event = store.journal().event(id)) {
    return format("event {} is no part of a call (its kind is {})", id, name_of(event->kind));
  }
  if (store.journal().hash_at(id)) {
    return "it was pruned";
  }
  return "there is no such event";
}

} // namespace cmdwake::timeline
