#pragma once

#include "cmdwake/commits/claims.hpp"
#include "cmdwake/git/repository.hpp"
#include "cmdwake/timeline/entry.hpp"

#include <set>
#include <unordered_map>

namespace cmdwake::timeline {

struct ChangedFile {
  git::Change change;
  std::vector<Seq> written_by;
};

struct TestRun {
  Seq call = 0;
  std::string command;
  TestResult result = TestResult::none;
  std::uint64_t later_writes = 0; // the calls that wrote one of the files after it
};

// Which of some calls wrote which files, and whether tests ran after that.
class Authorship {
public:
  // For each call, in order.
  void add(const Entry& entry);

  // For changes that were committed in that repository.
  std::vector<ChangedFile> writers_of(std::vector<git::Change> changes, const std::string& repo) const;
  // Where no commit says which files matter: all that were written in a project. If there are several
  // projects, a path starts with the name of its own.
  std::vector<ChangedFile> written_files() const;
  std::optional<TestRun> last_tests(const std::vector<ChangedFile>& files) const;
  // Those that may have changed more than is known.
  std::uint64_t unwatched_commands() const { return m_unwatched_commands; }

private:
  std::vector<const commits::Write*> writes_to(const git::Change& change, const std::string& repo) const;

  std::unordered_map<std::string, std::vector<commits::Write>> m_writes;    // by the file's name
  std::map<std::string, std::map<std::string, std::vector<Seq>>> m_written; // by project, and the path in it
  std::optional<TestRun> m_last_tests;
  std::set<Seq> m_writers_since_tests;
  std::uint64_t m_unwatched_commands = 0;
};

} // namespace cmdwake::timeline
