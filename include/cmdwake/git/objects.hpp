#pragma once

#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

#include <functional>
#include <unordered_map>

namespace cmdwake::git {

// Reads files as commits hold them. Starting git costs as much as a hundred look-ups, so they can be made
// ahead, many at a time.
class Objects {
public:
  struct Object {
    std::string hash;
    bool is_file = false;
    std::size_t size = 0;
  };

  struct Revision {
    std::string commit;
    Time authored;
  };

  explicit Objects(std::string root);

  // Names are as git takes them, such as "HEAD:go.mod" or "abc1234^{commit}". Symbolic links are followed
  // within the commit.
  void look_up(const Strings& names);
  // Null if there is no such object.
  const Object* find(const std::string& name);

  // Gives each file's hash and content to `take`, with only a few in memory at a time.
  void read(const std::vector<const Object*>& files,
            const std::function<void(const std::string& hash, std::string_view content)>& take);

  // The commits of all branches that changed one of the files, oldest first.
  std::vector<Revision> revisions_of(const Strings& paths);

  // Why git last failed; empty if it never did.
  const std::string& failure() const { return m_failure; }

private:
  std::string ask(const Strings& arguments, std::string input = {});
  void look_up_in_trees(const Strings& names);

  std::string m_root;
  bool m_is_partial = false;
  std::unordered_map<std::string, Object> m_known; // without a hash if there is none
  std::string m_failure;
};

} // namespace cmdwake::git
