#include "cmdwake/util/process.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

extern char** environ; // NOLINT(readability-redundant-declaration): only glibc declares it

namespace cmdwake {
namespace {

struct Pipe {
  File reader;
  File writer;

  Pipe() {
    if (std::array<int, 2> ends{}; pipe(ends.data()) == 0) {
      reader = File{ends[0]};
      writer = File{ends[1]};
      fcntl(ends[0], F_SETFD, FD_CLOEXEC);
      fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    }
  }
};

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  for (const auto& text : strings) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<pid_t> spawn(const ProcessRequest& request, File input, File output, File errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, request.arguments.front().c_str(), &actions, nullptr,
                   pointers_to(request.arguments).data(), pointers_to(request.environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return std::nullopt;
  }
  return child;
}

// Writes as much as the pipe takes, and returns the rest.
std::string_view send_some(const File& to_child, std::string_view unsent) {
  const auto sent = write(to_child.descriptor(), unsent.data(), unsent.size());
  if (sent >= 0) {
    return unsent.substr(static_cast<std::size_t>(sent));
  }
  if (errno == EAGAIN) {
    return unsent;
  }
  return {}; // the child has stopped reading
}

// Our ends of the child's pipes.
struct Ends {
  File input;
  File output;
  File errors;
};

// Writes and reads in turn, since the child may fill its output before it has read its input.
void converse(const ProcessRequest& request, Ends ends, const Deadline& deadline, ProcessResult& result) {
  constexpr std::size_t k_errors_kept = 4096;
  fcntl(ends.input.descriptor(), F_SETFL, O_NONBLOCK);
  std::string_view unsent = request.input;
  std::vector<char> buffer(std::size_t{64} << 10U);
  while (!deadline.passed()) {
    if (unsent.empty()) {
      ends.input = File{}; // closes it, so that the child sees the end of its input
    }
    std::array<pollfd, 3> ready{{{ends.input.descriptor(), POLLOUT, 0},
                                 {ends.errors.descriptor(), POLLIN, 0},
                                 {ends.output.descriptor(), POLLIN, 0}}};
    poll(ready.data(), ready.size(), 100);
    if (ready[0].revents != 0) {
      unsent = send_some(ends.input, unsent);
    }
    if (ready[1].revents != 0) {
      const auto bytes = read_some(ends.errors.descriptor(), buffer, request.arguments.front());
      result.errors += bytes.substr(0, k_errors_kept - result.errors.size());
      if (bytes.empty()) {
        ends.errors = File{};
      }
    }
    if (ready[2].revents != 0) {
      const auto bytes = read_some(ends.output.descriptor(), buffer, request.arguments.front());
      if (bytes.empty()) {
        return;
      }
      result.output += bytes;
    }
  }
}

} // namespace

ProcessResult run_to_end(const ProcessRequest& request) {
  Pipe input;
  Pipe output;
  Pipe errors;
  if (!input.reader || !output.reader || !errors.reader) {
    return {};
  }
  const auto child =
      spawn(request, std::move(input.reader), std::move(output.writer), std::move(errors.writer));
  if (!child) {
    return {};
  }
  ProcessResult result{.started = true};
  const Deadline deadline{request.timeout};
  converse(request, {std::move(input.writer), std::move(output.reader), std::move(errors.reader)}, deadline,
           result);
  int status = 0;
  // It may close its output long before it ends.
  while (waitpid(*child, &status, WNOHANG) == 0) {
    if (deadline.passed()) {
      kill(*child, SIGKILL);
      waitpid(*child, &status, 0);
      return {.started = true, .errors = "it did not finish in time"};
    }
    usleep(100);
  }
  result.succeeded = !deadline.passed() && WIFEXITED(status) && WEXITSTATUS(status) == 0;
  if (!result.succeeded) {
    result.output.clear();
  }
  return result;
}

std::optional<StartedReader> start_reader(const ProcessRequest& request) {
  Pipe input;
  if (!input.reader) {
    return std::nullopt;
  }
  const auto child = spawn(request, std::move(input.reader), File{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)},
                           File{fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)});
  if (!child) {
    return std::nullopt;
  }
  return StartedReader{*child, std::move(input.writer)};
}

Strings current_environment() {
  Strings variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    variables.emplace_back(*entry);
  }
  return variables;
}

std::string find_program(std::string_view name, std::string_view not_under) {
  const auto folders = environment("PATH");
  for (const auto folder : split(folders, ':')) {
    auto path = format("{}/{}", folder, name);
    if (!is_absolute(folder) || access(path.c_str(), X_OK) != 0 || is_folder(path)) {
      continue;
    }
    if (not_under.empty() || !is_within(real_path(std::string{folder}), not_under)) {
      return path;
    }
  }
  return {};
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

} // namespace cmdwake
