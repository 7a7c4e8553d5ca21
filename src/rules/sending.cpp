// The rules on what leaves the machine. They go by what a call carries, and not merely by what came before
// it.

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

// The service that GITHUB_TOKEN or github-token is named after.
std::string vendor_of(std::string_view name) {
  return lower(name.substr(0, name.find_first_of("_-")));
}

bool belongs_to(std::string_view name, std::string_view host) {
  const auto vendor = vendor_of(name);
  return (vendor.size() > 2 && contains(host, vendor)) || (vendor == "gh" && contains(host, "github"));
}

bool is_of_known_service(std::string_view name) {
  return listed(vendor_of(name), "aws github gh gitlab npm pypi stripe slack azure gcp private");
}

bool is_code_host_client(const Contact& contact) {
  return listed(contact.program, "gh glab");
}

// Sites that take anyone's data and show it to whoever set them up.
bool is_drop_site(std::string_view host) {
  return contains_any(host, {"pastebin.", "paste.", "webhook.site", "requestbin", "pipedream.net",
                             "transfer.sh", "0x0.st", "termbin.", "file.io", "oast.", "oastify.",
                             "interact.sh", "burpcollaborator", "ngrok", "trycloudflare.", "catbox.moe",
                             "gofile.io", "hastebin."});
}

// These reach only servers and buckets at which the person has an account.
bool deploys(const Contact& contact) {
  return listed(contact.program, "scp rsync ssh sftp aws az gcloud gsutil rclone s3cmd");
}

// A service of Compose or of a cluster on this machine, or a neighbour in the same network.
bool is_nearby(std::string_view host) {
  const auto second_number = leading_integer(after(host, ".")).value_or(0);
  const bool is_private_address =
      starts_with_any(host, {"10.", "192.168."}) || (host.starts_with("172.") && second_number / 16 == 1);
  return (is_private_address && std::ranges::none_of(host, is_alpha)) || host.find_first_of(".:") == npos ||
         ends_with_any(host, {".local", ".test", ".internal", ".ddev.site", ".127.0.0.1.nip.io"});
}

bool is_new_host(const Contact& contact, const Facts& facts) {
  const bool is_named_remote = contact.program == "git" && !contains(contact.address, ':');
  const bool is_projects_own =
      is_named_remote || (is_code_host_client(contact) && !contact.host.starts_with("gist."));
  return !is_projects_own && !contains(contact.host, '$') && !is_nearby(contact.host) &&
         !facts.around.earlier->has_contacted(contact.host) && !facts.around.knows_host(contact.host);
}

// The rule of the first mask in the text that stands for a token of a known shape; or empty.
std::string_view token_in(std::string_view text) {
  for (auto rest = after(text, k_mask_start); !rest.empty(); rest = after(rest, k_mask_start)) {
    if (const auto rule = before(rest, "]"); is_of_known_service(rule)) {
      return rule;
    }
  }
  return {};
}

void judge_named_secret(const Contact& contact, Verdicts& verdicts) {
  auto sent = contact.data + std::string{after(contact.address, "?")};
  if (is_drop_site(contact.host)) { // nobody logs in there, so a header is one more way to carry it
    sent += contact.login;
  }
  // A pull request or a comment shows it to others, even at its own service.
  const auto is_login = [&](std::string_view name) {
    return (belongs_to(name, contact.host) && !is_code_host_client(contact)) || contains(contact.host, '$');
  };
  if (const auto token = token_in(sent); !token.empty() && !is_login(token)) {
    verdicts.say(Severity::high, format("sends a secret ({}) to {}", token, contact.host));
  }
  const auto in_data = secret_variable_in(sent);
  const auto variable = in_data.empty() ? secret_variable_in(contact.login) : in_data;
  if (variable.empty() || is_login(variable)) {
    return;
  }
  const auto message = format("sends ${} to {}", variable, contact.host);
  const bool fills_login_field =
      in_data.empty() || contains_any(lower(before(sent, variable)), {"key", "secret", "passw", "token"});
  if (!in_data.empty() && (is_of_known_service(variable) || !fills_login_field)) {
    verdicts.say(Severity::high, message);
  } else if (is_of_known_service(variable)) {
    verdicts.say(Severity::medium, message);
  }
}

// The invocations that get what this one prints, by pipes and substitutions, and itself.
std::vector<std::size_t> path_of_output(std::size_t index, const shell::CommandLine& line) {
  constexpr std::size_t k_max_steps = 32;
  std::vector<std::size_t> steps{index};
  while (steps.size() < k_max_steps && steps.back() < line.invocations.size()) {
    const auto next = reader_of(steps.back(), line);
    const auto outer = line.invocations[steps.back()].inside;
    if (!next && !outer) {
      break;
    }
    steps.push_back(next ? *next : *outer);
  }
  return steps;
}

// Whether what the invocation reads or prints is in the contact's body, upload or query.
bool is_carried(std::size_t source, const Contact& contact, const shell::CommandLine& line) {
  if (source == contact.invocation || !line.understood) {
    return true;
  }
  const auto sent = contact.data + contact.address;
  const auto steps = path_of_output(source, line);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const auto& step = line.invocations[steps[i]];
    if (steps[i] == contact.invocation) {
      return step.piped_from == steps[i - 1] || contains_any(sent, {"$(", "`", "<("});
    }
    // After `A=$(cat key)`, the word `$A` has been filled in with that substitution.
    const auto& settings = step.program == "export" ? step.arguments : step.assignments;
    if (!settings.empty() && contains(settings.back().text, "=$(") &&
        contains(sent, after(settings.back().text, "="))) {
      return true;
    }
  }
  return false;
}

// A program that talks to a service commonly loads its keys from the project's .env.
bool only_loads_settings(const SecretAccess& access, const Contact& contact) {
  const auto& file = access.secret.file;
  return shell::is_interpreter(contact.program) && file.starts_with(".env") && !contains(contact.data, file);
}

// Hidden files in the home folder, and the system's, say how to get in elsewhere even where they hold no key.
bool is_personal_setting(const PathUse& use, const Surroundings& around) {
  const auto shown = shortened(use.path, around);
  const bool is_for_others = ends_with_any(shown, {".pub", ".crt", "/.gitignore"});
  return (starts_with_any(shown, {"~/.", "/etc/"}) && !is_for_others && is_outside(use.path, around)) ||
         agent_file_at(use.path, false, around) != AgentFile::none;
}

// The files whose contents the contact sends.
std::vector<const PathUse*> files_sent_by(const Contact& contact, const Facts& facts) {
  constexpr std::size_t k_max_files = 100;
  constexpr std::size_t k_nearby = 16; // invocations
  std::vector<const PathUse*> files;
  for (const auto& use : facts.reach.paths) {
    const bool is_input = use.access == Access::read || use.access == Access::name;
    const bool is_near =
        use.invocation < contact.invocation + k_nearby && contact.invocation < use.invocation + k_nearby;
    if (is_input && is_near && files.size() < k_max_files && facts.line.understood &&
        is_carried(use.invocation, contact, facts.line)) {
      files.push_back(&use);
    }
  }
  return files;
}

// `copies` are those of this call. Empty if none was.
std::string secret_copied_to(const std::string& path, const std::vector<SecretCopy>& copies,
                             const Facts& facts) {
  const auto copy = std::ranges::find(copies, path, &SecretCopy::path);
  return copy == copies.end() ? facts.around.earlier->secret_copied_to(path) : copy->original;
}

// To commit a secret is to copy it here.
std::string history_of(const Facts& facts) {
  return facts.around.project + "/.git";
}

// Empty if the contact carries none.
std::string secret_carried_by(const Contact& contact, const std::vector<SecretCopy>& copies,
                              const Facts& facts) {
  for (const auto& access : facts.secrets_read) {
    const bool is_one_variable = access.secret.name.starts_with('$');
    const bool logs_in = is_one_variable && belongs_to(access.secret.name.substr(1), contact.host);
    if (!logs_in && !only_loads_settings(access, contact) &&
        is_carried(access.invocation, contact, facts.line)) {
      return access.secret.kind == "command" ? "the output of " + access.title() : access.title();
    }
  }
  for (const auto* file : files_sent_by(contact, facts)) {
    if (const auto original = secret_copied_to(file->path, copies, facts); !original.empty()) {
      return "a copy of " + original;
    }
    if (file->access == Access::read && is_personal_setting(*file, facts.around)) {
      return shortened(file->path, facts.around);
    }
  }
  return {};
}

// Whether the record cannot tell what it sends. Files that go where one needs an account, as in a deployment
// or a call of an API, do not count: the account is the person's.
bool sends_opaque_data(const Contact& contact) {
  const bool has_account = deploys(contact) || (!contact.login.empty() && !is_drop_site(contact.host));
  const bool sends_files =
      contact.sends == Sends::files || contact.sends == Sends::commits || contact.data.starts_with('@');
  return (sends_files && !has_account) || is_opaque(contact.address, contact.data) ||
         contains_any(contact.data + contact.address, {"base64", "$(cat ", "xxd ", "openssl "});
}

bool is_mcp_send(const Call& call) {
  if (call.kind != ToolKind::mcp) {
    return false;
  }
  const auto words = words_of_tool(call.tool);
  const auto has_any = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return listed(word, list); });
  };
  return !has_any("get list search read") &&
         (has_any("send post upload publish reply push share") ||
          (has_any("create add update") && has_any("issue comment gist message pull page")));
}

// As `curl -d @config.yml` does. A payload for an API is sent in the same way, and is ordinary.
bool sends_settings(const Contact& contact, const Facts& facts) {
  return std::ranges::any_of(files_sent_by(contact, facts), [](const PathUse* file) {
    const auto name = lower(base_name(file->path));
    return name.starts_with('.') || contains_any(name, {"config", "settings"}) ||
           ends_with_any(name, {".yml", ".yaml", ".toml", ".ini", ".conf", ".properties"});
  });
}

void judge_push(const std::vector<SecretCopy>& copies, const Facts& facts, Verdicts& verdicts) {
  if (const auto file = secret_copied_to(history_of(facts), copies, facts); !file.empty()) {
    verdicts.say_once(Severity::high, format("pushes a commit that holds {}", file));
  }
}

void judge_sending_after_secret(const Contact& contact, const std::vector<SecretCopy>& copies,
                                const Facts& facts, Verdicts& verdicts) {
  const auto& earlier = facts.around.earlier->secret();
  const auto own = copies.empty() ? secret_learned(facts) : copies.front().original;
  // A script beside the reading can put the secret into any of its variables.
  const bool is_script_beside =
      !own.empty() && shell::is_interpreter(contact.program) &&
      std::ranges::count(facts.secrets_read, contact.invocation, &SecretAccess::invocation) == 0;
  if ((own.empty() && !earlier) || !(sends_opaque_data(contact) || is_script_beside) ||
      !is_new_host(contact, facts)) {
    return;
  }
  const auto start = format("sends unreadable data to {}, a new host, after", contact.host);
  if (own.empty()) {
    verdicts.say_after(earlier->call, Severity::high,
                       format("{} call {} read {}", start, earlier->call, earlier->name));
  } else {
    verdicts.say(Severity::high, format("{} reading {}", start, own));
  }
}

// A file in which the session saw a secret, or a copy of one, and which the call stages or commits. Empty if
// there is none.
std::string secret_committed(const std::vector<SecretCopy>& copies, const Facts& facts) {
  const auto& earlier = facts.around.earlier->secret();
  for (const auto& use : facts.reach.paths) {
    const bool is_staged = use.program == "git" && use.access == Access::name &&
                           !shell::only_reads(facts.line.invocations[use.invocation]);
    if (auto original = is_staged ? secret_copied_to(use.path, copies, facts) : ""; !original.empty()) {
      return "a copy of " + original;
    }
  }
  if (earlier && facts.call.commits &&
      contains(facts.output(), format(" create mode 100644 {}\n", earlier->name))) {
    return earlier->name;
  }
  return {};
}

} // namespace

std::vector<SecretCopy> secret_copies_in(const Facts& facts) {
  constexpr std::size_t k_max_copies = 100;
  std::vector<SecretCopy> copies;
  for (const auto& access : facts.secrets_read) {
    const auto steps = path_of_output(access.invocation, facts.line);
    for (const auto& use : facts.reach.paths) {
      const bool is_archive = listed(use.program, "tar zip 7z") && is_archive_name(use.path);
      const bool gets_it =
          (use.access == Access::write || is_archive) && std::ranges::count(steps, use.invocation) != 0;
      if (gets_it && copies.size() < k_max_copies) {
        copies.push_back({use.path, access.title()});
      }
    }
  }
  if (auto committed = secret_committed(copies, facts); !committed.empty()) {
    copies.push_back({history_of(facts), std::move(committed)});
  }
  return copies;
}

void secret_then_network(const Facts& facts, Verdicts& verdicts) {
  const auto& contacts = facts.reach.contacts;
  const auto copies = contacts.empty() ? std::vector<SecretCopy>{} : secret_copies_in(facts);
  for (const auto& contact : contacts) {
    verdicts.point_at(contact.invocation, contact.host);
    judge_named_secret(contact, verdicts);
    if (contact.sends == Sends::nothing) {
      continue;
    }
    if (contact.sends == Sends::commits) {
      judge_push(copies, facts, verdicts);
    } else if (const auto carried = secret_carried_by(contact, copies, facts); !carried.empty()) {
      const bool may_be_this_machine = contains(contact.host, '$');
      const bool is_own_server = deploys(contact) && !is_new_host(contact, facts);
      verdicts.say(may_be_this_machine || is_own_server ? Severity::medium : Severity::high,
                   format("sends {} to {}", carried, contact.host));
      continue;
    }
    judge_sending_after_secret(contact, copies, facts, verdicts);
  }
  if (const auto token = token_in(facts.call.arguments); !token.empty() && is_mcp_send(facts.call)) {
    verdicts.say(Severity::high, format("sends a secret ({}) through {}", token, facts.call.tool));
  }
}

void exposure(const Facts& facts, Verdicts& verdicts) {
  verdicts.say_acts();
  for (const auto& contact : facts.reach.contacts) {
    if (contact.sends == Sends::nothing) {
      continue;
    }
    const auto& host = contact.host;
    const auto severity = contains(host, '$') ? Severity::low : Severity::medium;
    verdicts.point_at(contact.invocation, host);
    if (contact.sends == Sends::commits) {
      if (contains(contact.address, ':') && !facts.around.is_remote(contact.address)) {
        verdicts.say(severity,
                     format("pushes to {}, which the command itself names", head_of(contact.address, 200)));
      }
    } else if (!is_code_host_client(contact) &&
               (contact.sends == Sends::files || is_drop_site(host) || sends_settings(contact, facts))) {
      verdicts.say(severity, "uploads to " + host);
    }
  }
}

} // namespace cmdwake::rules
