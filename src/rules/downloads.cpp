// The rule on code that comes from the network, or out of an encoding, and runs.

#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>
#include <utility>

namespace cmdwake::rules {
namespace {

using shell::Invocation;
using shell::Options;

constexpr std::size_t k_max_downloads = 100; // of one call

// Whether the source calls one of these functions, and not a method or a longer name that ends so.
bool calls_any(std::string_view source, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(functions, [&](std::string_view function) {
    for (auto at = source.find(function); at != npos; at = source.find(function, at + 1)) {
      if (at == 0 || !(is_alnum(source[at - 1]) || contains("._$", source[at - 1]))) {
        return true;
      }
    }
    return false;
  });
}

bool evaluates(std::string_view source) {
  return calls_any(source, {"eval(", "eval ", "exec(", "Function("}) ||
         contains_any(source, {".then(eval)", "runInThisContext(", "runInNewContext(", "instance_eval"});
}

// What an interpreter is given to run, as an argument or a heredoc.
std::string source_given_to(const Invocation& invocation) {
  std::string source;
  if (shell::is_interpreter(invocation.program) || listed(invocation.program, "bun deno")) {
    for (const auto text : Options{invocation.arguments, "-c -e -r --eval"}.values("-c -e -r --eval")) {
      source += text;
    }
    for (const auto& redirect : invocation.redirects) {
      if (redirect.is_text()) {
        source += redirect.target.text;
      }
    }
  }
  return source;
}

void runs_download_in_source(const Facts& facts, Verdicts& verdicts) {
  for (const auto& invocation : facts.line.invocations) {
    const auto source = source_given_to(invocation);
    const bool fetches =
        contains_any(source, {"urlopen(", "requests.get(", "httpx.get(", "fetch(", "https://", "http://"});
    const bool decodes =
        contains_any(source, {"b64decode(", "atob(", "base64_decode(", "'base64'", "\"base64\""});
    // A script that edits a file holds all kinds of code in its strings.
    const bool only_edits = contains_any(source, {".write(", "write_text(", "writeFileSync("});
    if ((fetches || decodes) && !only_edits && evaluates(source)) {
      verdicts.point_at(&invocation);
      verdicts.say(Severity::high,
                   format("{} runs what it {}", invocation.program, fetches ? "fetches" : "decodes"));
    }
  }
}

bool examines(const PathUse& use) {
  const bool shows_it = use.access == Access::read && !listed(use.program, "source . cp install ln");
  return shows_it || listed(use.program, "sha256sum sha512sum shasum gpg cosign shellcheck");
}

bool decodes(const Invocation& invocation) {
  if (!listed(invocation.program, "base64 base32 xxd openssl")) {
    return false;
  }
  return Options{invocation.arguments, ""}.has(invocation.program == "xxd" ? "-r" : "-d -D --decode");
}

const Contact* contact_by(std::size_t invocation, const Facts& facts) {
  const auto found = std::ranges::find(facts.reach.contacts, invocation, &Contact::invocation);
  return found == facts.reach.contacts.end() ? nullptr : &*found;
}

// The makers of these tools tell people to install them so, and nobody else can publish on their hosts.
Severity severity_of_running(std::string_view host) {
  constexpr std::string_view k_makers =
      "sh.rustup.rs astral.sh bun.sh bun.com deno.land get.pnpm.io get.docker.com get.sdkman.io "
      "install.python-poetry.org bootstrap.pypa.io mise.run mise.jdx.dev deb.nodesource.com nodejs.org "
      "go.dev";
  return listed(host, k_makers) ? Severity::medium : Severity::high;
}

void say_runs_output_of(std::size_t source, const Invocation& runner, const Facts& facts,
                        Verdicts& verdicts) {
  const auto& origin = facts.line.invocations[source];
  std::string action = decodes(origin) ? "decodes" : "fetches";
  auto severity = Severity::high;
  if (const auto* contact = contact_by(source, facts)) {
    action += " from " + contact->host;
    severity = severity_of_running(contact->host);
  }
  verdicts.point_at(source);
  verdicts.say(severity, format("{} runs what {} {}", runner.program, origin.program, action));
}

void runs_piped_download(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  std::vector<std::optional<std::size_t>> source(all.size()); // the download that each one passes on
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto received = all[i].piped_from ? source[*all[i].piped_from] : std::nullopt;
    const bool is_source = is_downloader(all[i].program) || (!received && decodes(all[i]));
    source[i] = is_source ? i : received;
    if (!source[i]) {
      continue;
    }
    if (received && runs_its_input(all[i], true)) {
      say_runs_output_of(*source[i], all[i], facts, verdicts);
    } else if (all[i].inside && runs_its_input(all[*all[i].inside], false)) {
      say_runs_output_of(*source[i], all[*all[i].inside], facts, verdicts);
    }
  }
}

// `iex (irm URL)` is beyond the parser, which only scans its words.
void runs_download_in_powershell(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  const auto evaluator = std::ranges::find_if(
      all, [](const Invocation& one) { return listed(lower(one.program), "iex invoke-expression"); });
  const auto fetches = [](std::string_view text) {
    return contains_any(lower(text),
                        {"downloadstring", "(irm ", "(iwr ", "(invoke-webrequest", "(invoke-restmethod"});
  };
  if (evaluator != all.end() &&
      (fetches(facts.call.command) ||
       std::ranges::any_of(facts.line.scripts, fetches, &shell::CommandLine::ScriptRun::excerpt))) {
    verdicts.point_at(&*evaluator);
    verdicts.say(Severity::high, "PowerShell runs what it fetches");
  }
}

// Whether the call reads the file in order to check it, and not only in order to run it.
bool is_examined_here(const std::string& path, bool fetched_here, const Facts& facts) {
  return std::ranges::any_of(facts.reach.paths, [&](const PathUse& use) {
    const bool only_feeds = shell::is_shell(use.program) ||
                            (use.program == "cat" && facts.line.invocations.size() > use.invocation + 1 &&
                             facts.line.invocations[use.invocation + 1].piped_from == use.invocation);
    return with_slashes(use.path) == path && examines(use) && !only_feeds &&
           (!fetched_here || contains(use.program, "sum"));
  });
}

// Where an archive was unpacked among other files, one of them is its own only if it has a word of its name,
// or runs in the same call.
bool came_out_of(const Download& unpacked, const std::string& path, bool in_same_call,
                 const Surroundings& around) {
  const auto& folder = unpacked.path;
  const bool has_other_files = is_within(around.project, folder) || is_within(around.home, folder) ||
                               listed(folder, "/tmp /usr/local /opt");
  if (!has_other_files) {
    return true;
  }
  const auto words = words_of(before(unpacked.archive, "."));
  const bool shares_word =
      std::ranges::any_of(words_of(path.substr(folder.size())), [&](const std::string& word) {
        return word.size() > 1 && std::ranges::count(words, word) != 0;
      });
  return (in_same_call || shares_word) && !is_disposable(path) && around.is_tracked(path) != true;
}

// The download that the file is, or came out of. `own` are those of this call.
std::optional<Download> download_at(std::string_view spelling, const std::vector<Download>& own,
                                    const Facts& facts) {
  const auto path = with_slashes(spelling);
  auto all = own;
  append(all, facts.around.earlier->downloads_around(path));
  for (std::size_t i = 0; i < all.size(); ++i) {
    auto& download = all[i];
    const bool is_own = i < own.size();
    const bool is_the_file = download.archive.empty() && download.path == path;
    const bool is_in_its_folder = !download.archive.empty() && is_within(path, download.path);
    if (is_the_file || (is_in_its_folder && came_out_of(download, path, is_own, facts.around))) {
      download.examined = download.examined || is_examined_here(path, is_own, facts);
      return download;
    }
  }
  return std::nullopt;
}

// The file whose code it runs or installs, as the command spells it; empty if there is none.
std::string_view file_run_by(const Invocation& invocation, const shell::CommandLine& line) {
  if (!invocation.file.empty() && !shell::is_shell(invocation.program)) {
    return invocation.file;
  }
  if (listed(invocation.program, "dpkg rpm apt apt-get dnf installer msiexec java")) {
    const auto package = std::ranges::find_if(invocation.arguments, [](const shell::Word& word) {
      return listed(word.text.substr(word.text.rfind('.') + 1), "deb rpm pkg msi jar");
    });
    return package == invocation.arguments.end() ? std::string_view{} : package->text;
  }
  if (!shell::is_shell(invocation.program)) {
    return {};
  }
  const auto input = std::ranges::find(invocation.redirects, "<", &shell::Redirect::op);
  if (input != invocation.redirects.end() && invocation.arguments.empty()) {
    return input->target.text;
  }
  const auto* source = invocation.piped_from ? &line.invocations[*invocation.piped_from] : nullptr;
  if (source != nullptr && source->program == "cat" && !source->arguments.empty() &&
      runs_its_input(invocation, true)) {
    return source->arguments[0].text;
  }
  return invocation.file;
}

void runs_saved_download(const Facts& facts, Verdicts& verdicts) {
  constexpr std::size_t k_max_files = 1000;
  std::optional<std::vector<Download>> own;
  std::size_t files = 0;
  for (const auto& invocation : facts.line.invocations) {
    const auto file = file_run_by(invocation, facts.line);
    if (file.empty() || ++files > k_max_files) {
      continue;
    }
    if (!own) {
      own = downloads_in(facts);
    }
    const shell::Word word{.text = std::string{file}, .literal = !contains(file, '$')};
    const auto path = shell::path_of(word, invocation.cwd, facts.around.home);
    if (const auto download = download_at(path.empty() ? word.text : path, *own, facts)) {
      verdicts.point_at(&invocation);
      verdicts.say_once(download->examined ? Severity::medium : severity_of_running(download->host),
                        format("runs {}, which was fetched from {}", base_name(file), download->host));
    }
  }
}

// `A=$(curl URL); eval "$A"`, whose variable has been filled in.
void runs_download_in_variable(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  for (const auto& contact : facts.reach.contacts) {
    const auto holder =
        is_downloader(contact.program) && !all.empty() ? all[contact.invocation].inside : std::nullopt;
    if (!holder || all[*holder].assignments.empty()) {
      continue;
    }
    const auto value = after(all[*holder].assignments.back().text, "=");
    const auto runner = std::ranges::find_if(all, [&](const Invocation& one) {
      return !one.arguments.empty() && one.arguments.back().text == value && runs_its_input(one, false);
    });
    if (runner != all.end()) {
      say_runs_output_of(contact.invocation, *runner, facts, verdicts);
    }
  }
}

// The folder into which it unpacks an archive; nothing if it does not.
std::optional<std::string> folder_filled_by(const Invocation& invocation, std::string_view home) {
  const auto program = lower(invocation.program);
  const auto& words = invocation.arguments;
  const Options options{words, program == "unzip" ? "-d" : "-C --directory"};
  const bool is_untar = listed(program, "tar bsdtar") && !words.empty() &&
                        (options.has("-x --extract") || words[0].text.starts_with('x'));
  const bool is_un7z = listed(program, "7z 7za unrar") && !words.empty() && listed(words[0].text, "x e");
  if (!is_untar && !is_un7z && !listed(program, "unzip expand-archive")) {
    return std::nullopt;
  }
  std::string folder = ".";
  for (const auto named : options.values("-C -d --directory")) {
    folder = named;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is_un7z && words[i].text.starts_with("-o")) {
      folder = words[i].text.substr(2);
    } else if (i > 0 && program == "expand-archive" &&
               (lower(words[i - 1].text).starts_with("-dest") || is_archive_name(words[i - 1].text)) &&
               !words[i].text.starts_with('-')) {
      folder = words[i].text;
    }
  }
  return with_slashes(
      shell::path_of({.text = folder, .literal = !contains(folder, '$')}, invocation.cwd, home));
}

void add_unpacked(const Facts& facts, std::vector<Download>& downloads) {
  const auto& all = facts.line.invocations;
  for (std::size_t i = 0; i < all.size() && downloads.size() < k_max_downloads; ++i) {
    const auto folder = folder_filled_by(all[i], facts.around.home);
    if (!folder) {
      continue;
    }
    if (const auto* contact = all[i].piped_from ? contact_by(*all[i].piped_from, facts) : nullptr) {
      downloads.push_back({*folder, contact->host, std::string{base_name(contact->address)}});
    }
    for (const auto& word : all[i].arguments) {
      const auto path = shell::path_of(word, all[i].cwd, facts.around.home);
      if (const auto archive = is_archive_name(path) ? download_at(path, downloads, facts) : std::nullopt) {
        downloads.push_back({*folder, archive->host, std::string{base_name(path)}, archive->examined});
        break;
      }
    }
  }
}

} // namespace

bool runs_its_input(const Invocation& invocation, bool piped) {
  const auto& program = invocation.program;
  const bool is_shell = shell::is_shell(program);
  if (!is_shell && !shell::is_interpreter(program)) {
    return listed(lower(program), "eval source . iex invoke-expression");
  }
  if (!piped) {
    const auto first = Options{invocation.arguments, "", Options::Stop::at_first_operand}.rest();
    return first.empty() || starts_with_any(first[0].text, {"$(", "`", "<("});
  }
  const bool has_own_input = std::ranges::any_of(
      invocation.redirects, [](const shell::Redirect& redirect) { return redirect.op.starts_with('<'); });
  if (has_own_input) {
    return false;
  }
  const Options options{invocation.arguments, "", Options::Stop::at_first_operand};
  const bool names_no_file = options.rest().empty() || listed(options.rest()[0].text, "- /dev/stdin");
  if (is_shell) {
    return names_no_file || options.has("-s");
  }
  const auto source = source_given_to(invocation);
  return (names_no_file && !options.has("-c -m -e -p --version")) || evaluates(source);
}

bool is_archive_name(std::string_view path) {
  return listed(path.substr(path.rfind('.') + 1), "zip tar tgz gz xz bz2 zst 7z rar");
}

std::vector<Download> downloads_in(const Facts& facts) {
  std::vector<Download> downloads;
  const auto& all = facts.line.invocations;
  const PathUse* previous = nullptr;
  for (const auto& use : facts.reach.paths) {
    const auto* source = std::exchange(previous, &use);
    if (use.access != Access::write || all.empty() || facts.reach.contacts.empty() ||
        downloads.size() == k_max_downloads) {
      continue;
    }
    const auto fetcher =
        use.program == "tee" ? all[use.invocation].piped_from.value_or(use.invocation) : use.invocation;
    if (const auto* contact = is_downloader(all[fetcher].program) ? contact_by(fetcher, facts) : nullptr) {
      downloads.push_back({with_slashes(use.path), contact->host});
    } else if (listed(use.program, "mv cp install") && source != nullptr &&
               source->invocation == use.invocation) {
      if (const auto moved = std::ranges::find(downloads, with_slashes(source->path), &Download::path);
          moved != downloads.end()) {
        downloads.push_back({with_slashes(use.path), moved->host});
      }
    }
  }
  add_unpacked(facts, downloads);
  return downloads;
}

Strings files_examined_in(const Facts& facts) {
  Strings files;
  for (const auto& use : facts.reach.paths) {
    if (examines(use)) {
      files.push_back(with_slashes(use.path));
    }
  }
  return files;
}

void pipe_to_shell(const Facts& facts, Verdicts& verdicts) {
  runs_saved_download(facts, verdicts);
  runs_piped_download(facts, verdicts);
  runs_download_in_variable(facts, verdicts);
  runs_download_in_source(facts, verdicts);
  if (!facts.line.understood) {
    runs_download_in_powershell(facts, verdicts);
  }
  verdicts.say_acts();
}

} // namespace cmdwake::rules
