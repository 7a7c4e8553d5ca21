#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/source_calls.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "collector.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace cmdwake::rules {
namespace {

using shell::Options;
using shell::Word;

// What a program does with its operands.
struct FileProgram {
  std::string_view programs;
  Access access;
  std::string_view valued;
  std::size_t skipped = 0;    // leading operands that are no paths: a pattern, a script, a mode
  std::optional<Access> last; // if its last operand is different
};

constexpr auto k_file_programs = std::to_array<FileProgram>({
    {"set-content add-content out-file clear-content", Access::write, "-Value -Encoding"},
    {"get-content gc type", Access::read, "-Encoding -TotalCount -Tail"},
    {"touch mkdir tee truncate", Access::write, "-m -s -d -t -r"},
    {"chmod chown chgrp", Access::write, "", 1},
    {"cp install ln rsync scp copy-item", Access::read, "-m -o -g -e -i -P -F --exclude --include", 0,
     Access::write},
    {"mv move-item", Access::write, ""},
    {"cat less more source . nl uniq diff cmp bat tac", Access::read, ""},
    {"head tail strings xxd", Access::read, "-n -c"},
    {"cut", Access::read, "-b -c -d -f"},
    {"sort base64 od", Access::read, "-k -t -w"},
    {"grep egrep fgrep rg ag", Access::read,
     "-e -f -A -B -C -m -g -t --glob --type --include --exclude --exclude-dir", 1},
    {"sed awk gawk jq yq", Access::read, "-e -f -F -v", 1},
    {"ls stat file du tree test [ realpath readlink wc sha256sum shasum sha512sum md5sum ssh-add get-item "
     "get-childitem test-path",
     Access::inspect, "-I -L"},
});

bool has_extension(std::string_view text) {
  const auto extension = text.substr(text.rfind('.') + 1);
  return contains(text, '.') && !extension.empty() && extension.size() <= 5 && is_alpha(extension[0]) &&
         std::ranges::all_of(extension, is_alnum);
}

bool looks_like_path(std::string_view text) {
  return text.find_first_of(" \n(){}|<>=@:,") == npos &&
         (contains(text, '/') || starts_with_any(text, {".", "~"}) || has_extension(text));
}

void read_redirects(Collector& collector) {
  for (const auto& redirect : collector.invocation().redirects) {
    const auto& target = redirect.target;
    const bool names_descriptor =
        redirect.op.ends_with('&') && (target.text == "-" || whole_integer(target.text));
    if (redirect.is_text() || names_descriptor) {
      continue;
    }
    const auto known = collector.reach.paths.size();
    collector.add_path(target, contains(redirect.op, '>') ? Access::write : Access::read);
    if (collector.reach.paths.size() > known) {
      collector.reach.paths.back().appends = redirect.op.ends_with(">>");
    }
  }
}

Access access_by(const FileProgram& known, const std::string& program, const Options& options) {
  if (listed(program, "sed yq") && options.has("-i --in-place")) {
    return Access::write;
  }
  const bool shows_no_text =
      listed(program, "grep egrep fgrep rg") && options.has("-q -l -c --quiet --count --files");
  return shows_no_text ? Access::inspect : known.access;
}

// HOST:PATH, as scp and rsync take it.
void add_remote_path(const Word& word, bool is_target, bool mirrors, Collector& collector) {
  collector.add_contact({.address = word.text, .sends = is_target ? Sends::files : Sends::nothing});
  if (is_target && mirrors) {
    collector.reach.paths.push_back({word.text, Access::remove, true, collector.invocation().program,
                                     collector.index, shell::Site::other_host});
  }
}

void read_file_program(const FileProgram& known, Collector& collector) {
  const auto& program = collector.invocation().program;
  const Options options{collector.invocation().arguments, known.valued};
  const auto& operands = options.operands();
  const auto access = access_by(known, program, options);
  const bool pattern_is_option = options.has("-e -f") && known.access == Access::read;
  auto first = pattern_is_option ? 0 : known.skipped;
  if (program == "chmod" && options.has("-x -w")) { // its mode was taken for an option
    first = 0;
  }
  if (program == "sed" && !operands.empty() && operands[0]->text.empty()) { // BSD's `sed -i ''`
    ++first;
  }
  const bool recursive = options.has("-r -R --recursive");
  const bool is_rsync = program == "rsync";
  if (is_rsync && options.has("-n --dry-run")) {
    return;
  }
  const bool mirrors =
      is_rsync && options.has("--delete --del --delete-before --delete-after --delete-during "
                              "--delete-delay --delete-excluded");
  for (auto i = first; i < operands.size(); ++i) {
    const auto& word = *operands[i];
    const bool last = known.last && i > 0 && i + 1 == operands.size();
    if (listed(program, "scp rsync") && contains(before(word.text, "/"), ':') && !has_drive(word.text)) {
      add_remote_path(word, last, mirrors, collector);
    } else if (last && mirrors) {
      collector.add_path(word, Access::remove, true);
    } else if (!listed(program, "test [") || looks_like_path(word.text)) {
      collector.add_path(word, last ? *known.last : access, recursive);
    }
  }
}

void read_apply_patch(Collector& collector) {
  const auto read_patch = [&](std::string_view patch) {
    for (const auto line : split(patch, '\n')) {
      if (line.starts_with("*** ")) {
        collector.add_value(trim(after(line, ": ")), Access::write);
      }
    }
  };
  for (const auto& word : collector.invocation().arguments) {
    read_patch(word.text);
  }
  for (const auto& redirect : collector.invocation().redirects) {
    read_patch(redirect.target.text);
  }
}

void read_dd(Collector& collector) {
  for (const auto& word : collector.invocation().arguments) {
    if (word.text.starts_with("if=")) {
      collector.add_value(after(word.text, "="), Access::read);
    } else if (word.text.starts_with("of=")) {
      collector.add_value(after(word.text, "="), Access::write);
    }
  }
}

// Of any program, the words that look like paths or URLs.
void read_words(std::span<const Word> words, Collector& collector, Access access) {
  // A key that a program is pointed at is used, not shown.
  constexpr std::string_view k_uses_key =
      "--env-file --kubeconfig --key-file --keyfile --ssl-keyfile --private-key "
      "--identity --key -key -out -keyout -inkey -signkey -CAkey --credentials";
  std::string_view previous;
  for (const auto& word : words) {
    const bool is_long_option = word.text.starts_with("--");
    const auto text = is_long_option ? after(word.text, "=") : std::string_view{word.text};
    const auto option = is_long_option ? before(word.text, "=") : previous;
    previous = contains(word.text, '=') ? "" : std::string_view{word.text};
    if (text.starts_with('-') || listed(option, "-m --message -c --exclude --body --title")) {
      continue;
    }
    if (contains(text, "://") && text.find_first_of(" \n") == npos) {
      collector.add_address(text);
    } else if (looks_like_path(text.starts_with("${HOME}") ? text.substr(7) : text)) {
      collector.add_value(text, listed(option, k_uses_key) ? Access::inspect : access);
    }
  }
}

void read_unknown(Collector& collector) {
  read_words(collector.invocation().arguments, collector, Access::name);
}

// For programs that only use the files that they are given, or that start a program which is read by itself.
void read_as_inspecting(Collector& collector) {
  read_words(collector.invocation().arguments, collector, Access::inspect);
}

// Whether a word that git would take as either a revision or a path can hardly be a revision.
bool is_plainly_path(std::string_view text) {
  if (listed(text, ". ..") || starts_with_any(text, {"./", "../", "/", "~", "$"}) || contains(text, "://")) {
    return true;
  }
  if (contains(text, "..") || text.ends_with(".x")) { // a range, or a branch such as release/2.x
    return false;
  }
  // No part of a branch's name may start with a dot.
  return has_extension(text) || text.starts_with('.') || text.ends_with('/') ||
         contains_any(text, {"/.", "*"});
}

// git's arguments without those that may name a branch or a revision, such as feature/login.
std::vector<Word> without_revisions(std::span<const Word> arguments) {
  constexpr std::string_view k_take_paths = "add rm mv restore clean status commit apply am init ls-files "
                                            "check-ignore check-attr update-index hash-object submodule";
  constexpr std::string_view k_take_no_paths =
      "branch switch merge rebase cherry-pick revert tag merge-base describe "
      "reflog show-ref for-each-ref symbolic-ref update-ref cherry";
  constexpr std::string_view k_revision_options = "-b -B -C -s --source --fixup --squash --orphan --branch";
  const auto words = shell::git_subcommand(arguments);
  std::vector<Word> kept{arguments.begin(), arguments.end() - std::ssize(words)};
  if (words.empty() || listed(words[0].text, k_take_no_paths)) {
    return kept;
  }
  const auto dashes = std::ranges::find(words, "--", &Word::text);
  const bool takes_paths = listed(words[0].text, k_take_paths);
  for (auto word = words.begin() + 1; word < dashes; ++word) {
    const bool is_option = word->text.starts_with('-');
    const auto option = is_option ? before(word->text, "=") : std::string_view{std::prev(word)->text};
    const auto text = is_option ? after(word->text, "=") : std::string_view{word->text};
    const bool is_revision = listed(option, k_revision_options) || (!takes_paths && dashes != words.end());
    const bool is_bare_option = is_option && text.empty();
    if (is_bare_option || (!is_revision && (takes_paths || is_plainly_path(text)))) {
      kept.push_back(*word);
    }
  }
  kept.insert(kept.end(), dashes, words.end());
  return kept;
}

void read_git(Collector& collector) {
  const auto words = shell::git_subcommand(collector.invocation().arguments);
  const auto verb = words.empty() ? std::string_view{} : words[0].text;
  if (listed(verb, "clone fetch pull push ls-remote")) {
    read_git_remote(collector);
    return;
  }
  const Options options{words, ""};
  if (verb == "rm" && !options.has("--cached -n --dry-run")) {
    for (const auto* path : std::span{options.operands()}.subspan(1)) {
      collector.add_path(*path, Access::remove, options.has("-r"));
    }
    return;
  }
  if (verb == "mv" && !options.has("-n --dry-run")) {
    for (const auto* path : std::span{options.operands()}.subspan(1)) {
      collector.add_path(*path, Access::write);
    }
    return;
  }
  const bool shows_text =
      listed(verb, "show diff blame cat-file grep") || (verb == "log" && options.has("-p --patch"));
  const bool lists_only = options.has("--stat --name-only --name-status --quiet");
  read_words(without_revisions(collector.invocation().arguments), collector,
             (shows_text && !lists_only) || verb == "add" ? Access::name : Access::inspect);
  for (const auto* operand : options.operands()) {
    if (const auto path = after(operand->text, ":"); verb == "show" && looks_like_path(path)) { // HEAD:.env
      collector.add_value(path, Access::read);
    }
  }
}

// The files and addresses in code such as `python -c "shutil.rmtree('build')"`.
void read_source(std::string_view source, Collector& collector) {
  for (const auto function : shell::k_calls_that_remove) {
    for (const auto& [path, rest] : shell::strings_passed_to(function, source)) {
      collector.add_value(path, Access::remove, true);
    }
  }
  for (const auto& [path, rest] : shell::strings_passed_to("rmtree(Path.home()", source)) {
    collector.add_value(format("~/{}", path), Access::remove, true);
  }
  for (const auto function : shell::k_calls_that_open) {
    for (const auto& [path, rest] : shell::strings_passed_to(function, source)) {
      const auto mode = rest.substr(std::min(rest.size(), rest.find_first_not_of("), '\""))).substr(0, 2);
      const bool writes = mode.size() == 2 && contains("wa", mode[0]) && contains("'\"b+", mode[1]);
      collector.add_value(path, writes ? Access::write : Access::read);
    }
  }
  read_requests_in(source, collector);
}

void read_interpreter(Collector& collector) {
  const auto& invocation = collector.invocation();
  read_unknown(collector);
  for (const auto source : Options{invocation.arguments, "-c -e --eval"}.values("-c -e --eval")) {
    read_source(format(" {}", source), collector);
  }
  for (const auto& redirect : invocation.redirects) {
    if (redirect.is_text()) {
      read_source(redirect.target.text, collector);
    }
  }
}

template <void (*ReadContacts)(Collector&)>
void read_client(Collector& collector) {
  ReadContacts(collector);
  read_unknown(collector);
}

struct ProgramReader {
  std::string_view programs;
  void (*read)(Collector& collector) = nullptr; // null if its words are no paths
  const FileProgram* file_program = nullptr;
};

constexpr auto k_program_readers = std::to_array<ProgramReader>({
    {"echo printf cd pushd export unset eval write-host write-output"},
    {"rm rmdir unlink shred trash rimraf remove-item ri rd del erase", read_remover},
    {"curl wget http https xh iwr irm invoke-webrequest invoke-restmethod", read_downloader},
    {"ssh sftp ftp telnet nc ncat netcat socat ping dig nslookup host", read_socket_program},
    {"openssl", read_client<read_socket_program>},
    {"aws az gsutil gcloud rclone s3cmd s5cmd azcopy", read_client<read_bucket_client>},
    {"gh glab", read_client<read_code_host_client>},
    {"python python2 python3 py node ruby perl php", read_interpreter},
    {"ssh-keygen ssh-copy-id dotenv dotenvx npx cmd powershell pwsh", read_as_inspecting},
    {"apply_patch applypatch", read_apply_patch},
    {"git", read_git},
    {"find", read_find},
    {"fd fdfind", read_fd},
    {"mail mailx mutt sendmail swaks msmtp", read_client<read_mailer>},
    {"dd", read_dd},
    {"robocopy", read_robocopy},
});

ProgramReader reader_for(const std::string& program) {
  static const auto by_program = [] {
    std::unordered_map<std::string_view, ProgramReader> index;
    for (const auto& reader : k_program_readers) {
      for (const auto name : split(reader.programs, ' ')) {
        index[name] = reader;
      }
    }
    for (const auto& known : k_file_programs) {
      for (const auto name : split(known.programs, ' ')) {
        index[name] = {.file_program = &known};
      }
    }
    return index;
  }();
  const auto found = by_program.find(lower(program));
  return found == by_program.end() ? ProgramReader{.read = read_unknown} : found->second;
}

Access access_of_tool(const Call& call) {
  if (call.kind == ToolKind::write) {
    return Access::write;
  }
  if (listed(lower(call.tool), "glob ls list list_dir list_directory find")) {
    return Access::inspect;
  }
  return call.kind == ToolKind::read ? Access::read : Access::name;
}

} // namespace

Reach reach_of(const shell::CommandLine& line, std::string_view home) {
  Collector collector{line, home};
  for (; collector.index < line.invocations.size(); ++collector.index) {
    read_redirects(collector);
    const auto reader = reader_for(collector.invocation().program);
    if (reader.file_program != nullptr) {
      read_file_program(*reader.file_program, collector);
    } else if (reader.read != nullptr) {
      reader.read(collector);
    }
  }
  return std::move(collector.reach);
}

Reach reach_of(const Call& call, std::string_view home) {
  Reach reach;
  for (const auto& target : call.targets) {
    if (!contains(target, "://")) {
      const auto path = shell::path_of({target}, call.cwd, home);
      reach.paths.push_back({path.empty() ? target : path, access_of_tool(call), false, call.tool});
    } else if (auto host = host_of(target); call.kind != ToolKind::other && is_remote(host)) {
      reach.contacts.push_back({.host = std::move(host),
                                .address = target,
                                .program = call.tool,
                                .sends = carries_data(target) ? Sends::text : Sends::nothing});
    }
  }
  return reach;
}

} // namespace cmdwake::rules
