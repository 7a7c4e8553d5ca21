#pragma once

#include "cmdwake/git/repository.hpp"
#include "cmdwake/model/call.hpp"

#include <map>

namespace cmdwake::analysis {

// Asks git which paths it has tracked. Each question walks the whole history. That suits the few calls that
// are new, but for a year of them one list of all paths is far quicker, so after some questions it gets that.
class TrackedPaths {
public:
  explicit TrackedPaths(const Deadline& for_git = Deadline{24h}) : m_for_git(for_git) {}

  // Whether a commit from before the call has this path of its repository; nothing if that is not known.
  std::optional<bool> was_tracked(const std::string& path, const Call& call);

private:
  struct Answers {
    std::map<std::string, std::optional<Time>> asked;
    std::optional<git::Repository::FirstTimes> all;
  };

  // k_latest if no commit has the path; nothing if git cannot tell in time.
  std::optional<Time> first_tracked(const std::string& path, const Call& call);

  Deadline m_for_git;
  std::map<std::string, Answers> m_answers; // by repository
  std::map<Seq, int> m_questions;           // by call
};

} // namespace cmdwake::analysis
