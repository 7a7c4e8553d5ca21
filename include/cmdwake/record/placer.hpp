#pragma once

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/store/writer.hpp"

#include <map>

namespace cmdwake::record {

// That what logs call `from` is `to` on this machine.
struct FolderMap {
  std::string from;
  std::string to;

  // From OLD=NEW. Throws unless NEW is a folder.
  static FolderMap parse(const std::string& text);
};

// Says on which machine and in which repository events happened.
class Placer {
public:
  // `repo` is the user's --repo, or empty. Throws if it is not a folder.
  Placer(const std::string& repo, bool live, std::vector<FolderMap> maps = {});

  // `local` says that a saved event is known to have happened on this machine.
  void place(Event& event, bool local);

  // Where --map says that the event's folder is now. Nothing if no map is about it.
  std::optional<std::string> mapped_folder(const Event& event) const;

  // Looks at HEAD anew for the next events. Those that arrive together share one look.
  void look_again() { m_looks.clear(); }

private:
  struct Look {
    git::WorkTree::Head head;
    std::uint64_t reflog_size = 0;
  };

  const std::optional<git::WorkTree>& tree_at(const std::string& folder);
  void tie(Event& event, const std::string& folder);
  void observe(Event& event, const git::WorkTree& tree);

  std::string m_repo;
  std::vector<FolderMap> m_maps; // the longest first
  bool m_live;
  std::string m_host;
  std::map<std::string, std::optional<git::WorkTree>> m_trees;
  std::map<std::string, Look> m_looks;
};

} // namespace cmdwake::record
