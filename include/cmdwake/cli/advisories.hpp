#pragma once

#include "cmdwake/packages/watch_list.hpp"

namespace cmdwake::cli {

// Reads the lists that `--match` names: files, folders of them, or "-" for stdin. Says on stderr what it did
// not understand. Throws an Error if one cannot be read.
packages::WatchList read_advisories(const Strings& paths);

// Throws if one had no entry. That is asked only when nothing matched, since prose can name a package too.
void require_entries(const packages::WatchList& list);

} // namespace cmdwake::cli
