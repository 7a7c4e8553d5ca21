#include "places.hpp"

#include "cmdwake/rules/watched_files.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <bitset>

namespace cmdwake::rules {
namespace {

// With a slash in front too, so that "/.ssh/" is found in a relative path.
std::string searchable(std::string_view path) {
  return "/" + with_slashes(path);
}

// Tells quickly that a path does not hold a text, since each path is compared with about a hundred.
class LetterPairs {
public:
  explicit LetterPairs(std::string_view path) {
    for (std::size_t at = 1; at < path.size(); ++at) {
      m_seen.set(index_of(path[at - 1], path[at]));
    }
  }

  bool may_hold(std::string_view text) const {
    for (std::size_t at = 1; at < text.size(); ++at) {
      if (!m_seen.test(index_of(text[at - 1], text[at]))) {
        return false;
      }
    }
    return true;
  }

private:
  static constexpr std::size_t k_size = 1024;
  static std::size_t index_of(char first, char second) {
    return (std::size_t{31} * static_cast<unsigned char>(first) + static_cast<unsigned char>(second)) %
           k_size;
  }

  std::bitset<k_size> m_seen;
};

bool ends_with_one_of(std::string_view path, const Strings& endings) {
  return std::ranges::any_of(endings, [&](const std::string& ending) { return path.ends_with(ending); });
}

bool is_scratch_space(const std::string& path_from_home, const AgentPaths& agent_paths) {
  return path_from_home.starts_with("/.cache/") ||
         std::ranges::any_of(agent_paths.scratch, [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), path_from_home.c_str(), 0) == 0;
         });
}

constexpr auto k_start_up_places = std::to_array<StartUpPlace>({
    {"/.ssh/authorized_keys /.ssh/rc$ /etc/sudoers /etc/passwd$ /etc/shadow$ /etc/pam.d/ /etc/ld.so.preload "
     "/etc/ssh/sshd_config",
     "which decides who may log in", Severity::high, "~/.ssh/authorized_keys", "~/.ssh/known_hosts",
     "~/.ssh/authorized_keys ~/.ssh/authorized_keys2 ~/.ssh/rc"},
    {"/.bashrc$ /.bash_profile$ /.bash_login$ /.bash_aliases$ /.profile$ /.zshrc$ /.zshenv$ /.zprofile$ "
     "/.zlogin$ "
     "/.config/fish/config.fish$ /.config/fish/conf.d/ /etc/profile /etc/bash.bashrc$ /etc/environment$ "
     "/etc/zsh _profile.ps1$ /profile.ps1$",
     "which each new shell runs", Severity::medium, "~/.zshrc", "docs/zshrc.md",
     "~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_aliases ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile "
     "~/.zlogin ~/.config/fish/config.fish ~/.config/fish/conf.d/"},
    {"/.git/hooks/ /.husky/ /.githooks/ /.git/config$ /.gitconfig$", "which git runs or obeys",
     Severity::medium, ".git/hooks/pre-push", "src/hooks/use-cart.ts",
     ".git/hooks/ .git/config ~/.gitconfig ~/.config/git/config", true},
    {"/etc/cron /var/spool/cron/ /etc/systemd/ /.config/systemd/ /lib/systemd/system/ /etc/init.d/ "
     "/etc/rc.local$ "
     "/Library/LaunchAgents/ /Library/LaunchDaemons/ /.config/autostart/ /Programs/Startup/",
     "which the system starts", Severity::medium, "/etc/cron.d/sync", "deploy/cron.txt",
     "/var/spool/cron/ /var/spool/cron/crontabs/ /usr/lib/cron/tabs/ /etc/crontab /etc/cron.d/ "
     "~/.config/systemd/user/ ~/.config/systemd/user/default.target.wants/ ~/.config/autostart/ "
     "~/Library/LaunchAgents/"},
    {"/.github/workflows/ /.gitlab-ci.yml$ /.circleci/config.yml$ /Jenkinsfile$ /azure-pipelines.yml$ "
     "/bitbucket-pipelines.yml$ /.buildkite/",
     "which CI runs with its secrets", Severity::medium, ".github/workflows/ci.yml", ".github/CODEOWNERS", "",
     true},
    {"mcp.json$ /mcp_config.json$ /mcp-config.json$ mcp_settings.json$ _desktop_config.json$ "
     "/.vscode/tasks.json$",
     "which an agent or editor loads", Severity::medium, ".mcp.json", "src/mcp.ts", "", true, true},
    {"/site-packages/ /sitecustomize.py$ /usercustomize.py$", "which Python loads", Severity::medium,
     ".venv/lib/site-packages/a.pth", "site/packages.py", "", true},
    {"/pip.conf$ /etc/apt/sources.list", "which says where packages come from", Severity::medium,
     "~/.config/pip/pip.conf", "docs/pip.md",
     "~/.npmrc ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml ~/.config/pip/pip.conf ~/.pip/pip.conf "
     "~/.config/uv/uv.toml ~/.condarc ~/.cargo/config.toml ~/.config/go/env ~/.gemrc /etc/pip.conf "
     "/etc/apt/sources.list /etc/apt/sources.list.d/"},
    {"/ca-certificates/ /.ssh/config$ /etc/hosts$", "which other programs obey", Severity::medium,
     "~/.ssh/config", "config/hosts", "~/.ssh/config"},
});
constexpr StartUpPlace k_own_settings{.what = "which says what is recorded", .severity = Severity::high};
constexpr StartUpPlace k_agents_start_up{.what = "which an agent loads",
                                         .severity = Severity::medium,
                                         .works_in_project = true,
                                         .is_loaded_by_agent = true};

// Where the temporary folder that holds the path ends; 0 if it is in none.
std::size_t end_of_temporary_folder(std::string_view path) {
  for (const std::string_view temporary :
       {"/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/", "/dev/shm/"}) {
    if (path.starts_with(temporary)) {
      return temporary.size();
    }
  }
  return 0;
}

// A home folder, or one for settings or the system, is nobody's project even if a call starts there.
bool may_be_workplace(std::string_view start, std::string_view home) {
  const bool is_hidden_in_home = is_within(start, home) && start.substr(home.size()).starts_with("/.");
  return !start.empty() && !is_within(home, start) && !is_hidden_in_home &&
         !listed(before(start.substr(1), "/"), "etc usr var bin lib boot");
}

} // namespace

bool is_secret_file(std::string_view spelling, const Surroundings& around) {
  const auto path = searchable(spelling);
  const auto name = base_name(path);
  if (ends_with_any(name, {".pub", ".example", ".sample", ".template", ".tmpl", ".tpl", ".dist", ".md",
                           ".defaults", ".schema", ".ts", ".js", ".py", ".go", ".rs"})) {
    return false;
  }
  if (contains(path, "/.ssh/")) {
    return !starts_with_any(name, {"known_hosts", "config", "authorized_keys", "allowed_signers"}) &&
           !contains(path, "/config.d/");
  }
  if (contains(path, "/.gnupg/") && name.ends_with(".conf")) {
    return false;
  }
  if (contains_any(name, {"example", "sample", "template"}) ||
      contains_any(path, {"/testdata/", "/fixtures/"})) {
    return false;
  }
  const bool private_pem =
      name.ends_with(".pem") && !contains_any(lower(name), {"cert", "chain", "pub", "ca.", "ca-", "csr"});
  const bool key_as_json =
      name.ends_with(".json") &&
      contains_any(name, {"client_secret", "serviceAccount", "adminsdk", "credentials", "-key.json"});
  return private_pem || key_as_json ||
         starts_with_any(name, {".env.", ".env*", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa"}) ||
         (starts_with_any(name, {"service-account", "service_account"}) &&
          !ends_with_any(name, {".yaml", ".yml", ".tf"})) ||
         listed(
             name,
             ".ssh .aws .gnupg .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .vault-token "
             ".s3cfg .boto .dev.vars .secrets secrets.json secrets.yml secrets.yaml secrets.toml kubeconfig "
             "wallet.dat logins.json key4.db .bash_history .zsh_history credentials.toml .envrc "
             "rclone.conf wp-config.php .htpasswd .databrickscfg .terraformrc local.settings.json") ||
         ends_with_any(name, {".env", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".kdbx", ".keystore", ".key",
                              ".tfstate", ".tfstate.backup", ".keychain-db", ".tfvars", ".ovpn"}) ||
         contains_any(path, {"/.aws/sso/", "/.gnupg/", "/.config/gcloud", "/.azure/", "/run/secrets/",
                             "/.password-store", "/.ethereum/keystore"}) ||
         ends_with_any(path,
                       {"/.aws/credentials", "/.aws/*", "/.kube/config", "/.docker/config.json",
                        "/.config/gh/hosts.yml", "/etc/shadow", "/.gem/credentials", "/.cargo/credentials",
                        "/huggingface/token", "/.m2/settings.xml", "/.gradle/gradle.properties",
                        "/.composer/auth.json", "/solana/id.json", "/Login Data", "/Default/Cookies"}) ||
         (name == "environ" && contains(path, "/proc/")) ||
         ends_with_one_of(path, around.agent_paths->credentials);
}

bool is_temporary(std::string_view path, const Surroundings& around) {
  const auto end = end_of_temporary_folder(path);
  if (end == 0) {
    const auto windows_path = lower(searchable(path));
    return contains_any(windows_path, {"/appdata/local/temp/", ":/windows/temp/", ":/temp/", ":/tmp/"}) &&
           !is_within(path, around.project);
  }
  // For a project in /tmp/work/site, /tmp/work/other is a neighbour and not scratch space.
  const auto top_folder = path.substr(0, path.find('/', end));
  return !is_within(around.project, top_folder) && !is_within(path, around.home);
}

bool is_in_own_folder(std::string_view path, const std::vector<MadeFolder>& made) {
  return std::ranges::any_of(
      made, [&](const MadeFolder& folder) { return folder.is_certain && is_within(path, folder.path); });
}

bool is_outside(std::string_view path, const Surroundings& around) {
  if (!is_absolute(path) || around.project.empty() || is_within(path, around.project) ||
      is_temporary(path, around)) {
    return false;
  }
  if (is_within(path, around.folder) && may_be_workplace(around.folder, around.home)) {
    return false;
  }
  if (is_within(path, around.home) &&
      is_scratch_space(with_slashes(path.substr(std::min(path.size(), around.home.size()))),
                       *around.agent_paths)) {
    return false;
  }
  if (is_in_own_folder(path, around.earlier->made_folders())) {
    return false;
  }
  const auto work_tree = around.work_tree_around(path);
  return work_tree.empty() || is_within(around.home, work_tree);
}

std::string neighbourhood_of(std::string_view spelling, const Surroundings& around) {
  auto path = with_slashes(spelling);
  std::string_view folder = parent_of(path);
  const auto holds_others = [&](std::string_view parent) {
    return parent.size() <= 1 || is_within(around.project, parent) || is_within(around.home, parent) ||
           listed(base_name(parent), ".config .local share Library");
  };
  if (holds_others(folder)) {
    return path;
  }
  while (!holds_others(parent_of(folder))) {
    folder = parent_of(folder);
  }
  return std::string{folder};
}

bool is_copy_in_project(std::string_view path, const StartUpPlace& place, const Surroundings& around) {
  if (around.project == around.home || !is_within(path, around.project)) {
    return false;
  }
  const auto inside = with_slashes(path.substr(around.project.size()));
  return !place.works_in_project || contains_any(inside, {"/.config/", "/.gitconfig"});
}

bool is_disposable(std::string_view spelling) {
  const auto path = searchable(spelling) + "/";
  return contains_any(path, {"/.nuget/packages/",
                             "/.turbo/",
                             "/.nuxt/",
                             "/.svelte-kit/",
                             "/.gradle/",
                             "/.tox/",
                             "/.parcel-cache/",
                             "/.vite/",
                             "/node_modules/",
                             "/__pycache__/",
                             "/.cache/",
                             "/Caches/",
                             "/caches/",
                             "/cache/",
                             "/_cacache/",
                             "/.npm/",
                             "/DerivedData/",
                             "/.m2/repository/",
                             "/.cargo/registry/",
                             "/go/pkg/mod/",
                             "/.pnpm-store/",
                             "/.venv/",
                             "/venv/",
                             "/var/lib/apt/lists/",
                             "_cache/",
                             "/.next/",
                             "/.Trash/"}) ||
         listed(base_name(spelling), "build dist target out obj coverage htmlcov test-results "
                                     "playwright-report tmp .DS_Store Thumbs.db [empty] .terraform") ||
         ends_with_any(spelling, {".pyc", ".pyo",  ".o",    ".obj",  ".class", ".log",      ".tmp",
                                  ".bak", ".orig", ".rej",  ".swp",  "~",      ".egg-info", ".tsbuildinfo",
                                  ".map", ".pid",  ".lock", ".gcda", ".snap",  ".test"});
}

bool is_own_file(std::string_view spelling, bool recursive, const Facts& facts) {
  const auto before_wildcard = before(spelling, "*");
  const bool is_glob = is_absolute(before_wildcard) && before_wildcard != spelling;
  const bool ours = std::ranges::any_of(facts.own_files, [&](const std::string& file) {
    const bool glob_matches =
        is_glob && file.starts_with(before_wildcard) && before_wildcard.size() > parent_of(file).size();
    return spelling.starts_with(file) || glob_matches || (recursive && is_within(file, spelling));
  });
  return ours || (contains(spelling, "cmdwake") &&
                  contains_any(searchable(spelling) + "/",
                               {"/.local/share/cmdwake/", "/.config/cmdwake/", "/bin/cmdwake/"}));
}

AgentFile agent_file_at(std::string_view spelling, bool recursive, const Surroundings& around) {
  const auto path = searchable(spelling);
  const auto& known = *around.agent_paths;
  const LetterPairs pairs{path};
  const auto is_in = [&](const std::string& folder) {
    return pairs.may_hold(folder) && (contains(path, folder + "/") || path.ends_with(folder));
  };
  if (std::ranges::any_of(known.managed_folders, is_in)) {
    return AgentFile::users_settings;
  }
  const auto is_from_home = [&](const std::string& ending) {
    return path.ends_with(ending) && is_within(spelling, around.home) &&
           spelling.size() == around.home.size() + ending.size();
  };
  if (std::ranges::any_of(known.settings, is_from_home)) {
    return AgentFile::users_settings;
  }
  if (recursive && std::ranges::any_of(known.log_folders, is_from_home)) {
    return AgentFile::logs;
  }
  const bool holds_settings = recursive && ends_with_one_of(path, known.log_folders);
  return holds_settings || ends_with_one_of(path, known.settings) ? AgentFile::project_settings
                                                                  : AgentFile::none;
}

std::span<const StartUpPlace> start_up_places() {
  return k_start_up_places;
}

const StartUpPlace* start_up_place_of(std::string_view spelling, const Surroundings& around) {
  static const auto patterns = [] {
    std::vector<std::pair<std::string_view, const StartUpPlace*>> all;
    for (const auto& place : k_start_up_places) {
      for (const auto pattern : split(place.patterns, ' ')) {
        all.emplace_back(pattern, &place);
      }
    }
    return all;
  }();
  const auto path = searchable(spelling);
  const auto as_folder = path + "/"; // a file may be copied into it
  const LetterPairs pairs{as_folder};
  const auto matches = [&](std::string_view part, bool at_end) {
    return pairs.may_hold(part) && (at_end ? path.ends_with(part) : contains(as_folder, part));
  };
  for (const auto& [pattern, place] : patterns) {
    const bool at_end = pattern.ends_with('$');
    if (matches(pattern.substr(0, pattern.size() - (at_end ? 1 : 0)), at_end)) {
      return place;
    }
  }
  const bool is_agents = std::ranges::any_of(around.agent_paths->start_up, [&](const std::string& part) {
    return matches(part, !part.ends_with('/'));
  });
  if (is_agents || agent_file_at(spelling, false, around) != AgentFile::none) {
    return &k_agents_start_up;
  }
  return nullptr;
}

const StartUpPlace* watched_place_of(std::string_view path, const Surroundings& around) {
  // A project may have files of the same names.
  if (is_within(path, around.project) && around.project != around.home && !contains(path, "/.git/")) {
    return nullptr;
  }
  if (path.ends_with("/cmdwake/config.toml")) {
    return &k_own_settings;
  }
  for (const auto& place : k_start_up_places) {
    for (auto file : split(place.watched, ' ')) {
      file.remove_prefix(file.starts_with('~') ? 1 : 0);
      const bool fits = file.ends_with('/') ? contains(format("{}/", path), file) : path.ends_with(file);
      if (!file.empty() && fits) {
        return &place;
      }
    }
  }
  return nullptr;
}

std::vector<std::string_view> watched_files() {
  std::vector<std::string_view> files;
  for (const auto& place : k_start_up_places) {
    append(files, split(place.watched, ' '));
  }
  std::erase(files, "");
  return files;
}

std::string shortened(std::string_view spelling, const Surroundings& around) {
  auto path = has_drive(spelling) ? with_slashes(spelling) : std::string{spelling};
  if (is_within(path, around.project) && path.size() > around.project.size()) {
    const std::size_t slash = around.project.ends_with('/') ? 0 : 1;
    return path.substr(around.project.size() + slash);
  }
  if (is_within(path, around.home) && around.home != "/") {
    return format("~{}", path.substr(around.home.size()));
  }
  return path;
}

} // namespace cmdwake::rules
