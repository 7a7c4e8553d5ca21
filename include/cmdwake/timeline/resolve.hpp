#pragma once

#include "cmdwake/store/store.hpp"

// Turns what a person typed into what the record holds. Failures are Errors, worded for that person.
namespace cmdwake::timeline {

// The id of the session that starts so, or the prefix itself if none does. Throws if several do.
std::string resolve_session(const std::string& prefix, store::Store& store);

// The root of the work tree around `folder`, or `folder` itself if calls were recorded in a work tree there,
// even one that is gone. Empty if neither is so.
std::string resolve_repo(const std::string& folder, store::Store& store);

struct Revision {
  std::string repo;
  Strings hashes; // one, unless a range was asked for
};

// Asks git, and failing that looks among the commits that hooks saw, in any repository.
Revision resolve_revision(const std::string& text, const std::string& repo, store::Store& store);

// Whether git knows a commit by this name.
bool is_commit(const std::string& text, const std::string& repo);
// Whether it is a session's id, or as much of one as listings show.
bool is_session(const std::string& text, store::Store& store);

// Why no call has this id.
std::string why_no_call(Seq id, store::Store& store);

} // namespace cmdwake::timeline
