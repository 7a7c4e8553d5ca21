#include "cmdwake/record/start_up_look.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/config/config.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/rules/watched_files.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace cmdwake::record {

namespace {

// Without what git and its helpers note there with each new branch, remote and clone.
std::string without_bookkeeping(std::string_view git_settings) {
  constexpr std::string_view k_harmless_keys =
      "url fetch gh-resolved active name email repositoryformatversion filemode bare ignorecase";
  std::string kept;
  std::string section;
  for (const auto raw_line : split(git_settings, '\n')) {
    auto line = trim(raw_line);
    if (line.starts_with('[')) {
      section = lower(between(line, "[", "]"));
      line = trim(after(line, "]"));
    }
    const bool is_harmless = listed(before(section, " "), "branch lfs gui") ||
                             listed(lower(trim(before(line, "="))), k_harmless_keys);
    if (!line.empty() && !is_harmless) {
      kept.append(section).append(line).append("\n");
    }
  }
  return kept;
}

// Without the lists to which a client adds when the person allows a command, between its two hooks.
std::string without_approvals(std::string_view text) {
  const JsonDocument settings{text};
  if (!settings.root().is_object()) {
    return std::string{text};
  }
  std::string kept;
  for (const auto& [key, value] : settings.root().members()) {
    if (key != "permissions") {
      kept.append(key).append(value.dump());
    }
  }
  for (const auto& [key, value] : settings.root()["permissions"].members()) {
    const bool is_empty_list = value.is_array() && value.size() == 0;
    if (!listed(key, "allow additionalDirectories") && !is_empty_list) {
      kept.append(key).append(value.dump());
    }
  }
  return kept;
}

bool has_ending_among(std::string_view path, const Strings& endings) {
  return std::ranges::any_of(endings, [&](const std::string& ending) { return path.ends_with(ending); });
}

std::string what_counts_in(std::string_view path, std::string text) {
  if (ends_with_any(path, {"git/config", "/.gitconfig"})) {
    return without_bookkeeping(text);
  }
  return has_ending_among(path, agents::paths().approvals) ? without_approvals(text) : std::move(text);
}

class StartUpLook {
public:
  // People link their own files to a folder of dot files. A link in a repository may lead anywhere.
  enum class Links { follow, refuse };

  // A folder has a slash at its end, and stands for the files directly in it.
  void add(const std::string& path, Links links) {
    constexpr std::size_t k_max_files_in_folder = 200;
    if (has_ending_among(path, agents::paths().rewritten)) {
      return;
    }
    if (!path.ends_with('/')) {
      add_file(path, links);
      return;
    }
    const auto folder = path.substr(0, path.size() - 1);
    struct stat status {};
    if (lstat(folder.c_str(), &status) != 0) {
      return;
    }
    // Its own time then has to tell of a new file. Only root may list the folder of the crontabs.
    const bool cannot_list =
        (links == Links::refuse && real_path(folder) != folder) || access(folder.c_str(), R_OK) != 0;
    const auto files = cannot_list ? Strings{} : entries_of(folder);
    if (cannot_list || files.size() > k_max_files_in_folder) {
      add_file(folder, links, Folders::count);
      return;
    }
    for (const auto& file : files) {
      if (!file.ends_with(".sample") && !has_ending_among(file, agents::paths().rewritten)) {
        add_file(file, links);
      }
    }
  }

  Look look;

private:
  enum class Folders { skip, count };

  void add_file(const std::string& path, Links links, Folders folders = Folders::skip) {
    constexpr std::int64_t k_largest_read = std::int64_t{256} << 10U;
    struct stat status {};
    const int failed = links == Links::follow ? stat(path.c_str(), &status) : lstat(path.c_str(), &status);
    if (failed != 0 || (S_ISDIR(status.st_mode) && folders == Folders::skip)) {
      return;
    }
    if (const std::string folder{parent_of(path)}; links == Links::refuse && real_path(folder) != folder) {
      return;
    }
    auto stamp = stamp_from(status);
    if (S_ISREG(status.st_mode) && status.st_size <= k_largest_read) {
      const auto file =
          File::open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | (links == Links::refuse ? O_NOFOLLOW : 0));
      if (file) {
        const auto text = what_counts_in(path, file.read_at(0, static_cast<std::size_t>(status.st_size)));
        stamp = text.empty() ? 0 : numeric_fingerprint({text});
      }
    }
    look.files.push_back({path, stamp});
  }
};

} // namespace

Look look_at_start_up_files(const std::string& root) {
  using Links = StartUpLook::Links;
  const auto home = home_folder();
  const auto tree = root.empty() ? std::nullopt : git::WorkTree::at(root);
  const auto git_folder = tree ? tree->common_folder() : "";
  StartUpLook files;
  for (const auto path : rules::watched_files()) {
    if (path.starts_with('~')) {
      files.add(home + std::string{path.substr(1)}, Links::follow);
    } else if (path.starts_with('/')) {
      files.add(std::string{path}, Links::follow);
    } else if (tree) {
      files.add(git_folder + std::string{after(path, ".git")}, Links::refuse);
    }
  }
  for (const auto* endings : {&agents::paths().settings, &agents::paths().start_up}) {
    for (const auto& ending : *endings) {
      files.add(home + ending, Links::follow);
      if (tree) {
        files.add(root + ending, Links::refuse);
      }
    }
  }
  files.add(config_path(), Links::follow);

  auto& all = files.look.files; // a file may have been named by itself and by its folder
  std::ranges::stable_sort(all, {}, &Look::Entry::path);
  all.erase(std::unique(all.begin(), all.end(),
                        [](const auto& one, const auto& other) { return one.path == other.path; }),
            all.end());
  return std::move(files.look);
}

} // namespace cmdwake::record
