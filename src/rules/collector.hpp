#pragma once

#include "cmdwake/rules/reach.hpp"

namespace cmdwake::rules {

// Gathers a Reach, one invocation at a time.
class Collector {
public:
  Collector(const shell::CommandLine& whole_line, std::string_view home) : line(whole_line), m_home(home) {}

  const shell::Invocation& invocation() const { return line.invocations[index]; }

  void add_path(const shell::Word& word, Access access, bool recursive = false);
  // For a path that is a part of a word.
  void add_value(std::string_view text, Access access, bool recursive = false);
  // An address that is only named.
  void add_address(std::string_view address);
  // Of `contact`, the address and what it sends must be filled in.
  void add_contact(Contact contact);
  // Whether a pipe or a file gives the program its input.
  bool is_fed() const;

  const shell::CommandLine& line;
  std::size_t index = 0;
  Reach reach;

private:
  std::string_view m_home;
};

// In removals.cpp. Each reads the current invocation.
void read_remover(Collector& collector);
void read_find(Collector& collector);
void read_fd(Collector& collector);
void read_robocopy(Collector& collector);

// In contacts.cpp. Each reads the current invocation.
void read_downloader(Collector& collector);
void read_socket_program(Collector& collector);
void read_bucket_client(Collector& collector);
void read_code_host_client(Collector& collector);
void read_mailer(Collector& collector);
void read_git_remote(Collector& collector);
void read_requests_in(std::string_view source, Collector& collector);

bool is_remote(std::string_view host);
// Whether the address or the data hold something encoded.
bool is_opaque(std::string_view address, std::string_view data = {});
// Whether the address itself is long or odd enough to carry something away.
bool carries_data(std::string_view address);

} // namespace cmdwake::rules
