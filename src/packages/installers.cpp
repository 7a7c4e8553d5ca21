#include "cmdwake/packages/installers.hpp"

#include "cmdwake/util/format.hpp"
#include "package_spec.hpp"

#include <array>

namespace cmdwake::packages {
namespace {

constexpr Manager k_pip{
    .ecosystem = "pypi",
    .valued =
        "-C -c -d -e -f -i -r -t -w --abi --build-constraint --build-option --cache-dir --cert "
        "--client-cert --config-settings --constraint --default-timeout --dest --editable --exists-action "
        "--extra-index-url --find-links --global-option --group --implementation --index-url "
        "--install-option --keyring-provider --log --no-binary --only-binary --platform --prefix "
        "--progress-bar --proxy --python --python-version --report --requirement --resume-retries "
        "--retries --root --root-user-action --src --target --timeout --trusted-host --upgrade-strategy "
        "--uploaded-prior-to --use-deprecated --use-feature --wheel-dir",
    .indexes = "-i --index-url --extra-index-url -f --find-links",
    .requirements = "-r --requirement",
    .extras = "-e --editable",
    .removals = {.usual = "pip uninstall -y {}", .unreachable = "-t --target --prefix --root --python"}};

constexpr std::string_view k_uv_values =
    "-C -P -b -c -f -i -p -r --allow-insecure-host --bounds --branch --build-constraints --cache-dir --color "
    "--config-file --config-setting --config-settings --config-settings-package --constraint --constraints "
    "--default-index --directory --env-file --exclude-newer --exclude-newer-package --excludes --extra "
    "--extra-index-url --find-links --fork-strategy --from --group --index --index-strategy --index-url "
    "--keyring-provider --link-mode --marker --no-binary-package --no-build-isolation-package "
    "--no-build-package --no-editable-package --no-extra --no-group --no-install-package "
    "--no-sources-package "
    "--only-group --optional --output-format --override --overrides --package --prerelease "
    "--prerelease-package --project --python --python-platform --refresh-package --reinstall-package "
    "--requirement --requirements --resolution --rev --tag --torch-backend --trusted-host --upgrade-group "
    "--upgrade-package -w --with --with-editable --with-executables-from --with-requirements";
constexpr std::string_view k_uv_indexes =
    "-i --index --default-index --index-url --extra-index-url -f --find-links";
constexpr std::string_view k_uv_pip_values =
    "-e --editable -t --target --cert --no-binary --only-binary --prefix --python-version";

constexpr Manager k_uv{.ecosystem = "pypi",
                       .valued = k_uv_values,
                       .indexes = k_uv_indexes,
                       .lock_files = "uv.lock",
                       .manifests = "pyproject.toml",
                       .folder = "--directory --project",
                       .outside = "--no-project --no-sync --script",
                       .frozen = "--frozen --locked",
                       .requirements = "-r --requirement --requirements --with-requirements",
                       .extras = "-w --with --with-executables-from",
                       .providers = "--from",
                       .removals = {.usual = "uv remove {}",
                                    .global = "uv tool uninstall {}",
                                    .cached = "uv cache clean {}",
                                    .same_place = "--dev --group --optional --package --script"}};

constexpr Manager k_uv_pip{
    .ecosystem = "pypi",
    .valued = k_uv_values,
    .indexes = k_uv_indexes,
    .folder = "--directory",
    .requirements = "-r --requirement --requirements",
    .extras = "-e --editable",
    .removals = {.usual = "uv pip uninstall {}", .same_place = "--system -p --python --target --prefix"}};

constexpr Manager k_poetry{
    .ecosystem = "pypi",
    .valued = "-C -E -G -P --directory --extras --group --markers --only --optional "
              "--platform --project --python --source --with --without",
    .lock_files = "poetry.lock",
    .manifests = "pyproject.toml",
    .folder = "-C --directory -P --project",
    .removals = {.usual = "poetry remove {}", .global = "poetry self remove {}", .same_place = "-G --group"}};

constexpr Manager k_pdm{.ecosystem = "pypi",
                        .valued = "-C -G -L -c -e -k -p --config --config-setting --editable --group "
                                  "--lockfile --override --project --skip --venv --with --without",
                        .lock_files = "pdm.lock",
                        .manifests = "pyproject.toml",
                        .folder = "-p --project",
                        .outside = "-g --global",
                        .frozen = "--frozen-lockfile",
                        .extras = "-e --editable",
                        .removals = {.usual = "pdm remove {}",
                                     .global = "pdm remove -g {}",
                                     .same_place = "-d --dev -G --group"}};

constexpr Manager k_rye{.ecosystem = "pypi",
                        .valued = "--git --url --path --tag --rev --branch --features --optional --pin "
                                  "--pyproject",
                        .indexes = "--git --url",
                        .removals = {"rye remove {}"}};

constexpr Manager k_pipx{
    .ecosystem = "pypi",
    .valued = "-i -r --index-url --pip-args --preinstall --python --requirement --spec --suffix --with",
    .indexes = "-i --index-url",
    .requirements = "-r --requirement",
    .extras = "--with --preinstall",
    .providers = "--spec",
    .removals = {"pipx uninstall {}"}};

constexpr Manager k_pipenv{
    .ecosystem = "pypi",
    .valued =
        "-e -i -r --categories --editable --extra-pip-args --index --pypi-mirror --python --requirements",
    .indexes = "-i --index --pypi-mirror",
    .lock_files = "Pipfile.lock",
    .manifests = "Pipfile",
    .frozen = "--deploy --ignore-pipfile",
    .requirements = "-r --requirements",
    .extras = "-e --editable",
    .removals = {"pipenv uninstall {}"}};

constexpr Manager k_npm{
    .ecosystem = "npm",
    .valued =
        "-C -L -c -m -w --_auth --access --allow-directory --allow-file --allow-git --allow-remote "
        "--allow-scripts --also --audit-level --auth-type --before --ca --cache --cache-max --cache-min "
        "--cafile --call --cert --cpu --depth --fetch-retries --fetch-retry-factor --fetch-retry-maxtimeout "
        "--fetch-retry-mintimeout --fetch-timeout --git --globalconfig --heading --https-proxy --include "
        "--init-author-email --init-author-name --init-author-url --init-license --init-module --init-type "
        "--init-version --install-strategy --key --libc --local-address --location --lockfile-version "
        "--loglevel --logs-dir --logs-max --maxsockets --message --min-release-age --min-release-age-exclude "
        "--node-gyp --node-options --noproxy --omit --only --os --otp --package --prefix --proxy --reg "
        "--registry --replace-registry-host --save-prefix --scope --script-shell --shell --tag --umask "
        "--user-agent --userconfig --workspace",
    .indexes = "--registry --reg",
    .lock_files = "npm-shrinkwrap.json package-lock.json",
    .manifests = "package.json",
    .folder = "-C --prefix",
    .outside = "-g --global --no-save --no-package-lock",
    .providers = "-p --package",
    .removals = {.usual = "npm uninstall --ignore-scripts {}",
                 .global = "npm uninstall -g --ignore-scripts {}",
                 .cached = "rm -rf ~/.npm/_npx",
                 .same_place = "-w --workspace --workspaces"}};

constexpr Manager k_pnpm{
    .ecosystem = "npm",
    .valued =
        "-C -F --allow-build --changed-files-ignore-pattern --child-concurrency --cpu --dir "
        "--fetch-retries --fetch-timeout --filter --filter-prod --global-dir --hoist-pattern "
        "--https-proxy --libc --lockfile-dir --loglevel --modules-dir --network-concurrency --os "
        "--package --package-import-method --prefix --proxy --public-hoist-pattern --registry --reporter "
        "--save-catalog-name --store-dir --test-pattern --virtual-store-dir --workspace-concurrency",
    .indexes = "--registry",
    .lock_files = "pnpm-lock.yaml",
    .manifests = "package.json pnpm-workspace.yaml",
    .folder = "-C --dir --prefix",
    .outside = "-g --global --no-lockfile",
    .frozen = "--frozen-lockfile",
    .providers = "--package",
    .removals = {.usual = "pnpm remove --config.ignore-scripts=true {}",
                 .global = "pnpm remove -g --config.ignore-scripts=true {}",
                 .same_place = "-F --filter -w --workspace-root"}};

constexpr Manager k_yarn{
    .ecosystem = "npm",
    .valued =
        "--cache-folder --cwd --global-folder --https-proxy --link-folder --mode --modules-folder --mutex "
        "--network-concurrency --network-timeout --otp --package --preferred-cache-folder --prefix "
        "--proxy --registry --use-yarnrc",
    .indexes = "--registry",
    .lock_files = "yarn.lock",
    .manifests = "package.json",
    .folder = "--cwd",
    .outside = "--no-lockfile",
    .frozen = "--frozen-lockfile --immutable --pure-lockfile",
    .providers = "-p --package",
    .removals = {"yarn remove --ignore-scripts {}", "yarn global remove --ignore-scripts {}"}};

constexpr Manager k_bun{
    .ecosystem = "npm",
    .valued = "-F -c --backend --ca --cache-dir --cafile --concurrent-scripts --config --cpu --cwd --filter "
              "--linker --minimum-release-age --network-concurrency --omit --os --package --registry",
    .indexes = "--registry",
    .lock_files = "bun.lock bun.lockb",
    .manifests = "package.json",
    .folder = "--cwd",
    .outside = "-g --global --no-save",
    .frozen = "--frozen-lockfile",
    .providers = "-p --package",
    .removals = {.usual = "bun remove --ignore-scripts {}",
                 .global = "bun remove -g --ignore-scripts {}",
                 .same_place = "-F --filter"}};

constexpr Manager k_cargo{
    .ecosystem = "cargo",
    .valued =
        "-C -F -Z -j -p --base --bin --branch --color --config --example --exclude --features --git "
        "--index --jobs --manifest-path --message-format --package --path --precise --profile --registry "
        "--rename --rev --root --tag --target --target-dir --vers --version",
    .indexes = "--git --index",
    .lock_files = "Cargo.lock",
    .folder = "-C --manifest-path",
    .frozen = "--frozen --locked",
    .removals = {.usual = "cargo remove {}",
                 .global = "cargo uninstall {}",
                 .same_place = "-p --package --dev --build"}};

constexpr Manager k_go{.ecosystem = "go",
                       .valued =
                           "-C -asmflags -buildmode -compiler -exec -gccgoflags -gcflags -installsuffix "
                           "-ldflags -mod -modfile -o -overlay -p -pgo -pkgdir -tags -toolexec",
                       .lock_files = "go.mod",
                       .folder = "-C",
                       .removals = {"go get {}@none"}};

constexpr Manager k_gem{.ecosystem = "gem",
                        .valued =
                            "-P -g -i -n -s -v --bindir --build-root --config-file --file --install-dir "
                            "--platform --source --trust-policy --version --without",
                        .indexes = "-s --source",
                        .removals = {"gem uninstall {}"}};

constexpr Manager k_bundler{.ecosystem = "gem",
                            .valued =
                                "-g -j -p -r -s -v --branch --gemfile --git --github --glob --group --jobs "
                                "--path --ref --require --retry --source --version --with --without",
                            .indexes = "-s --source --git",
                            .removals = {"bundle remove {}"}};

constexpr Manager k_apt{.ecosystem = "apt",
                        .valued = "-a -c -o -t --config-file --default-release --host-architecture --option "
                                  "--target-release"};

constexpr Manager k_brew{.ecosystem = "brew", .valued = "--appdir --bottle-arch --cc --fontdir --language"};

constexpr Manager k_conda{.ecosystem = "conda",
                          .valued = "-c -f -n -p -r --channel --channel-priority --clone --cwd --file --name "
                                    "--platform --prefix --rc-file --repodata-fn --revision --root-prefix "
                                    "--solver --subdir",
                          .indexes = "-c --channel"};

using enum LockUse;

constexpr auto k_installers = std::to_array<Installer>({
    {"pip", "", "install download wheel", &k_pip, Takes::packages, none, "pip install --retries 2 demo",
     "pip show demo"},
    {"pip-sync", "", "", &k_pip, Takes::requirements, none, "pip-sync", "pip-compile"},

    {"pip", "", "uninstall", &k_pip, Takes::removals, none, "pip uninstall -y demo", "pip list"},
    {"uv", "pip", "uninstall", &k_uv_pip, Takes::removals, none, "uv pip uninstall demo", "uv pip show demo"},
    {"uv", "tool", "uninstall", &k_uv, Takes::removals, none, "uv tool uninstall demo", "uv tool list"},
    {"uv poetry pdm rye", "", "remove", &k_uv, Takes::removals, changes, "uv remove --group dev demo",
     "uv tree"},
    {"pipx", "", "uninstall", &k_pipx, Takes::removals, none, "pipx uninstall demo", "pipx list"},
    {"pipenv", "", "uninstall", &k_pipenv, Takes::removals, changes, "pipenv uninstall demo", "pipenv graph"},
    {"yarn", "global", "remove", &k_yarn, Takes::removals, none, "yarn global remove demo",
     "yarn global list"},
    {"npm pnpm yarn bun", "", "uninstall remove rm un r", &k_npm, Takes::removals, changes, "npm rm -g demo",
     "npm rm --dry-run demo"},
    {"cargo", "", "remove rm", &k_cargo, Takes::removals, changes, "cargo remove demo", "cargo clean"},
    {"cargo", "", "uninstall", &k_cargo, Takes::removals, none, "cargo uninstall demo", "cargo clean"},

    {"uv", "pip", "install", &k_uv_pip, Takes::packages, none, "uv pip install --no-binary :all: demo",
     "uv pip list", k_uv_pip_values},
    {"uv", "pip", "sync", &k_uv_pip, Takes::requirements, none, "uv pip sync pins.txt", "uv pip compile a.in",
     k_uv_pip_values},
    {"uv", "tool", "install upgrade", &k_uv, Takes::packages, none, "uv tool install -e demo",
     "uv tool list"},
    {"uv", "tool", "run", &k_uv, Takes::a_program, none, "uv tool run demo check", "uv tool dir"},
    {"uvx", "", "", &k_uv, Takes::a_program, none, "uvx --from demo http", "uvx --help"},
    {"uv", "", "add", &k_uv, Takes::packages, changes, "uv add --no-binary demo", "uv remove demo",
     "-m --script"},
    {"uv", "", "sync", &k_uv, Takes::no_packages, syncs, "uv sync --extra dev", "uv venv", "--script"},
    {"uv", "", "run", &k_uv, Takes::a_command, syncs_first, "uv run -w demo app.py",
     "uv run --no-sync app.py"},

    {"poetry", "", "add", &k_poetry, Takes::packages, changes, "poetry add -G dev demo", "poetry show demo"},
    {"poetry", "self", "add", &k_poetry, Takes::packages, none, "poetry self add demo", "poetry self show"},
    {"poetry", "", "install sync", &k_poetry, Takes::no_packages, obeys, "poetry install --with dev",
     "poetry check"},
    {"poetry", "", "update", &k_poetry, Takes::packages, syncs, "poetry update demo", "poetry version"},
    {"poetry", "", "run", &k_poetry, Takes::a_command, none, "poetry run pip install demo",
     "poetry run pytest"},

    {"pdm", "", "add", &k_pdm, Takes::packages, changes, "pdm add -d demo", "pdm remove demo"},
    {"pdm", "", "install sync update", &k_pdm, Takes::packages, syncs, "pdm update -G dev demo", "pdm list"},
    {"pdm", "", "run", &k_pdm, Takes::a_command, none, "pdm run pip install demo", "pdm run pytest"},
    {"rye", "", "add", &k_rye, Takes::packages, none, "rye add --features a demo", "rye remove demo"},

    {"pipx", "", "install upgrade", &k_pipx, Takes::packages, none, "pipx install -e -f demo", "pipx list"},
    {"pipx", "", "run", &k_pipx, Takes::a_program, none, "pipx run --spec demo http", "pipx run --help"},
    {"pipx", "", "inject", &k_pipx, Takes::a_place_first, none, "pipx inject app demo",
     "pipx uninject app demo"},

    {"pipenv", "", "install update", &k_pipenv, Takes::packages, syncs, "pipenv install -d demo",
     "pipenv graph"},
    {"pipenv", "", "sync", &k_pipenv, Takes::no_packages, obeys, "pipenv sync -d", "pipenv clean"},
    {"pipenv", "", "run", &k_pipenv, Takes::a_command, none, "pipenv run pip install demo",
     "pipenv run pytest"},

    {"npm", "",
     "install add i in ins inst insta instal isnt isnta isntal isntall install-test it update u up upgrade "
     "udpate",
     &k_npm, Takes::packages, syncs, "npm --fetch-retries 5 isntal -p demo", "npm install --dry-run demo"},
    {"npm", "", "ci ic clean-install install-clean isntall-clean install-ci-test clean-install-test cit sit",
     &k_npm, Takes::no_packages, obeys, "npm ci --omit dev", "npm run ci"},
    {"npm", "audit", "fix", &k_npm, Takes::no_packages, syncs, "npm audit fix", "npm audit"},
    {"npm", "", "exec x", &k_npm, Takes::a_program, looks_up, "npm exec -- demo build", "npm exec --no demo"},
    {"npm", "", "create init innit", &k_npm, Takes::initialiser, none, "npm create demo app", "npm init -y"},
    {"npx", "", "", &k_npm, Takes::a_program, looks_up, "npx -p demo tsc", "npx --no-install demo", "-p"},

    {"pnpm", "", "add install i install-test it update up upgrade", &k_pnpm, Takes::packages, syncs,
     "pnpm --filter web add -w demo", "pnpm remove demo"},
    {"pnpm", "", "dlx", &k_pnpm, Takes::a_program, none, "pnpm dlx -c demo", "pnpm exec demo"},
    {"pnpx", "", "", &k_pnpm, Takes::a_program, none, "pnpx demo build", "pnpx --help"},
    {"pnpm", "", "create", &k_pnpm, Takes::initialiser, none, "pnpm create demo", "pnpm init"},

    {"yarn", "", "add install up upgrade", &k_yarn, Takes::packages, syncs, "yarn workspace web up demo",
     "yarn why demo"},
    {"yarn", "global", "add upgrade", &k_yarn, Takes::packages, none, "yarn global add demo",
     "yarn global list"},
    {"yarn", "", "dlx", &k_yarn, Takes::a_program, none, "yarn dlx -p demo tsc", "yarn exec demo", "-p"},
    {"yarn", "", "create", &k_yarn, Takes::initialiser, none, "yarn create demo", "yarn init"},
    {"yarn", "", "", &k_yarn, Takes::nothing, syncs, "yarn --frozen-lockfile", "yarn --version"},

    {"bun", "", "add a install i update", &k_bun, Takes::packages, syncs, "bun add --linker isolated -p demo",
     "bun remove demo"},
    {"bun", "", "ci", &k_bun, Takes::no_packages, obeys, "bun ci", "bun test"},
    {"bun", "", "x", &k_bun, Takes::a_program, looks_up, "bun x demo", "bun run demo", "-p"},
    {"bunx", "", "", &k_bun, Takes::a_program, looks_up, "bunx --bun demo", "bunx --no-install demo", "-p"},
    {"bun", "", "create c", &k_bun, Takes::initialiser, none, "bun create demo", "bun init"},

    {"cargo", "", "add", &k_cargo, Takes::packages, changes, "cargo +nightly add demo -F a",
     "cargo remove demo"},
    {"cargo", "", "install binstall", &k_cargo, Takes::packages, none, "cargo install --bin b demo",
     "cargo install --list"},
    {"cargo", "", "update", &k_cargo, Takes::no_packages, changes, "cargo update -p a", "cargo tree"},
    {"cargo", "", "fetch vendor", &k_cargo, Takes::no_packages, syncs, "cargo fetch", "cargo clean"},
    {"cargo", "", "build b check c test t run r bench clippy doc nextest", &k_cargo, Takes::no_packages,
     syncs_first, "cargo test parser", "cargo fmt"},

    {"go", "", "get", &k_go, Takes::packages, changes, "go get -tags a example.com/demo", "go doc a"},
    {"go", "", "install", &k_go, Takes::packages, none, "go install example.com/demo@latest", "go version"},
    {"go", "", "run", &k_go, Takes::a_program, none, "go run example.com/demo@v1.0.0 a", "go run ./cmd/demo"},
    {"go", "mod", "download tidy vendor", &k_go, Takes::no_packages, syncs, "go mod tidy", "go mod init a"},
    {"go", "", "build test vet", &k_go, Takes::no_packages, syncs_first, "go test ./...", "go fmt ./..."},

    {"gem", "", "install i update", &k_gem, Takes::packages, none, "gem install -n bin demo",
     "gem list demo"},
    {"bundle", "", "add install update", &k_bundler, Takes::packages, none, "bundle add -r a demo",
     "bundle exec demo"},
    {"apt apt-get aptitude", "", "install reinstall", &k_apt, Takes::packages, none,
     "apt-get -t stable install demo", "apt-get remove demo"},
    {"brew", "", "install reinstall upgrade", &k_brew, Takes::packages, none, "brew install --cask demo",
     "brew info demo"},
    {"conda mamba micromamba", "", "install create update upgrade", &k_conda, Takes::packages, none,
     "conda create -n env demo", "conda search demo"},
    {"conda mamba micromamba", "env", "create update", &k_conda, Takes::no_packages, none,
     "conda env create -f env.yml", "conda env list"},
    {"conda mamba micromamba", "", "run", &k_conda, Takes::a_command, none,
     "conda run -n env pip install demo", "conda run -n env pytest"},
});

constexpr auto k_index_settings = std::to_array<IndexSetting>({
    {"pip", "config set", "index-url find-links",
     "pip config set global.index-url https://example.com/simple",
     "pip config set global.proxy http://example.com:3128"},
    {"npm pnpm yarn", "config set", "registry registryserver",
     "npm config set @a:registry https://example.com", "npm config set registry https://registry.npmjs.org/"},
    {"npm pnpm", "set", "registry", "npm set registry=https://example.com",
     "npm set https-proxy=http://example.com"},
    {"go", "env", "goproxy", "go env -w GOPROXY=https://example.com,direct",
     "go env -w GOPROXY=https://proxy.golang.org,direct"},
    {"conda mamba micromamba", "config", "channels", "conda config --add channels someone",
     "conda config --add channels conda-forge"},
    {"conda mamba micromamba", "config *", "channels", "micromamba config append channels someone",
     "micromamba config remove channels someone"},
    {"brew", "tap", "", "brew tap someone/tools", "brew tap homebrew/cask"},
    {"poetry", "source add *", "", "poetry source add other https://example.com/simple",
     "poetry source add pypi"},
    {"pdm", "config", ".url", "pdm config pypi.url https://example.com/simple", "pdm config pypi.url"},
    {"gem", "sources", "", "gem sources --add https://example.com",
     "gem sources --remove https://example.com"},
});

} // namespace

std::span<const Installer> installers() {
  return k_installers;
}

std::span<const IndexSetting> index_settings() {
  return k_index_settings;
}

} // namespace cmdwake::packages
