#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::rules {

enum class Access { name, inspect, read, write, remove };

struct PathUse {
  std::string path; // absolute if the folder is known
  Access access = Access::name;
  bool recursive = false;
  std::string program;
  std::size_t invocation = 0; // its index in the command line
  shell::Site site = shell::Site::here;
  bool appends = false;

  bool changes() const { return access == Access::write || access == Access::remove; }
  bool is_local() const { return site == shell::Site::here; }
};

// What a call gives a host, from least to most.
enum class Sends { nothing, commits, text, files };

// A host other than this machine that a program is pointed at.
struct Contact {
  std::string host;    // for a git remote of which only the name is known, "git remote NAME"
  std::string address; // as it was given
  std::string program;
  std::size_t invocation = 0;
  Sends sends = Sends::nothing;
  std::string data;  // the words that it sends, apart from those that only log in
  std::string login; // those
};

// The paths and hosts that a call names. What its processes then did is not known.
struct Reach {
  std::vector<PathUse> paths;
  std::vector<PathUse> unresolved_removals; // the path is as it was written, with a variable in it
  Strings addresses;                        // URLs and hosts, of this machine too
  std::vector<Contact> contacts;
};

Reach reach_of(const shell::CommandLine& line, std::string_view home);
// For a tool other than the shell.
Reach reach_of(const Call& call, std::string_view home);

bool is_downloader(std::string_view program);
// In lower case, without user or port.
std::string host_of(std::string_view address);
// Whether two of git's addresses name one repository, by whichever protocol.
bool is_same_repository(std::string_view one, std::string_view other);

} // namespace cmdwake::rules
