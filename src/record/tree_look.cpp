#include "cmdwake/record/tree_look.hpp"

#include "cmdwake/git/repository.hpp"
#include "cmdwake/util/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <thread>

namespace cmdwake::record {

namespace {

// After this long, a change to git's own lists of ignored files is noticed, and a hopeless tree is tried
// again.
constexpr Duration k_notes_last = 10min;

// What one folder holds. Paths are from the root.
struct Listing {
  std::string path;
  std::vector<Look::Entry> files;
  Strings folders;
  std::int64_t gitignore = 0; // its stamp
  bool is_ours = false;       // it could be read, and is no other repository
};

struct CloseFolder {
  void operator()(DIR* folder) const { closedir(folder); }
};

// Stops short at the deadline.
void fill(Listing& listing, const File& root, const Deadline& deadline) {
  const bool is_root = listing.path.empty();
  const auto prefix = is_root ? "" : listing.path + '/';
  const std::unique_ptr<DIR, CloseFolder> folder{
      fdopendir(openat(root.descriptor(), is_root ? "." : listing.path.c_str(),
                       O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC))};
  listing.is_ours = folder != nullptr;
  for (std::size_t count = 0; listing.is_ours && (count % 256 != 0 || !deadline.passed()); ++count) {
    const auto* entry =
        readdir(folder.get()); // NOLINT(concurrency-mt-unsafe): no other thread has this folder
    if (entry == nullptr) {
      return;
    }
    const std::string_view name = entry->d_name;
    if (name == "." || name == ".." || name == ".git") {
      listing.is_ours = name != ".git" || is_root;
      continue;
    }
    struct stat status {};
    if (entry->d_type != DT_DIR &&
        fstatat(dirfd(folder.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      continue;
    }
    // A sandbox leaves empty read-only files as mount points while a command runs in it.
    if (S_ISREG(status.st_mode) && status.st_size == 0 && (status.st_mode & 0222U) == 0) {
      continue;
    }
    std::string path;
    path.reserve(prefix.size() + name.size());
    path.append(prefix).append(name);
    if (entry->d_type == DT_DIR || S_ISDIR(status.st_mode)) {
      listing.folders.push_back(std::move(path));
      continue;
    }
    listing.files.push_back({std::move(path), stamp_from(status)});
    if (name == ".gitignore") {
      listing.gitignore = listing.files.back().stamp;
    }
  }
}

// Nearly all of a look's time goes to the system calls here, and the command waits for it.
void fill_all(std::vector<Listing>& listings, const File& root, const Deadline& deadline) {
  constexpr std::size_t k_folders_worth_a_thread = 16;
  constexpr unsigned k_max_threads = 4;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (auto at = next++; at < listings.size() && !deadline.passed(); at = next++) {
      fill(listings[at], root, deadline);
    }
  };
  auto threads = listings.size() / k_folders_worth_a_thread;
  if (threads > 1) {
    threads = std::min<std::size_t>({threads, std::thread::hardware_concurrency(), k_max_threads});
  }
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(work));
  }
  work();
}

// Goes down one level of folders at a time.
class TreeWalk {
public:
  TreeWalk(const std::string& root, TreeNotes& notes, const Deadline& deadline)
      : m_root(root), m_notes(notes), m_deadline(deadline) {}

  std::optional<Look> run() {
    const auto root = File::open(m_root, O_RDONLY | O_DIRECTORY);
    for (std::vector<Listing> level(1); !level.empty();) {
      fill_all(level, root, m_deadline);
      if (!root || m_deadline.passed() || !ask_git_unless_known(level)) {
        return std::nullopt;
      }
      level = take(std::move(level));
    }
    if (m_has_asked_git) {
      std::ranges::sort(m_marks);
      m_notes.known_marks = std::move(m_marks);
    }
    return std::move(m_look);
  }

private:
  bool is_ignored(const std::string& path) const { return std::ranges::binary_search(m_notes.ignored, path); }

  // Makes sure that what git has said covers these folders. False if git fails.
  bool ask_git_unless_known(const std::vector<Listing>& level) {
    bool all_are_known = true;
    for (const auto& listing : level) {
      m_marks.push_back(digest_of(listing.path, listing.gitignore));
      all_are_known = all_are_known && std::ranges::binary_search(m_notes.known_marks, m_marks.back());
    }
    if (all_are_known || std::exchange(m_has_asked_git, true)) {
      return true;
    }
    auto ignored = git::Repository{m_root}.ignored_folders(m_deadline.left());
    if (ignored) {
      m_notes = {.made = now(), .ignored = std::move(*ignored)};
    }
    return ignored.has_value();
  }

  // Adds the level's files to the look, and returns the next level.
  std::vector<Listing> take(std::vector<Listing> level) {
    std::vector<Listing> next;
    for (auto& listing : level) {
      if (!listing.is_ours || is_ignored(listing.path)) { // as git may just have said
        m_look.skipped.push_back(std::move(listing.path));
        continue;
      }
      append(m_look.files, std::move(listing.files));
      for (auto& folder : listing.folders) {
        if (is_ignored(folder)) {
          m_look.skipped.push_back(std::move(folder));
        } else {
          next.push_back({std::move(folder)});
        }
      }
    }
    return next;
  }

  const std::string& m_root;
  TreeNotes& m_notes;
  const Deadline& m_deadline;
  Look m_look;
  std::vector<std::int64_t> m_marks;
  bool m_has_asked_git = false;
};

} // namespace

std::optional<Look> look_at_tree(const std::string& root, TreeNotes& notes, const Deadline& deadline) {
  if (std::chrono::abs(now() - notes.made) > k_notes_last) {
    notes = {};
  }
  if (notes.is_hopeless) {
    return std::nullopt;
  }
  auto look = TreeWalk{root, notes, deadline}.run();
  if (!look) {
    notes = {.made = now(), .is_hopeless = true};
  }
  return look;
}

} // namespace cmdwake::record
