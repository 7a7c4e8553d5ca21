#include "installer_run.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "package_spec.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

using shell::Options;

// The package that `npm create SPEC` runs.
std::string initialiser_of(std::string_view spec) {
  const bool has_slash = contains(spec, '/');
  if (!spec.starts_with('@')) {
    return has_slash ? std::string{spec} : format("create-{}", spec);
  }
  const auto scope = spec.substr(0, spec.find_first_of("/@", 1));
  if (has_slash) {
    return format("{}/create-{}", scope, after(spec, "/"));
  }
  return format("{}/create{}", scope, spec.substr(scope.size()));
}

// Commas separate the packages of uv's `--with`, unless they belong to a version range or a list of extras.
std::vector<std::string_view> specs_in(std::string_view list) {
  if (list.find_first_of("<>[") != npos) {
    return {list};
  }
  return split(list, ',');
}

// Whether one of these flags is given, and not as `--flag=false`.
bool is_switched_on(const Options& options, std::string_view flags) {
  const auto values = options.values(flags);
  return options.has(flags) && (values.empty() || values.back() != "false");
}

bool runs_its_operand(Takes takes) {
  return takes == Takes::a_program || takes == Takes::initialiser || takes == Takes::a_command;
}

class RunReader {
public:
  RunReader(const Installer& installer, Words leading, Words arguments, Installs& installs)
      : m_installer(installer), m_manager(*installer.manager), m_installs(installs),
        m_leading(leading, m_manager.valued),
        m_options(arguments, format("{} {}", m_manager.valued, installer.also_valued),
                  runs_its_operand(installer.takes) ? Options::Stop::at_first_operand
                                                    : Options::Stop::at_end),
        m_run{.ecosystem = std::string{m_manager.ecosystem},
              .lock_files = std::string{m_manager.lock_files}} {}

  Words read(std::string_view cwd) {
    if (fetches_nothing()) {
      return {};
    }
    m_run.folder = folder_from_options(cwd);
    m_run.is_global = is_global();
    if (m_installer.takes == Takes::removals) {
      add_removals();
      return {};
    }
    add_indexes();
    add_option_packages();
    add_operands();
    read_version_option();
    m_run.lock_use = lock_use();
    m_run.removal = removal();
    if (reads_manifest()) {
      m_run.manifests = m_manager.manifests;
    }
    const bool has_own_work = !runs_its_operand(m_installer.takes) || m_run.lock_use == LockUse::syncs_first;
    if (has_own_work || m_names_something || !m_run.requirement_files.empty()) {
      add_run();
    }
    return m_installer.takes == Takes::a_command ? m_options.rest() : Words{};
  }

private:
  bool has(std::string_view flags) const {
    return is_switched_on(m_leading, flags) || is_switched_on(m_options, flags);
  }

  std::vector<std::string_view> values(std::string_view names) const {
    auto all = m_leading.values(names);
    append(all, m_options.values(names));
    return all;
  }

  bool fetches_nothing() const {
    if (m_installer.takes == Takes::nothing && (!m_options.operands().empty() || has("-v --version"))) {
      return true;
    }
    const bool runs_local_copy =
        m_installer.lock_use == LockUse::looks_up && has("--no --no-install --offline");
    // To learn what a Python source package needs, even a dry run downloads it and runs its build script.
    const bool is_harmless_trial = has("--dry-run") && m_manager.ecosystem != "pypi";
    // Go's options are whole words after one dash, so an h among their letters does not ask for help.
    const bool asks_for_help = has("--help --list") || (has("-h") && m_manager.ecosystem != "go");
    return asks_for_help || runs_local_copy || is_harmless_trial;
  }

  void add_indexes() {
    for (const auto index : values(m_manager.indexes)) {
      // Only conda knows an index by a bare name. For the others that is a folder, or a name from a setting.
      if (contains(index, "://") || m_manager.ecosystem == "conda") {
        add_index(index, m_installs);
      }
    }
  }

  void add(std::string_view spec) {
    m_names_something = true;
    auto name = add_spec(m_manager.ecosystem, spec, m_installs);
    if (!name.empty()) {
      m_run.names.push_back(std::move(name));
    } else if (starts_with_any(spec, {"$", "`"}) && (!contains(spec, '/') || contains(spec, ' '))) {
      m_run.has_unknown_names = true;
    } else if (is_local_spec(spec) || contains(spec, '/')) {
      m_run.local_projects.emplace_back(spec);
    }
  }

  void add_requirements(std::string_view file) {
    if (contains(file, "://")) {
      add_index(file, m_installs);
    } else {
      m_run.requirement_files.emplace_back(file);
    }
  }

  void add_option_packages() {
    for (const auto list : m_options.values(m_manager.extras)) {
      const bool is_editable_folder = listed("-e", m_manager.extras) && !contains(list, "://");
      if (is_editable_folder) {
        m_run.local_projects.emplace_back(list);
        m_names_something = true;
        continue;
      }
      for (const auto spec : specs_in(list)) {
        add(spec);
      }
    }
    for (const auto file : m_options.values(m_manager.requirements)) {
      add_requirements(file);
    }
  }

  // The package that `npx SPEC` and its like fetch and run.
  void add_package_to_run(std::string_view spec) {
    const bool has_version = spec.find('@', 1) != npos;
    m_wants_own_version = has_version;
    if (m_installer.takes == Takes::initialiser) {
      add(initialiser_of(spec));
    } else if (has_version || (m_manager.ecosystem != "go" && !is_local_spec(spec))) {
      const auto known = m_installs.packages.size();
      add(spec);
      if (m_installs.packages.size() > known) {
        const bool expects_fetch = has_version || has("-y --yes");
        m_installs.packages.back().only_run = m_installer.lock_use == LockUse::looks_up && !expects_fetch;
      }
    }
  }

  void add_operands() {
    const auto takes = m_installer.takes;
    if (const auto providers = values(m_manager.providers); !providers.empty()) {
      for (const auto spec : providers) {
        m_wants_own_version = m_wants_own_version || spec.find('@', 1) != npos;
        add(spec);
      }
      return;
    }
    if (takes == Takes::a_program || takes == Takes::initialiser) {
      if (!m_options.rest().empty() && m_options.rest()[0].literal) {
        add_package_to_run(m_options.rest()[0].text);
      }
      return;
    }
    const bool is_own_crate = m_manager.ecosystem == "cargo" && m_options.has("--path");
    if (takes == Takes::no_packages || is_own_crate) {
      return;
    }
    const auto& operands = m_options.operands();
    if (takes == Takes::requirements && operands.empty()) {
      add_requirements("requirements.txt");
    }
    for (std::size_t i = takes == Takes::a_place_first ? 1 : 0; i < operands.size(); ++i) {
      if (takes == Takes::requirements) {
        add_requirements(operands[i]->text);
      } else {
        add(operands[i]->text);
      }
    }
  }

  // cargo and gem can take the version as an option.
  void read_version_option() {
    if (m_run.names.size() != 1 || !listed(m_manager.ecosystem, "cargo gem")) {
      return;
    }
    const auto versions = m_options.values("--version --vers -v");
    auto& package = m_installs.packages.back();
    if (!versions.empty() && is_digit(versions[0][0]) && package.name == m_run.names[0]) {
      package.version = versions[0];
      package.pinned = true;
    }
  }

  std::string folder_from_options(std::string_view cwd) const {
    const auto folders = values(m_manager.folder);
    if (folders.empty() || cwd.empty()) {
      return std::string{cwd};
    }
    if (folders.back().starts_with('~') || contains(folders.back(), '$')) {
      return {};
    }
    const auto path = resolve_path(cwd, folders.back());
    return std::string{base_name(path) == "Cargo.toml" ? parent_of(path) : std::string_view{path}};
  }

  LockUse lock_use() const {
    const auto usual = m_installer.lock_use;
    if (has(m_manager.outside) || has("--dry-run") || m_wants_own_version) {
      return LockUse::none;
    }
    if (usual == LockUse::syncs && m_names_something) {
      return LockUse::changes;
    }
    if (usual == LockUse::syncs && has(m_manager.frozen)) {
      return LockUse::obeys;
    }
    return usual;
  }

  // npm's --no-save and the like leave the lock file alone, but still install what the project asks for.
  bool reads_manifest() const {
    const bool works_on_project =
        m_installer.lock_use != LockUse::none && m_installer.lock_use != LockUse::looks_up;
    return works_on_project && !has("--no-project --no-sync --script") && !is_global();
  }

  bool is_global() const {
    const bool has_projects = !m_manager.lock_files.empty();
    const bool is_asked_to_be = listed("-g", m_manager.outside) && has("-g --global");
    return is_asked_to_be || (has_projects && m_installer.lock_use == LockUse::none);
  }

  std::string removal() const {
    const auto& removals = m_manager.removals;
    if (m_installer.takes == Takes::a_program || m_installer.takes == Takes::initialiser) {
      return std::string{removals.cached};
    }
    std::string command{is_global() ? removals.global : removals.usual};
    if (command.empty() || has(removals.unreachable)) {
      return {};
    }
    if (!m_names_something &&
        !m_manager.manifests.empty()) { // the options only choose what to bring up to date
      return command;
    }
    for (const auto option : split(removals.same_place, ' ')) {
      const auto given = values(option);
      for (const auto value : given) {
        command += format(" {} {}", option, shell::quote(value));
      }
      if (given.empty() && has(option)) {
        command += format(" {}", option);
      }
    }
    return command;
  }

  void add_removals() {
    Installs named;
    for (const auto* operand : m_options.operands()) {
      add_unique(m_run.names, add_spec(m_manager.ecosystem, operand->text, named));
    }
    m_installs.removals.push_back(std::move(m_run));
  }

  void add_run() {
    add_unique(m_installs.ecosystems, m_manager.ecosystem);
    for (auto& package : m_installs.packages) {
      const bool installs_it = m_installer.takes == Takes::packages && package.only_run &&
                               std::ranges::count(m_run.names, package.name) != 0;
      package.only_run = package.only_run && !installs_it;
    }
    if (m_installs.runs.size() < k_max_packages_of_call) {
      m_installs.runs.push_back(std::move(m_run));
    }
  }

  const Installer& m_installer;
  const Manager& m_manager;
  Installs& m_installs;
  Options m_leading;
  Options m_options;
  InstallerRun m_run;
  bool m_names_something = false;   // a package, an address or a path
  bool m_wants_own_version = false; // as in `npx eslint@latest`, which passes over the project's copy
};

} // namespace

Words read_installer_run(const Installer& installer, Words leading, Words arguments, std::string_view cwd,
                         Installs& installs) {
  return RunReader{installer, leading, arguments, installs}.read(cwd);
}

} // namespace cmdwake::packages
