#include "launchers.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/source_calls.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace cmdwake::shell {
namespace {

using Kind = Launch::Kind;

// A program that runs the rest of its arguments.
struct Wrapper {
  std::string_view programs;
  std::string_view valued;    // its options that take a value
  std::size_t operands = 0;   // of its own, before the command
  std::string_view inquiring; // options with which it does not run the rest, as in `command -v`
  std::string_view verbs;     // one of which may stand before the command
};

constexpr auto k_wrappers = std::to_array<Wrapper>({
    {"sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0, "-l -v"},
    {"env", "-u -C --unset --chdir", 0, "-S"},
    {"timeout gtimeout", "-s -k --signal --kill-after", 1},
    {"xargs", "-I -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file"},
    {"nohup setsid builtin unbuffer caffeinate busybox corepack arch", ""},
    {"command", "", 0, "-v -V"},
    {"exec", "-a"},
    {"time", "-f -o --format --output"},
    {"nice ionice watch", "-n -c --adjustment --interval"},
    {"stdbuf", "-i -o -e"},
    {"flock", "-w -E --timeout", 1},
    {"xvfb-run", "-n -s -f -e --server-args"},
    {"strace ltrace", "-e -o -p -s"},
    {"chronic pkexec proxychains proxychains4 torsocks", "-f --user"},
    {"gosu su-exec taskset", "", 1},
    {"rtk", "", 0, "", "proxy err test summary"},
});

struct Launcher {
  std::string_view programs;
  std::string_view verbs;  // the words that lead to the command, in order
  std::string_view valued; // its options that take a value
  Kind kind = Kind::words;
  Site site = Site::here;
  std::size_t operands = 0;      // of its own, before the command
  std::string_view code_options; // if the command is the value of one of these
  std::string_view markers;      // if it is all that follows one of these words
};

constexpr std::string_view k_node_options =
    "-p --package -c --call -w --workspace --prefix --filter -F -C --dir --cwd --registry";
constexpr std::string_view k_python_options =
    "--with --from --spec -p --python --project --directory --package --group --extra --env-file -n --name";
constexpr std::string_view k_container_options =
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net "
    "--entrypoint --platform -f --file --project-name --profile -H --context --index -l --label -m --memory "
    "--cpus --gpus --add-host --cap-add --device --restart --pull";
constexpr std::string_view k_cluster_options =
    "-n --namespace -c --container --context --kubeconfig --image --env --restart";
constexpr std::string_view k_ssh_options = "-p -i -o -l -F -L -R -D -J -w -c -e -W -b -m -E -S -B -O -Q";
constexpr std::string_view k_secrets_options =
    "-e -c -p -f -s --config --project --env --env-file --environment --service";

constexpr auto k_launchers = std::to_array<Launcher>({
    {"npx pnpx bunx", "", k_node_options, Kind::package},
    {"npm pnpm yarn", "exec", k_node_options, Kind::package},
    {"npm bun", "x", k_node_options, Kind::package},
    {"pnpm yarn", "dlx", k_node_options, Kind::package},
    {"pnpm yarn bun", "run", k_node_options},
    {"pnpm yarn bun", "", k_node_options},
    {"uvx", "", k_python_options, Kind::package},
    {"pipx", "run", k_python_options, Kind::package},
    {"uv poetry pdm pipenv hatch rye pixi conda mamba micromamba", "run", k_python_options},
    {"bundle", "exec", ""},
    {"dotenv cross-env sail", "", k_secrets_options},
    {"doppler infisical op dotenvx railway", "run", k_secrets_options},
    {"vercel", "env run", k_secrets_options},
    {"netlify", "dev:exec", "--context"},
    {"aws-vault direnv chamber", "exec", "", Kind::words, Site::here, 1},
    {"sops", "exec-env", "", Kind::shell_code, Site::here, 1},
    {"asdf pyenv rbenv fnm", "exec", "--using"},
    {"volta devbox", "run", "--node --npm -c --config"},
    {"mise", "exec", "", Kind::words, Site::here, 0, "", "--"},
    {"mise", "x", "", Kind::words, Site::here, 0, "", "--"},
    {"nix", "", "", Kind::words, Site::here, 0, "", "-c --command"},
    {"railway", "ssh", k_secrets_options, Kind::shell_code, Site::other_host},
    {"sshpass", "", "-p -f -d -P"},
    {"wsl", "", "-d --distribution -u --user --cd"},
    {"docker podman nerdctl docker-compose", "exec", k_container_options, Kind::words, Site::container, 1},
    {"docker podman", "compose exec", k_container_options, Kind::words, Site::container, 1},
    {"docker podman", "container exec", k_container_options, Kind::words, Site::container, 1},
    {"docker podman", "compose run", k_container_options, Kind::words, Site::container, 1},
    {"docker-compose", "run", k_container_options, Kind::words, Site::container, 1},
    {"docker podman nerdctl", "run", k_container_options, Kind::words, Site::throwaway_container, 1},
    {"kubectl oc", "exec", k_cluster_options, Kind::words, Site::other_host, 1},
    {"heroku", "run", "-a --app -r --remote", Kind::shell_code, Site::other_host},
    {"ssh", "", k_ssh_options, Kind::shell_code, Site::other_host, 1},
    {"k3s k0s microk8s minikube ddev lando", "", "-p --profile"},
    {"lxc incus multipass", "exec", "--user --cwd --env", Kind::words, Site::container, 1},
    {"fly flyctl", "ssh console", "-a --app", Kind::shell_code, Site::other_host, 0, "-C --command"},
    {"gcloud", "compute ssh", "--project --zone", Kind::shell_code, Site::other_host, 0, "--command"},
    {"ansible", "", "", Kind::shell_code, Site::other_host, 0, "-a --args"},
    {"vagrant", "ssh", "", Kind::shell_code, Site::container, 0, "-c --command"},
    {"nix-shell", "", "", Kind::shell_code, Site::here, 0, "--run --command"},
    {"source . Start-Process", "", "", Kind::script_file},
});

const std::vector<const Launcher*>* launchers_named(std::string_view program) {
  static const auto by_program = [] {
    std::unordered_map<std::string_view, std::vector<const Launcher*>> index;
    for (const auto& launcher : k_launchers) {
      for (const auto name : split(launcher.programs, ' ')) {
        index[name].push_back(&launcher);
      }
    }
    return index;
  }();
  const auto found = by_program.find(program);
  return found == by_program.end() ? nullptr : &found->second;
}

std::span<const Word> from_first_operand(std::span<const Word> words, std::string_view valued) {
  return Options{words, valued, Options::Stop::at_first_operand}.rest();
}

std::optional<Launch> launch_as(const Launcher& launcher, std::span<const Word> words) {
  for (const auto verb : split(launcher.verbs, ' ')) {
    if (verb.empty()) {
      continue;
    }
    words = from_first_operand(words, launcher.valued);
    if (words.empty() || words[0].text != verb) {
      return std::nullopt;
    }
    words = words.subspan(1);
  }
  if (!launcher.markers.empty()) {
    const auto marker =
        std::ranges::find_if(words, [&](const Word& word) { return listed(word.text, launcher.markers); });
    if (words.end() - marker < 2) {
      return std::nullopt;
    }
    return Launch{.words = {marker + 1, words.end()}};
  }
  if (!launcher.code_options.empty()) {
    const auto code = Options{words, launcher.code_options}.values(launcher.code_options);
    if (code.empty()) {
      return std::nullopt;
    }
    return Launch{.kind = Kind::shell_code, .code = std::string{code[0]}, .site = launcher.site};
  }
  const Options options{words, launcher.valued, Options::Stop::at_first_operand};
  if (const auto calls = options.values("-c --call"); launcher.kind == Kind::package && !calls.empty()) {
    return Launch{.kind = Kind::shell_code, .code = std::string{calls[0]}};
  }
  if (options.rest().size() < launcher.operands) {
    return std::nullopt;
  }
  Launch launch{.kind = launcher.kind,
                .words = from_first_operand(options.rest().subspan(launcher.operands), launcher.valued),
                .site = launcher.site};
  if (launch.kind == Kind::shell_code) {
    for (const auto& word : launch.words) {
      launch.code += word.text + " ";
    }
    return launch;
  }
  // `yarn prisma` runs a program, but `yarn install` does not run install(1).
  const bool is_own_verb = launcher.verbs.empty() && listed("yarn", launcher.programs) &&
                           !launch.words.empty() &&
                           listed(launch.words[0].text, "install rm unlink ln test env ls");
  if (launch.words.empty() || is_own_verb) {
    return std::nullopt;
  }
  return launch;
}

// `['git', 'com' + 'mit']` gives "git commit". `list` is what follows the bracket.
std::string command_in_list(std::string_view list) {
  constexpr std::size_t k_max_size = 4096;
  list = list.substr(0, k_max_size);
  std::string command;
  while (!list.empty() && list[0] != ']') {
    if (contains("'\"", list[0])) {
      const auto text = before(list.substr(1), list.substr(0, 1));
      command += quote(text);
      list.remove_prefix(std::min(list.size() - 1, text.size() + 1));
    } else if (list[0] == ',') {
      command += ' ';
    } else if (is_alpha(list[0]) && !command.ends_with("$VALUE")) { // a variable or a call
      command += "$VALUE";
    }
    list.remove_prefix(1);
  }
  return command;
}

// The commands that code such as `os.system("ls")` or `subprocess.run(["ls"])` starts.
std::optional<Launch> launch_by_source(std::string_view source) {
  constexpr std::size_t k_max_code = 65536;
  Launch launch{.kind = Kind::shell_code};
  for (const auto function : k_calls_of_shells) {
    for (const auto& [command, rest] : strings_passed_to(function, source)) {
      launch.code.append(command).append("\n");
    }
    for (auto rest = after(source, function); !rest.empty() && launch.code.size() < k_max_code;
         rest = after(rest, function)) {
      if (rest.starts_with('[')) {
        launch.code.append(command_in_list(rest.substr(1))).append("\n");
      }
    }
  }
  if (launch.code.empty()) {
    return std::nullopt;
  }
  return launch;
}

std::optional<Launch> launch_by_interpreter(const Invocation& invocation) {
  const std::span words{invocation.arguments};
  if (words.size() > 1 && words[0].text == "-m") {
    return Launch{.words = words.subspan(1)};
  }
  const bool by_shell = is_shell(invocation.program);
  const Options options{words, by_shell ? "-o -O" : "-W -X -r --require -c -e --eval",
                        Options::Stop::at_first_operand};
  const bool has_inline_code = options.has(by_shell ? "-c -s -n" : "-c -e -E -p -m --eval --check");
  if (const auto sources = options.values("-c -e --eval"); !sources.empty()) {
    return launch_by_source(sources[0]);
  }
  if (has_inline_code) {
    return std::nullopt;
  }
  if (!options.rest().empty() && options.rest()[0].text != "-") {
    return Launch{.kind = Kind::script_file, .words = options.rest()};
  }
  const auto heredoc = std::ranges::find_if(invocation.redirects, &Redirect::is_text);
  if (by_shell || heredoc == invocation.redirects.end()) {
    return std::nullopt;
  }
  return launch_by_source(heredoc->target.text);
}

} // namespace

std::span<const Word> command_wrapped_by(std::string_view program, std::span<const Word> arguments) {
  const auto* wrapper =
      std::ranges::find_if(k_wrappers, [&](const Wrapper& known) { return listed(program, known.programs); });
  if (wrapper == k_wrappers.end()) {
    return {};
  }
  const Options options{arguments, wrapper->valued, Options::Stop::at_first_operand};
  if (options.has(wrapper->inquiring) || options.rest().size() <= wrapper->operands) {
    return {};
  }
  const auto command = options.rest().subspan(wrapper->operands);
  return listed(command[0].text, wrapper->verbs) ? command.subspan(1) : command;
}

std::optional<Launch> launch_by(const Invocation& invocation) {
  if (const auto* launchers = launchers_named(invocation.program)) {
    for (const auto* launcher : *launchers) {
      if (auto launch = launch_as(*launcher, invocation.arguments)) {
        return launch;
      }
    }
  } else if (is_shell(invocation.program) || is_interpreter(invocation.program)) {
    return launch_by_interpreter(invocation);
  }
  return std::nullopt;
}

std::vector<std::pair<std::string_view, std::string_view>> strings_passed_to(std::string_view function,
                                                                             std::string_view source) {
  constexpr std::size_t k_max_distance = 40; // leaves room for a wrapper such as `os.path.expanduser(`
  constexpr std::size_t k_max_size = 4096;
  constexpr std::size_t k_max_strings = 100;
  std::vector<std::pair<std::string_view, std::string_view>> strings;
  for (auto rest = after(source, function); !rest.empty() && strings.size() < k_max_strings;
       rest = after(rest, function)) {
    const auto at = rest.substr(0, k_max_distance).find_first_of("'\",)[+");
    if (at != npos && contains("'\"", rest[at])) {
      const auto quote = rest.substr(at, 1);
      const auto text = between(rest.substr(at, k_max_size), quote, quote);
      if (!text.empty()) {
        strings.emplace_back(text, rest.substr(at + text.size() + 2));
      }
    }
  }
  return strings;
}

std::string program_of_package(std::string_view spec) {
  const auto name = before(spec.substr(0, spec.find('@', 1)), "==");
  if (name.starts_with('@') && name.ends_with("/cli")) {
    return std::string{between(name, "@", "/")};
  }
  return std::string{name};
}

} // namespace cmdwake::shell
