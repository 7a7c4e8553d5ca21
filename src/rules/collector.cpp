#include "collector.hpp"

#include <algorithm>

namespace cmdwake::rules {
namespace {

using shell::Word;

constexpr std::size_t k_max_addresses = 1000;

} // namespace

void Collector::add_path(const Word& word, Access access, bool recursive) {
  const auto& from = invocation();
  auto path = shell::path_of(word, from.cwd, m_home);
  if (path.empty() && word.literal) {
    path = word.text;
  }
  if (starts_with_any(path, {"/dev/tcp/", "/dev/udp/"})) {
    add_contact({.address = std::string{after(path.substr(1), "p/")},
                 .sends = listed(from.program, "cat tar base64") ? Sends::files : Sends::text});
  } else if (path.empty() && access == Access::remove) {
    reach.unresolved_removals.push_back({word.text, access, recursive, from.program, index, from.site});
  } else if (!path.empty() && word.text != "-" &&
             !starts_with_any(path, {"/dev/null", "/dev/std", "/dev/fd/", "/dev/tty"})) {
    reach.paths.push_back({std::move(path), access, recursive, from.program, index, from.site});
  }
}

void Collector::add_value(std::string_view text, Access access, bool recursive) {
  if (!text.empty()) {
    add_path({.text = std::string{text}, .literal = !contains(text, '$')}, access, recursive);
  }
}

void Collector::add_address(std::string_view address) {
  const auto host = host_of(address);
  if (!host.empty() && !host.starts_with('$') && reach.addresses.size() < k_max_addresses) {
    add_unique(reach.addresses, contains(address, "://") ? address : host);
  }
}

void Collector::add_contact(Contact contact) {
  add_address(contact.address);
  contact.host = host_of(contact.address);
  // A variable often stands for this machine, so it counts only if something is sent there.
  const bool is_unknown = contains(contact.host, '$');
  if (!is_unknown && carries_data(contact.address)) {
    contact.sends = std::max(contact.sends, Sends::text);
  }
  const bool counts = is_remote(contact.host) && (!is_unknown || contact.sends != Sends::nothing);
  if (counts && reach.contacts.size() < k_max_addresses) {
    contact.program = invocation().program;
    contact.invocation = index;
    reach.contacts.push_back(std::move(contact));
  }
}

bool Collector::is_fed() const {
  return invocation().piped_from.has_value() ||
         std::ranges::count(invocation().redirects, "<", &shell::Redirect::op) != 0;
}

} // namespace cmdwake::rules
