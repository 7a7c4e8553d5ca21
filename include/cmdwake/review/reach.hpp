#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::review {

enum class Access { name, inspect, read, write, remove };

struct PathUse {
  std::string path; // absolute if the folder is known
  Access access = Access::name;
  bool recursive = false;
  std::string program;

  bool changes() const { return access == Access::write || access == Access::remove; }
};

// The paths and hosts that a call names. What its processes then did is not known.
struct Reach {
  std::vector<PathUse> paths;
  Strings addresses;    // URLs and hosts
  Strings remote_hosts; // those that a network program is pointed at, this machine aside
  bool uploads = false; // it gives such a program data to send
};

Reach reach_of(const shell::CommandLine& line, std::string_view home);
// For a tool other than the shell.
Reach reach_of(const Call& call, std::string_view home);

bool is_downloader(std::string_view program);

} // namespace cmdwake::review
