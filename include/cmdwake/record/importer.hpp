#pragma once

#include "cmdwake/record/log_files.hpp"
#include "cmdwake/record/placer.hpp"
#include "cmdwake/record/recorder.hpp"
#include "cmdwake/util/progress.hpp"

#include <set>

namespace cmdwake::record {

struct ImportSummary {
  std::uint64_t files = 0;
  std::uint64_t failed_files = 0;  // of which nothing could be read
  std::uint64_t skipped_files = 0; // found in a folder, and no log
  std::uint64_t new_events = 0;
  std::uint64_t new_calls = 0;
  std::uint64_t known_events = 0;
  std::uint64_t pruned_events = 0;
  std::uint64_t unreadable_records = 0;
  // Of the folders in which sessions started, those that are not on this machine and were tied to no
  // repository, and by repository those that were tied to one.
  std::set<std::string> absent_folders;
  std::map<std::string, std::set<std::string>> tied_folders;
  std::set<std::string> mapped_outside_git; // where --map led, and no repository was
};

struct ImportOptions {
  std::string store;
  std::string repo;
  std::vector<FolderMap> maps;
  Progress progress = no_progress;
  std::function<void(const Error&)> on_problem;
};

// Records saved logs in short transactions, so that hooks keep working and an interrupted import can be
// run again. A bad file is reported and the others go on; only a failing store throws.
ImportSummary import_files(const std::vector<LogFile>& files, const ImportOptions& options,
                           const Config& config);

} // namespace cmdwake::record
