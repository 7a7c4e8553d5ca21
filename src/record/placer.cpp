#include "cmdwake/record/placer.hpp"

#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake::record {

namespace {

// A call that commits belongs where it does so, as after `cd ../lib &&` or with `git -C`.
std::string folder_of(const Event& event) {
  if (!contains(event.command, "commit") || !contains_any(event.command, {"cd ", "-C "})) {
    return event.cwd;
  }
  const auto line = shell::invocations_of(event.command, {event.cwd, home_folder()});
  const auto git = std::ranges::find_if(line.invocations, shell::makes_commits);
  if (git == line.invocations.end()) {
    return event.cwd;
  }
  auto folder =
      git->arguments[0].text == "-C" ? shell::path_of(git->arguments[1], git->cwd, home_folder()) : git->cwd;
  return is_folder(folder) ? folder : event.cwd;
}

} // namespace

FolderMap FolderMap::parse(const std::string& text) {
  // Either folder may have a "=" in its name, but only the new one can be looked for.
  for (auto sign = text.find('='); sign != npos; sign = text.find('=', sign + 1)) {
    auto from = text.substr(0, sign);
    const auto to = expand_home(text.substr(sign + 1));
    if (is_absolute(from) && is_folder(to)) {
      from.erase(from.find_last_not_of("/\\") + 1);
      return {std::move(from), real_path(to)};
    }
  }
  std::string cause = "it is not of the form OLD=NEW";
  if (contains(text, '=')) {
    cause =
        is_absolute(text) ? format("there is no folder \"{}\"", after(text, "=")) : "OLD is not a full path";
  }
  throw Error{"cannot use --map " + text, cause,
              "give the folder as the logs name it and as it is here, as in --map /home/dev=/mnt/copy"};
}

Placer::Placer(const std::string& repo, bool live, std::vector<FolderMap> maps)
    : m_repo(repo.empty() ? "" : real_path(repo)), m_maps(std::move(maps)), m_live(live),
      m_host(host_name()) {
  std::ranges::stable_sort(m_maps, std::greater{}, [](const FolderMap& map) { return map.from.size(); });
  if (!repo.empty() && (!is_folder(m_repo) || (!live && !tree_at(m_repo)))) {
    throw Error{"cannot use --repo " + repo,
                is_folder(m_repo) ? "it is not in a git work tree" : "there is no such folder",
                "name the folder of a local clone"};
  }
}

const std::optional<git::WorkTree>& Placer::tree_at(const std::string& folder) {
  auto found = m_trees.find(folder);
  // An agent may run `git init` in the middle of a stream.
  if (found == m_trees.end() || (m_live && !found->second)) {
    found = m_trees.insert_or_assign(folder, git::WorkTree::find(folder)).first;
  }
  return found->second;
}

std::optional<std::string> Placer::mapped_folder(const Event& event) const {
  const auto& folder = event.repo.empty() ? event.cwd : event.repo;
  const auto map = std::ranges::find_if(m_maps, [&](const FolderMap& one) {
    return one.from.empty() ? folder.starts_with('/') : is_within(folder, one.from);
  });
  if (map == m_maps.end()) {
    return std::nullopt;
  }
  return map->to + with_slashes(folder.substr(map->from.size()));
}

// The event keeps the folder that it names, since the paths in its command go with that one.
void Placer::tie(Event& event, const std::string& folder) {
  if (const auto& tree = tree_at(folder)) {
    event.elsewhere = true;
    event.repo = tree->root();
  }
}

void Placer::place(Event& event, bool local) {
  constexpr Duration k_just_now = 10s;
  if (const auto folder = mapped_folder(event)) {
    tie(event, *folder);
    return;
  }
  if (event.copied) {
    const bool has_place = !event.repo.empty() || !event.cwd.empty() || event.is_about_a_call();
    if (!m_repo.empty() && has_place && tree_at(m_repo)) {
      const auto& root = tree_at(m_repo)->root();
      event.elsewhere = event.elsewhere || event.repo != root || event.host != m_host;
      event.repo = root;
    }
    return;
  }
  const auto route = traits_of(event.route);
  const bool happening =
      m_live && !event.estimated && !route.from_agent_file && now() - event.time < k_just_now;
  event.happening = happening;
  if (m_live || local) {
    event.host = m_host;
  }
  if (event.cwd.empty() && happening && event.kind != EventKind::gap &&
      (route.from_stream || !event.tool.empty())) {
    event.cwd = m_repo.empty() ? current_folder() : m_repo;
  }
  if (event.cwd.empty() && (m_repo.empty() || event.tool.empty())) {
    return;
  }
  const auto& own = tree_at(m_repo.empty() ? folder_of(event) : event.cwd);
  const auto& tree = m_repo.empty() ? own : tree_at(m_repo);
  if (tree) {
    event.repo = tree->root();
    event.elsewhere = !m_live && (!own || own->root() != tree->root());
    if (happening) {
      observe(event, *tree);
    }
  }
}

void Placer::observe(Event& event, const git::WorkTree& tree) {
  auto found = m_looks.find(tree.root());
  if (found == m_looks.end()) {
    found = m_looks.emplace(tree.root(), Look{tree.head(), tree.reflog_size()}).first;
  }
  event.branch = found->second.head.branch;
  event.head = found->second.head.hash;
  event.reflog_size = static_cast<std::int64_t>(found->second.reflog_size);
}

} // namespace cmdwake::record
