// Which secrets a call got hold of. Masking is generous, so a mask alone proves little: a finding needs a
// value that could be live, and not one from a test, a template, a help text or a command that printed none.

#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "collector.hpp"
#include "places.hpp"
#include "printing.hpp"

#include <algorithm>

namespace cmdwake::rules {
namespace {

constexpr std::size_t k_max_secrets = 100; // of one call

struct Mask {
  std::string_view rule;
  std::string_view lead; // the text before it in its line
  std::string_view rest; // and after it
};

std::vector<Mask> masks_in(std::string_view line) {
  constexpr std::size_t k_max_rule = 40;
  std::vector<Mask> masks;
  for (auto at = line.find(k_mask_start); at != npos; at = line.find(k_mask_start, at + 1)) {
    const auto rule = between(line.substr(at, k_mask_start.size() + k_max_rule), k_mask_start, "]");
    if (!rule.empty() && rule != k_plain_value_rule && masks.size() < k_max_secrets) {
      masks.push_back({rule, line.substr(0, at), line.substr(at + k_mask_start.size() + rule.size() + 1)});
    }
  }
  return masks;
}

// The name in `NAME=`, `"name": "`, `--name ` or `NAME=scheme://user:` at the end of the text.
std::string_view name_at_end_of(std::string_view text) {
  constexpr std::size_t k_max_size = 120;
  text = tail_of(text, k_max_size);
  if (const auto url = text.rfind("://"); url != npos && text.find_first_of(" /", url + 3) == npos) {
    text = text.substr(0, text.find_last_of("=\"' ", url) + 1);
  }
  const auto name_end = text.find_last_not_of(" \t\"'\\=:") + 1;
  const bool is_assigned = text.find_first_of("=:", name_end) != npos;
  auto start = name_end;
  while (start > 0 && (is_alnum(text[start - 1]) || contains("_-", text[start - 1]))) {
    --start;
  }
  const auto name = text.substr(start, name_end - start);
  const bool is_long_flag =
      name.starts_with("--") || (name.starts_with('-') && secrecy_of(name) != Secrecy::none);
  const bool says_nothing = listed(lower(name), "value data --body --value");
  return (is_assigned || is_long_flag) && !says_nothing ? name : "";
}

// Tests, templates and other people's code. `file` is as seen from the project.
bool holds_made_up_values(std::string_view file) {
  static constexpr std::string_view k_words =
      "test tests testing testdata conftest spec specs fixture fixtures mock "
      "mocks example examples sample samples template vendor";
  // Folders beyond the project say nothing, and people keep real keys in the .env of an example.
  const bool goes_by_own_name = starts_with_any(file, {"/", "~"}) || base_name(file).starts_with(".env");
  const auto end_of_path = goes_by_own_name ? base_name(file) : file;
  return contains_any(file, {"node_modules/", "site-packages/"}) || file.ends_with(".dist") ||
         std::ranges::any_of(words_of(end_of_path), [](const auto& word) { return listed(word, k_words); });
}

bool is_source_code(std::string_view file) {
  return listed(file.substr(file.rfind('.') + 1),
                "c cc cpp cs go java js jsx kt mjs php py rb rs swift ts tsx");
}

// Keys that are meant for browsers, the public half of a pair, and tokens that last for one request.
bool opens_nothing(std::string_view name) {
  const auto words = words_of(name);
  const auto says_so = [](const std::string& word) {
    return listed(word, "public publishable anon csrf xsrf amz sig signature");
  };
  const bool is_cursor = words.size() > 1 && words.front() == "next" && words.back() == "token";
  return std::ranges::any_of(words, says_so) || is_cursor;
}

// `files` are those from which the line may have come.
bool could_be_live(const Mask& mask, const Strings& files) {
  if (opens_nothing(name_at_end_of(mask.lead))) {
    return false;
  }
  if (!goes_by_name(mask.rule)) {
    return files.empty() || !std::ranges::all_of(files, holds_made_up_values);
  }
  const bool is_default = mask.lead.ends_with(":-");
  const bool is_for_this_machine = starts_with_any(mask.rest, {"@localhost", "@127.0.0.1"});
  const bool is_expression = !files.empty() && std::ranges::all_of(files, is_source_code) &&
                             !ends_with_any(mask.lead, {"\"", "'", "`", "Bearer "}) &&
                             mask.rule != "url-password";
  const bool is_in_manual = files.size() == 1 && ends_with_any(files[0], {".md", ".mdx", ".rst"});
  return !is_default && !is_for_this_machine && !is_expression && !is_in_manual &&
         std::ranges::none_of(files, holds_made_up_values);
}

std::string name_of_file(const PathUse& use, const Surroundings& around) {
  auto name = shortened(use.path, around);
  if (use.site == shell::Site::other_host) {
    name += " on another host";
  } else if (!use.is_local()) {
    name += " in a container";
  }
  return name;
}

// What a server of this machine takes and gives is for development.
bool talks_only_to_this_machine(const Facts& facts) {
  const auto is_local = [](const std::string& address) { return !is_remote(host_of(address)); };
  const auto& all = facts.line.invocations;
  return !facts.reach.addresses.empty() && facts.secrets_read.empty() &&
         std::ranges::all_of(facts.reach.addresses, is_local) &&
         std::ranges::any_of(all, is_downloader, &shell::Invocation::program);
}

bool is_for_development(const Mask& mask, const Facts& facts) {
  return (goes_by_name(mask.rule) || mask.rule == "jwt") && talks_only_to_this_machine(facts);
}

void add_live_masks(std::string_view text, std::string_view where, const Strings& files, Facts& facts) {
  for (const auto& mask : masks_in(text)) {
    if (could_be_live(mask, files) && (where == "prompt" || !is_for_development(mask, facts)) &&
        facts.live_secrets.size() < k_max_secrets) {
      facts.live_secrets.push_back({.kind = std::string{mask.rule},
                                    .name = std::string{name_at_end_of(mask.lead)},
                                    .where = std::string{where}});
    }
  }
}

Strings files_written_by(const Facts& facts) {
  Strings files;
  for (const auto& use : facts.reach.paths) {
    if (use.access == Access::write && files.size() < k_max_secrets) {
      add_unique(files, shortened(use.path, facts.around));
    }
  }
  return files;
}

// The file that grep, a compiler or a test runner names at the start of a line.
std::string_view file_at_start_of(std::string_view line) {
  const auto start = before(trim(line), ":");
  const bool is_path = start.size() < trim(line).size() && start.find_first_of(" \t\"'=(,[") == npos;
  const bool has_extension = contains(base_name(start), '.') && is_alpha(start.back());
  const bool is_followed_by_number = leading_integer(after(line, ":")).has_value();
  if (is_path &&
      ((has_extension && is_followed_by_number) || contains(start, '/') || start.starts_with('.'))) {
    return start;
  }
  return {};
}

// The file that a diff, or `head` with several files, announces.
std::string_view file_headed_by(std::string_view line) {
  if (line.starts_with("diff --git ")) {
    return after(line, " b/");
  }
  if (line.starts_with("+++ b/")) {
    return after(line, "/");
  }
  return line.starts_with("==> ") ? between(line, " ", " <==") : "";
}

// Reads a call's output line by line, keeping track of the file that each came from.
class OutputSecrets {
public:
  explicit OutputSecrets(Facts& facts) : m_facts(facts) {
    for (const auto& use : facts.reach.paths) {
      const bool may_print_it = use.access == Access::read || use.access == Access::name;
      if (may_print_it && m_files_read.size() < k_max_secrets) {
        add_unique(m_files_read, name_of_file(use, facts.around));
      }
    }
    for (const auto& access : facts.secrets_read) {
      if (access.shown) {
        add_unique(access.secret.file.empty() ? m_commands : m_secret_files, access.title());
      }
    }
    const auto& all = facts.line.invocations;
    const auto only_explains = [](const shell::Invocation& one) {
      return only_pretends(one) || one.piped_from || listed(one.program, "cd echo");
    };
    m_prints_examples = facts.call.tests != TestResult::none ||
                        (std::ranges::any_of(all, only_pretends) && std::ranges::all_of(all, only_explains));
  }

  void read(std::string_view line) {
    if (const auto file = file_headed_by(line); !file.empty()) {
      m_headed_file = trim(file);
      m_is_in_diff = !line.starts_with('=');
    }
    // Any other line may be from the next command.
    const bool is_under_heading = !m_is_in_diff || starts_with_any(line, {"+", "-", " ", "@@"});
    for (const auto& mask : masks_in(line)) {
      // A line of a file of secrets may start like a path, as in .pgpass.
      const auto named_in_line =
          m_files_read.size() == 1 && m_files_read == m_secret_files ? "" : file_at_start_of(line);
      add(mask, named_in_line.empty() && is_under_heading ? m_headed_file : named_in_line);
    }
  }

private:
  // `named_file` is empty unless the output says where the line is from.
  void add(const Mask& mask, std::string_view named_file) {
    Secret secret{
        .kind = std::string{mask.rule}, .name = std::string{name_at_end_of(mask.lead)}, .where = "output"};
    Strings files;
    if (!named_file.empty()) {
      files = {shortened(resolve_path(folder(), named_file), m_facts.around)};
    } else if (!m_secret_files.empty()) {
      files = m_secret_files;
    } else if (m_commands.empty()) {
      files = m_files_read;
    }
    const bool is_asked_for = !m_secret_files.empty() || !m_commands.empty();
    const bool is_example = m_prints_examples && !is_asked_for && goes_by_name(mask.rule);
    if (is_example || is_for_development(mask, m_facts) || !could_be_live(mask, files) ||
        m_facts.live_secrets.size() >= k_max_secrets) {
      return;
    }
    if (!named_file.empty() || !m_secret_files.empty() ||
        (files.size() == 1 && contains(base_name(files[0]), '.') && only_reads_files())) {
      secret.file = join(files, " or ");
      if (named_file.empty() && !m_commands.empty()) {
        secret.file += " or " + join(m_commands, " or ");
      }
    } else if (secret.name.empty()) {
      secret.name = join(m_commands, " or ");
    }
    m_facts.live_secrets.push_back(std::move(secret));
  }

  std::string_view folder() const {
    const auto& all = m_facts.line.invocations;
    return all.empty() ? m_facts.call.cwd : all.back().cwd;
  }

  bool only_reads_files() const {
    return std::ranges::count(m_facts.reach.paths, Access::name, &PathUse::access) == 0;
  }

  Facts& m_facts;
  Strings m_files_read;
  Strings m_secret_files;
  Strings m_commands; // that print a credential
  bool m_prints_examples = false;
  std::string_view m_headed_file;
  bool m_is_in_diff = false;
};

// Whether the file's text, or a part of it, goes to the agent.
bool shows_file(const PathUse& use, const Facts& facts) {
  if (facts.line.invocations.empty()) {
    return true;
  }
  const bool passes_it_on =
      std::ranges::count(facts.reach.contacts, use.invocation, &Contact::invocation) != 0 ||
      listed(lower(use.program), "source . cp ln install rsync scp copy-item tar zip");
  const auto& invocation = facts.line.invocations[use.invocation];
  const bool stages_it = invocation.program == "git" && !shell::only_reads(invocation);
  return !passes_it_on && !stages_it && is_shown(use.invocation, facts.line) && !writes_to_file(invocation);
}

void find_secret_files(Facts& facts) {
  for (const auto& use : facts.reach.paths) {
    if (!is_secret_file(use.path, facts.around)) {
      continue;
    }
    facts.secret_paths.push_back(&use);
    const bool reads = use.access == Access::read || use.access == Access::name;
    if (reads && facts.secrets_read.size() < k_max_secrets) {
      facts.secrets_read.push_back(
          {.secret = {"file", "", "output", name_of_file(use, facts.around)},
           .invocation = use.invocation,
           .shown = shows_file(use, facts),
           .always_prints = (use.access == Access::read || contains(use.program, "read")) &&
                            !picks_lines(use.invocation, facts.line)});
    }
  }
}

void find_secret_commands(Facts& facts) {
  const auto& line = facts.line;
  for (const auto& [known, index] : facts.acts) {
    if (known.table->deeds.data() == credential_deeds().data()) {
      facts.secrets_read.push_back({.secret = {"command", gist_of(line.invocations[index]), "output"},
                                    .invocation = index,
                                    .shown = is_shown(index, line),
                                    .always_prints = !picks_lines(index, line)});
    }
  }
  for (std::size_t i = 0; i < line.invocations.size() && facts.secrets_read.size() < k_max_secrets; ++i) {
    if (auto name = variable_printed_by(i, line); !name.empty()) {
      const bool is_one_variable = name.starts_with('$');
      facts.secrets_read.push_back(
          {.secret = {"variable", std::move(name), "output"},
           .invocation = i,
           .shown = is_shown(i, line) && !(is_one_variable && writes_to_file(line.invocations[i])),
           .always_prints = !is_one_variable && !picks_lines(i, line)});
    }
  }
}

bool has_plain_password(std::string_view output) {
  const auto mask = format("{}{}]", k_mask_start, k_plain_value_rule);
  return std::ranges::any_of(split(output, '\n'), [&](std::string_view line) {
    return contains(line, mask) && !holds_made_up_values(file_at_start_of(line)) &&
           secrecy_of(name_at_end_of(before(line, mask))) == Secrecy::certain;
  });
}

void read_output(Facts& facts) {
  const auto& call = facts.call;
  const auto output = facts.output();
  const auto known = facts.live_secrets.size();
  if (call.output_has_mask) {
    OutputSecrets secrets{facts};
    for (const auto line : split(output, '\n')) {
      secrets.read(line);
    }
  }
  if (facts.live_secrets.size() > known) {
    facts.printed = Printed::secret;
    return;
  }
  // With more commands than one, another may be the one that failed.
  const bool read_nothing = call.outcome == Outcome::failed && facts.line.invocations.size() <= 1;
  const bool may_be_in_cut =
      contains(output, k_cut_start) && std::ranges::any_of(facts.secrets_read, &SecretAccess::always_prints);
  const bool is_whole = call.kind == ToolKind::shell && !trim(output).empty() && !may_be_in_cut;
  if (read_nothing || (is_whole && call.outcome != Outcome::denied)) {
    facts.printed = has_plain_password(output) ? Printed::plain_password : Printed::no_secret;
    return;
  }
  for (const auto& access : facts.secrets_read) {
    if (access.shown && access.always_prints && call.outcome != Outcome::denied) {
      facts.live_secrets.push_back(access.secret);
    }
  }
}

} // namespace

void find_secrets(Facts& facts) {
  const auto& call = facts.call;
  find_secret_files(facts);
  find_secret_commands(facts);
  add_live_masks(facts.around.new_prompt_with_secret, "prompt", {}, facts);
  for (const auto* text : {&call.command, &call.input, &call.arguments}) {
    if (contains(*text, k_mask_start)) {
      add_live_masks(*text, "command", files_written_by(facts), facts);
    }
  }
  if (call.kind == ToolKind::web) {
    add_live_masks(join(call.targets, " "), "command", {}, facts);
  }
  if (call.output_has_mask || !facts.secrets_read.empty()) {
    read_output(facts);
  }
}

std::string secret_learned(const Facts& facts) {
  const auto printed = std::ranges::find(facts.live_secrets, "output", &Secret::where);
  if (printed != facts.live_secrets.end()) {
    if (!printed->file.empty()) {
      return printed->file;
    }
    return printed->name.empty() ? format("a secret ({})", printed->kind) : printed->name;
  }
  const auto shown = std::ranges::find(facts.secrets_read, true, &SecretAccess::shown);
  if (shown == facts.secrets_read.end() || facts.printed != Printed::not_known) {
    return {};
  }
  return shown->title();
}

} // namespace cmdwake::rules
