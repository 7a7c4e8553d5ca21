#include "cmdwake/cli/advisories.hpp"

#include "cmdwake/cli/messages.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace cmdwake::cli {
namespace {

// Not read_file(), since a list may come through a pipe, as from `<(curl ...)`.
std::string advisory_bytes(const std::string& path, const std::string& subject) {
  const auto file = path == "-" ? File{dup(STDIN_FILENO)} : File::open(path, O_RDONLY);
  if (!file) {
    throw os_error("cannot read " + subject);
  }
  std::string bytes;
  std::vector<char> buffer(std::size_t{64} << 10U);
  for (;;) {
    const auto piece = read_some(file.descriptor(), buffer, subject);
    if (piece.empty()) {
      return bytes;
    }
    bytes += piece;
    if (bytes.size() > packages::k_max_advisory_bytes) {
      throw Error{"cannot read " + subject,
                  format("it is larger than {} MB", packages::k_max_advisory_bytes >> 20U),
                  "split it, and give a folder of the parts"};
    }
  }
}

// A folder of advisories, such as a clone of a vendor's repository, also holds files that are no lists.
bool may_be_advisory(const std::string& path) {
  const auto name = lower(base_name(path));
  const bool is_about_the_folder = starts_with_any(name, {"readme", "license", "licence", "notice"});
  const auto dot = name.rfind('.');
  return !is_about_the_folder && !is_special_file(path) &&
         (dot == npos || listed(name.substr(dot + 1), "csv tsv txt json jsonl ndjson list lst md yaml yml"));
}

// A list in a form that cannot be read here.
bool may_be_document(const std::string& path) {
  const auto name = lower(base_name(path));
  return listed(name.substr(name.rfind('.') + 1), "xlsx xls ods pdf docx html htm xml zip gz");
}

// What was read for one value of --match.
class AdvisoryReader {
public:
  explicit AdvisoryReader(packages::WatchList& list) : m_list(list) {}

  void read(const std::string& path) {
    const auto subject = path == "-" ? "standard input" : path;
    if (path != "-" && is_folder(path)) {
      read_folder(path);
    } else {
      read_one(path, subject);
    }
    report_problems();
    if (m_packages == 0) {
      m_list.add_list_without_entries(subject);
    }
  }

private:
  void read_one(const std::string& path, const std::string& subject) {
    auto advisory = packages::read_advisory(subject, advisory_bytes(path, subject));
    for (const auto& problem : advisory.problems) {
      m_problems.push_back(format("{}, {}", subject, problem));
    }
    m_withdrawn += advisory.withdrawn;
    m_packages += advisory.packages.size() + advisory.unread_entries;
    m_list.add(std::move(advisory), subject);
  }

  void read_folder(const std::string& folder) {
    const auto is_hidden = [&](std::string_view path) {
      return path != folder && base_name(path).starts_with('.');
    };
    const auto contents = walk_folder(folder, is_hidden);
    if (!contents.unreadable_folders.empty()) {
      throw Error{"cannot read " + contents.unreadable_folders.front(), "the folder cannot be opened",
                  "check its permissions"};
    }
    for (const auto& path : contents.files) {
      if (may_be_advisory(path)) {
        read_one(path, path);
      } else {
        m_problems.push_back(format("{} is passed over: its name is not that of a list", path));
        if (may_be_document(path)) {
          m_list.add_unread_file();
        }
      }
    }
  }

  void report_problems() const {
    constexpr std::size_t k_max_shown = 20;
    for (std::size_t i = 0; i < std::min(m_problems.size(), k_max_shown); ++i) {
      note(m_problems[i]);
    }
    if (m_problems.size() > k_max_shown) {
      note(format("{} more were not understood.", m_problems.size() - k_max_shown));
    }
    if (m_withdrawn > 0) {
      note(format("Left out {}.", counted(m_withdrawn, "withdrawn record")));
    }
  }

  packages::WatchList& m_list;
  Strings m_problems;
  std::size_t m_packages = 0;
  std::size_t m_withdrawn = 0;
};

} // namespace

packages::WatchList read_advisories(const Strings& paths) {
  packages::WatchList list;
  for (const auto& path : paths) {
    AdvisoryReader{list}.read(path);
  }
  return list;
}

void require_entries(const packages::WatchList& list) {
  if (!list.lists_without_entries().empty()) {
    throw Error{"cannot use " + list.lists_without_entries().front(), "it names no package",
                "give CSV with a column of names, a name@version to a line, or OSV records"};
  }
}

} // namespace cmdwake::cli
