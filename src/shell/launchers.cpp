#include "launchers.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/source_calls.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace cmdwake::shell {
namespace {

using Kind = Launch::Kind;

struct Launcher {
  std::string_view programs;
  std::string_view verbs;  // the words that lead to the command, in order
  std::string_view valued; // its options that take a value
  Kind kind = Kind::words;
  Site site = Site::here;
  std::size_t operands = 0;      // of its own, before the command
  std::string_view code_options; // if the command is the value of one of these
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
    "-e -c -p -f --config --project --env --env-file --environment";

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
    {"aws-vault direnv", "exec", "", Kind::words, Site::here, 1},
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
    {"source .", "", "", Kind::script_file},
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

// The commands that code such as `os.system("ls")` gives to a shell.
std::optional<Launch> launch_by_source(std::string_view source) {
  Launch launch{.kind = Kind::shell_code};
  for (const auto function : k_calls_of_shells) {
    for (const auto& [command, rest] : strings_passed_to(function, source)) {
      launch.code.append(command).append("\n");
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
  if (has_inline_code || options.rest().empty() || options.rest()[0].text == "-") {
    return std::nullopt;
  }
  return Launch{.kind = Kind::script_file, .words = options.rest()};
}

} // namespace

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
