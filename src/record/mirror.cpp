#include "cmdwake/record/mirror.hpp"

#include "cmdwake/model/event_json.hpp"
#include "cmdwake/store/files.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "cmdwake/util/system_log.hpp"
#include "cmdwake/util/unicode.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace cmdwake::record {
namespace {

// Asking the system for the name can take a trip to a directory server, which a hook has no time for.
std::string user_name() {
  const auto name = environment("USER");
  if (name.empty()) {
    return std::to_string(getuid());
  }
  return format("{} ({})", name, getuid());
}

File connect_to(std::string_view path, int type) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  File socket{::socket(AF_UNIX, type, 0)};
  if (!socket || fcntl(socket.descriptor(), F_SETFL, O_NONBLOCK) != 0) {
    return {};
  }
#ifdef __APPLE__
  // There a datagram can be no larger than the send buffer, which is 2,048 bytes unless raised.
  constexpr int k_buffer_size = 65536;
  setsockopt(socket.descriptor(), SOL_SOCKET, SO_SNDBUF, &k_buffer_size, sizeof k_buffer_size);
#endif
  if (connect(socket.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return {};
  }
  return socket;
}

// Most daemons take datagrams, and some a stream.
File connect_to_daemon(std::string_view path) {
  auto socket = connect_to(path, SOCK_DGRAM);
  if (!socket && errno == EPROTOTYPE) {
    return connect_to(path, SOCK_STREAM);
  }
  return socket;
}

// Linux reports a daemon's full queue in the first way, and macOS in the second.
bool is_full_queue(int error) {
  return error == EAGAIN || error == ENOBUFS;
}

std::string cause_of_failure(std::string_view destination, int error) {
  if (is_unusable_mirror(destination)) {
    return format("{}; {}", k_no_system_log, k_instead_of_system_log);
  }
  if (is_full_queue(error)) {
    return "it is not keeping up";
  }
  return std::strerror(error);
}

std::string& longest_text_of(Event& event) {
  auto* longest = &event.command;
  for_each_body_text(event, [&](std::string& text) {
    if (text.size() > longest->size()) {
      longest = &text;
    }
  });
  return *longest;
}

// Cuts a long list of changed files or scripts, or else the longest text, or else the targets. False if
// nothing is left to cut.
bool shorten(Event& event, std::size_t line_size) {
  constexpr std::size_t k_short_list = 8;
  for (auto* list : {&event.changes.added, &event.changes.changed, &event.changes.deleted, &event.scripts,
                     &event.lookalikes}) {
    if (list->size() > k_short_list) {
      list->resize(list->size() / 2);
      return true;
    }
  }
  auto& longest = longest_text_of(event);
  if (longest.size() >= 4 * k_cut_for_syslog.size()) {
    const auto share =
        std::min(longest.size() * k_max_syslog_message / line_size, longest.size() - k_cut_for_syslog.size());
    longest = std::string{head_of(longest, share * 9 / 10)}.append(k_cut_for_syslog);
    return true;
  }
  const bool has_targets = !event.targets.empty();
  event.targets.resize(event.targets.size() / 2);
  return has_targets;
}

} // namespace

Mirror::Mirror(std::string destination, const std::string& store, Duration patience)
    : m_destination(std::move(destination)), m_store(store), m_user(user_name()),
      m_outage_file(store::mirror_outage_file(store)), m_patience(patience) {}

std::string Mirror::signed_line(JsonWriter line) const {
  return line.add("host", host_name()).add("user", m_user).add("store", m_store).finish();
}

// Shortens the event rather than its line, so that what arrives is still JSON.
std::string Mirror::fitted_for_syslog(Event event) const {
  auto line = signed_line(portable_record(event));
  while (line.size() > k_max_syslog_message && shorten(event, line.size())) {
    event.opaque = true;
    line = signed_line(portable_record(event));
  }
  return line;
}

void Mirror::send(const Event& event) {
  if (m_destination.empty() || event.copied) {
    return;
  }
  auto copy = event;
  copy.output.clear();
  copy.optional = false;
  if (m_destination.starts_with('/')) {
    send_line(signed_line(portable_record(copy)));
  } else {
    send_line(fitted_for_syslog(std::move(copy)));
  }
}

void Mirror::send(const store::ChainHead& head) {
  if (!m_destination.empty()) {
    JsonWriter line;
    line.add("cmdwake", k_portable_version).add("kind", "head").add("time", now());
    line.add("seq", head.seq).add("hash", to_hex(head.hash));
    send_line(signed_line(std::move(line)));
  }
}

void Mirror::send_line(const std::string& line) {
  const bool sent = m_destination.starts_with('/') ? write_file(line) : write_syslog(line);
  const int error = errno;
  if (!sent) {
    m_file = {};
  }
  if (std::exchange(m_working, sent) == sent) {
    return;
  }
  if (sent) {
    unlink(m_outage_file.c_str());
    return;
  }
  try {
    make_private_folders(std::string{parent_of(m_outage_file)});
  } catch (const Error&) {
    return; // the store will fail too, and say why
  }
  if (File::create(m_outage_file, O_WRONLY)) {
    m_gap = {.key = to_hex(random_bytes(16)),
             .time = now(),
             .kind = EventKind::gap,
             .text = format("the mirror {} failed ({}); until it is back, events are in the store alone",
                            m_destination, cause_of_failure(m_destination, error))};
  }
}

// Opened each time, since it may be rotated or removed during a long run.
bool Mirror::write_file(const std::string& line) const {
  const auto open = [&] {
    return File::open_or_create(m_destination, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
  };
  auto file = open();
  if (!file && errno == ENOENT) {
    try {
      make_private_folders(std::string{parent_of(m_destination)});
    } catch (const Error&) {
      return false;
    }
    file = open();
  }
  return file && write(file.descriptor(), (line + "\n").data(), line.size() + 1) == std::ssize(line) + 1;
}

bool Mirror::write_syslog(const std::string& line) {
  if (is_unusable_mirror(m_destination)) {
    return false;
  }
  const auto path = m_destination == "syslog" ? k_system_log_socket : after(m_destination, ":");
  const auto message = format("<{}>cmdwake[{}]: {}\n", LOG_USER | LOG_INFO, getpid(), line);
  // The second try is for a daemon that was restarted, or was busy for a moment.
  for (int tries = 0; tries < 2; ++tries) {
    if (!m_file) {
      m_file = connect_to_daemon(path);
    }
    if (!m_file) {
      return false;
    }
    if (::send(m_file.descriptor(), message.data(), message.size(), 0) == std::ssize(message)) {
      return true;
    }
    const int cause = errno;
    if (!is_full_queue(cause)) {
      m_file = {};
    } else if (tries == 0 && !path_exists(m_outage_file) && m_working != false) { // wait once for each outage
      pollfd request{m_file.descriptor(), POLLOUT, 0};
      poll(&request, 1, static_cast<int>(m_patience.count()));
    }
    errno = cause;
  }
  return false;
}

std::optional<Event> Mirror::take_gap() {
  return std::exchange(m_gap, {});
}

} // namespace cmdwake::record
