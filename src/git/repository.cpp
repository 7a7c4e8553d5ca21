#include "cmdwake/git/repository.hpp"

#include "cmdwake/git/run.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::git {

namespace {

// A message can hold anything but a NUL, so each field stands between two.
constexpr auto k_details_format = "--format=%x00%H%x00%ct%x00%at%x00%an%x00%s%x00%P%x00%b%x00";
constexpr std::size_t k_fields_per_commit = 8; // with rev-list's own "commit HASH" line

Strings lines_of(const Answer& answer, char separator = '\n') {
  Strings lines;
  for (const auto line : split(answer.output, separator)) {
    if (!line.empty()) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

std::optional<Strings> lines_unless_failed(const Answer& answer) {
  return answer.succeeded ? std::optional{lines_of(answer)} : std::nullopt;
}

std::string as_input(const Strings& hashes, std::string_view prefix = {}) {
  std::string input;
  for (const auto& hash : hashes) {
    input.append(prefix).append(hash).append("\n");
  }
  return input;
}

std::string as_range(const Strings& included, const Strings& excluded) {
  return as_input(included) + as_input(excluded, "^");
}

Time time_from(std::string_view text) {
  const auto seconds =
      std::clamp<std::int64_t>(whole_integer(text).value_or(0), 0, to_millis(k_latest) / 1000);
  return from_millis(seconds * 1000);
}

// GitHub and GitLab list a squash's parts as "* subject", Bitbucket and people with other bullets, and git
// itself indents them.
Strings subjects_listed_in(std::string_view body) {
  Strings subjects;
  for (const auto line : split(body, '\n')) {
    if (starts_with_any(line, {"* ", "- ", "    "})) {
      subjects.emplace_back(trim(line.substr(2)));
    }
  }
  return subjects;
}

Commits parse_details(const Answer& answer) {
  Commits commits;
  const auto fields = split(answer.output, '\0');
  for (std::size_t at = 0; at + k_fields_per_commit <= fields.size(); at += k_fields_per_commit) {
    CommitDetails commit{.hash = std::string{fields[at + 1]},
                         .time = time_from(fields[at + 2]),
                         .authored = time_from(fields[at + 3]),
                         .author = std::string{fields[at + 4]},
                         .subject = std::string{fields[at + 5]},
                         .listed_subjects = subjects_listed_in(fields[at + 7])};
    for (const auto parent : split(fields[at + 6], ' ')) {
      add_unique(commit.parents, parent);
    }
    commits.push_back(std::move(commit));
  }
  return commits;
}

// `about` is ":OLD_MODE NEW_MODE OLD_HASH NEW_HASH STATUS".
Change parse_change(std::string_view about, std::string path) {
  const auto words = split(about, ' ');
  Change change{.path = std::move(path),
                .earlier_content = unless_zeros(words.at(2)),
                .content = unless_zeros(words.at(3))};
  if (about.ends_with('A')) {
    change.kind = ChangeKind::added;
  } else if (about.ends_with('D')) {
    change.kind = ChangeKind::deleted;
  }
  return change;
}

// Each line of the file has a heading, "HASH OLD_NUMBER NUMBER". A commit's "filename" follows the first that
// needs it.
LineOrigin origin_in(std::string_view blamed, std::int64_t wanted) {
  std::map<std::string_view, std::string_view> paths; // by commit
  std::vector<std::string_view> heading;
  for (const auto line : split(blamed, '\n')) {
    if (is_hash(before(line, " "))) {
      heading = split(line, ' ');
    } else if (heading.size() < 3) {
      continue;
    } else if (line.starts_with("filename ")) {
      paths[heading[0]] = after(line, " ");
    } else if (line.starts_with('\t') && whole_integer(heading[2]) == wanted) {
      return {unless_zeros(heading[0]), std::string{paths[heading[0]]},
              whole_integer(heading[1]).value_or(wanted)};
    }
  }
  return {.line = wanted};
}

Error git_error(const std::string& subject, const std::string& failure) {
  return {subject, "git fails: " + failure, "mend that, and try again"};
}

} // namespace

std::string why_git_fails(const std::string& folder) {
  const auto answer = run_git(folder, {"rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"});
  if (!answer.succeeded && answer.failure.empty()) {
    return "git failed and gave no reason";
  }
  return answer.failure;
}

std::optional<std::string> Repository::full_hash(const std::string& revision) const {
  const auto lines = lines_of(
      run_git(m_root, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"}));
  if (lines.size() != 1 || !is_hex(lines[0])) {
    return std::nullopt;
  }
  return lines[0];
}

Strings Repository::resolve(const std::string& revision) const {
  if (contains(revision, "..")) {
    if (const auto range = run_git(m_root, {"rev-list", "--end-of-options", revision, "--"});
        range.succeeded) {
      return lines_of(range);
    }
  } else if (const auto hash = full_hash(revision)) {
    return {*hash};
  }
  const auto subject = format("cannot find the commit \"{}\"", revision);
  if (const auto failure = why_git_fails(m_root); !failure.empty()) {
    throw git_error(subject, failure);
  }
  throw Error{subject, format("git does not know it in {}", abbreviate_home(m_root)),
              "check it with `git log`, or name its repository with --repo"};
}

std::optional<Commits> Repository::details(const Strings& hashes) const {
  if (hashes.empty()) {
    return Commits{};
  }
  // Not `git log`, which would show HEAD if none of the hashes names a commit.
  const auto answer =
      run_git(m_root, {"rev-list", "--no-walk=unsorted", "--ignore-missing", k_details_format, "--stdin"},
              as_input(hashes));
  return answer.succeeded ? std::optional{parse_details(answer)} : std::nullopt;
}

std::optional<Strings> Repository::tips() const {
  // With all references left out, --all stands for the HEADs of the work trees.
  return lines_unless_failed(
      run_git(m_root, {"rev-list", "--ignore-missing", "--no-walk=unsorted", "--branches", "--remotes",
                       "--tags", "--exclude=refs/*", "--all", "--"}));
}

std::optional<Strings> Repository::ancestors(const Strings& tips, Time since) const {
  const auto seconds = std::min<std::int64_t>(to_millis(since) / 1000, INT32_MAX); // as older gits read it
  const auto answer = run_git(
      m_root, {"rev-list", format("--max-age={}", seconds), "--ignore-missing", "--stdin"}, as_input(tips));
  if (!answer.succeeded && !tips.empty()) {
    return std::nullopt;
  }
  return lines_of(answer);
}

Commits Repository::details_between(const Strings& old_tips, const Strings& tips, std::size_t limit) const {
  return parse_details(run_git(m_root,
                               {"rev-list", format("--max-count={}", limit), k_details_format, "--stdin"},
                               as_range(tips, old_tips)));
}

Reflog Repository::reflog() const {
  const auto tree = WorkTree::at(m_root);
  if (!tree) {
    return {};
  }
  return tree->uses_reftable() ? Reflog{reflog_text()} : tree->reflog(0, tree->reflog_size());
}

// As the file logs/HEAD would hold it.
std::string Repository::reflog_text() const {
  const auto entries = lines_of(run_git(m_root, {"log", "--walk-reflogs", "--date=unix",
                                                 "--format=%H%x00%gn%x00%gd%x00%gs%x00", "HEAD", "--"}));
  std::string text;
  std::string previous;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const auto fields = split(*entry, '\0');
    if (fields.size() < 4) {
      continue;
    }
    previous.resize(fields[0].size(), '0'); // before the first entry there is no commit
    text += format("{} {} {} <> {} +0000\t{}\n", previous, fields[0], fields[1], between(fields[2], "{", "}"),
                   fields[3]);
    previous = fields[0];
  }
  return text;
}

std::optional<Strings> Repository::not_ancestors(const Strings& hashes, const Strings& tips) const {
  if (hashes.empty()) {
    return Strings{};
  }
  auto found = lines_unless_failed(
      run_git(m_root, {"rev-list", "--ignore-missing", "--stdin"}, as_range(hashes, tips)));
  if (found) {
    std::ranges::sort(*found);
  }
  return found;
}

std::string Repository::changed_lines(const std::string& from, const std::string& to) const {
  auto lines = lines_of(run_git(m_root, {"diff-tree", "-p", "-U0", "--no-renames", "--no-ext-diff",
                                         "--no-textconv", "--end-of-options", from, to}));
  std::erase_if(lines, [](const std::string& line) { return !starts_with_any(line, {"+", "-"}); });
  return join(lines, "\n");
}

bool Repository::same_content(const std::string& one, const std::string& other) const {
  if (!is_hex(one) || !is_hex(other)) {
    return false;
  }
  const auto trees = lines_of(run_git(m_root, {"rev-parse", one + "^{tree}", other + "^{tree}"}));
  return trees.size() == 2 && trees[0] == trees[1];
}

std::optional<std::map<std::string, Changes>> Repository::changes(const Strings& hashes) const {
  std::map<std::string, Changes> by_hash;
  if (hashes.empty()) {
    return by_hash;
  }
  const auto answer = run_git(m_root,
                              {"diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--raw",
                               "--no-renames", "--no-ext-diff", "--no-textconv"},
                              as_input(hashes));
  if (!answer.succeeded) {
    return std::nullopt;
  }
  // Each hash is followed by pairs of ":modes, hashes and status" and a path.
  std::string hash;
  std::string about;
  for (auto& field : lines_of(answer, '\0')) {
    if (!about.empty()) {
      by_hash[hash].push_back(parse_change(about, std::move(field)));
      about.clear();
    } else if (field.starts_with(':')) {
      about = field;
    } else {
      hash = field;
      by_hash[hash].clear(); // it may have been asked for twice
    }
  }
  return by_hash;
}

bool Repository::is_cut_at(const std::string& hash) const {
  const auto tree = WorkTree::at(m_root);
  if (!tree || std::ranges::count(tree->shallow_commits(), hash) == 0) {
    return false;
  }
  // git also lists the very first commit, if the clone's depth just reaches it.
  return contains(before(run_git(m_root, {"cat-file", "commit", hash}).output, "\n\n"), "\nparent ");
}

std::optional<Strings> Repository::ignored_folders(Duration timeout) const {
  // Unlike `git status`, this reads no file through the repository's filters.
  const auto answer = run_git(m_root,
                              {"--work-tree=" + m_root, "ls-files", "-z", "--others", "--ignored",
                               "--exclude-standard", "--directory"},
                              {}, {}, timeout);
  if (!answer.succeeded) {
    return std::nullopt;
  }
  auto paths = lines_of(answer, '\0');
  std::ranges::sort(paths);
  Strings folders;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    // git also lists a folder that holds only ignored files, such as a .env, and then those files.
    const bool was_entered = std::next(path) != paths.end() && std::next(path)->starts_with(*path);
    if (path->ends_with('/') && (!was_entered || std::ranges::binary_search(paths, *path + ".gitignore"))) {
      folders.push_back(path->substr(0, path->size() - 1));
    }
  }
  std::ranges::sort(folders);
  return folders;
}

std::optional<Time> Repository::first_tracked(const std::string& path, Duration timeout) const {
  const auto answer = run_git(m_root, {"log", "--all", "--format=%at", "--", path}, {}, {}, timeout);
  if (!answer.succeeded) {
    return std::nullopt;
  }
  auto first = k_latest;
  for (const auto& line : lines_of(answer)) {
    first = std::min(first, time_from(line));
  }
  return first;
}

std::optional<Repository::FirstTimes> Repository::all_first_tracked(Duration timeout) const {
  // No path starts with a slash, so that marks a commit's time. A line break follows it.
  const auto answer = run_git(
      m_root,
      {"log", "--all", "--root", "-z", "--format=/%at", "--name-only", "--no-renames", "--diff-filter=A"}, {},
      {}, timeout);
  if (!answer.succeeded) {
    return std::nullopt;
  }
  FirstTimes first_times;
  auto time = k_latest;
  for (auto field : split(answer.output, '\0')) {
    if (field.starts_with('/')) {
      time = time_from(field.substr(1));
      continue;
    }
    field.remove_prefix(field.starts_with('\n') ? 1 : 0);
    for (auto path = field; !path.empty(); path = parent_of(path)) {
      auto& first = first_times.try_emplace(std::string{path}, time).first->second;
      first = std::min(first, time);
    }
  }
  return first_times;
}

std::optional<std::string> Repository::file_at(const std::string& commit, const std::string& path,
                                               Duration timeout) const {
  auto answer = run_git(m_root, {"cat-file", "blob", format("{}:{}", commit, path)}, {}, {}, timeout);
  return answer.succeeded ? std::optional{std::move(answer.output)} : std::nullopt;
}

LineOrigin Repository::blame(const std::string& path, std::int64_t line, Follow follow) const {
  // Blame would pass the file through the repository's filters, which are programs, so they are blanked.
  const auto filters =
      lines_of(run_git(m_root, {"config", "-z", "--name-only", "--get-regexp", "^filter\\."}), '\0');
  Strings arguments{"-c", "core.quotePath=false", "blame", "--porcelain", "--no-textconv", "-w"};
  // git takes a piece for a moved one only if it is long enough, so it has to see the lines around.
  constexpr std::int64_t k_around = 10;
  const auto reach = follow == Follow::moves ? k_around : 0;
  arguments.push_back(format("-L{},{}", std::max<std::int64_t>(1, line - reach), line + reach));
  if (follow == Follow::moves) {
    arguments.insert(arguments.end(), {"-M", "-C"});
    const auto ignored = read_file(m_root + "/.git-blame-ignore-revs").value_or("");
    Strings hashes;
    for (const auto entry : split(ignored, '\n')) {
      if (const auto hash = trim(before(entry, "#")); is_hash(hash)) {
        hashes.emplace_back(hash);
      }
    }
    for (const auto& commit : details(hashes).value_or(Commits{})) { // git refuses one that it lacks
      arguments.push_back("--ignore-rev=" + commit.hash);
    }
  }
  if (!path_exists(resolve_path(m_root, path))) {
    arguments.emplace_back("HEAD"); // a deleted file is read as it was last committed
  }
  arguments.insert(arguments.end(), {"--", path});
  const auto answer = run_git(m_root, arguments, {}, filters);
  if (answer.succeeded) {
    return origin_in(answer.output, line);
  }
  if (!why_git_fails(m_root).empty() || file_at("HEAD", path)) {
    throw git_error(format("cannot find line {} of {}", line, path), answer.failure);
  }
  return {.path = path, .line = line}; // git does not track the file
}

} // namespace cmdwake::git
