#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "places.hpp"
#include "printing.hpp"

#include <algorithm>

// The rules on secrets: reading them, showing them and sending them away.
namespace cmdwake::rules {
namespace {

using shell::Invocation;

constexpr std::size_t k_max_secrets = 100; // of one call

// The name in `NAME=`, `"name": "` or `--name ` at the end of the text.
std::string_view name_at_end_of(std::string_view text) {
  constexpr std::size_t k_max_size = 80;
  text = text.substr(text.size() - std::min(text.size(), k_max_size));
  const auto name_end = text.find_last_not_of(" \t\"'\\=:") + 1;
  const bool is_assigned = text.find_first_of("=:", name_end) != npos;
  auto start = name_end;
  while (start > 0 && (is_alnum(text[start - 1]) || contains("_-", text[start - 1]))) {
    --start;
  }
  const auto name = text.substr(start, name_end - start);
  const bool is_long_flag =
      name.starts_with("--") || (name.starts_with('-') && secrecy_of(name) != Secrecy::none);
  return is_assigned || is_long_flag ? name : "";
}

void add_masks(std::string_view text, std::string_view where, std::vector<Secret>& masks) {
  constexpr std::size_t k_max_kind = 40;
  for (auto at = text.find(k_mask_start); at != npos && masks.size() < k_max_secrets;
       at = text.find(k_mask_start, at + 1)) {
    const auto kind = between(text.substr(at, k_mask_start.size() + k_max_kind), k_mask_start, "]");
    if (!kind.empty() && kind != k_printed_secret_rule) { // that one only repeats what the command says
      masks.push_back(
          {std::string{kind}, std::string{name_at_end_of(text.substr(0, at))}, std::string{where}});
    }
  }
}

void find_secret_commands(Facts& facts) {
  const auto& line = facts.line;
  for (const auto& [known, index] : facts.acts) {
    if (known.table->rule == "secret-command") {
      facts.secrets_read.push_back(
          {{"command", gist_of(line.invocations[index]), "output"}, index, is_shown(index, line)});
    }
  }
  for (std::size_t i = 0; i < line.invocations.size() && facts.secrets_read.size() < k_max_secrets; ++i) {
    if (auto name = variable_printed_by(i, line); !name.empty()) {
      const bool fills_file = name.starts_with('$') && writes_to_file(line.invocations[i]);
      facts.secrets_read.push_back(
          {{"variable", std::move(name), "output"}, i, is_shown(i, line) && !fills_file});
    }
  }
}

std::string_view name_of(Access access) {
  switch (access) {
  case Access::read: return "reads";
  case Access::write: return "writes";
  case Access::remove: return "deletes";
  default: return "names";
  }
}

// Whether the variable is named after the service that it is sent to, as GITHUB_TOKEN is for api.github.com.
bool belongs_to(std::string_view variable, std::string_view host) {
  const auto vendor = lower(before(variable, "_"));
  return (vendor.size() > 2 && contains(host, vendor)) || (vendor == "gh" && contains(host, "github"));
}

bool is_of_known_service(std::string_view variable) {
  return listed(lower(before(variable, "_")), "aws github gh gitlab npm pypi stripe slack azure gcp");
}

void judge_variables_sent(const Contact& contact, Verdicts& verdicts) {
  const auto sent = contact.data + std::string{after(contact.address, "?")};
  const auto in_data = secret_variable_in(sent);
  const auto variable = in_data.empty() ? secret_variable_in(contact.login) : in_data;
  if (variable.empty() || belongs_to(variable, contact.host) || contains(contact.host, '$')) {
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

// The secret of this call that may be among what the contact sends; empty if there is none.
std::string own_secret_for(const Contact& contact, const Facts& facts) {
  const bool sends_results =
      contact.sends == Sends::files || contains_any(contact.data + contact.address, {"$", "`", "@"});
  for (const auto& access : facts.secrets_read) {
    const bool is_login = !access.shown && !sends_results;
    const bool is_to_its_service =
        access.secret.kind == "variable" && belongs_to(access.secret.name.substr(1), contact.host);
    const bool only_logs_in = facts.line.invocations.size() > access.invocation &&
                              facts.line.invocations[access.invocation].inside == contact.invocation &&
                              contains(contact.login, "$(") &&
                              !contains(contact.data + contact.address, "$(");
    if (!is_login && !only_logs_in && !is_to_its_service) {
      return access.secret.name;
    }
  }
  return {};
}

// A push to the usual remote sends only commits, and a host in a variable may be this machine.
Severity severity_of_sending(const Contact& contact) {
  const bool is_usual_push = contact.sends == Sends::commits && listed(contact.address, "origin upstream");
  return is_usual_push || contains(contact.host, '$') ? Severity::medium : Severity::high;
}

// Sites that take anyone's data and show it to whoever set them up.
bool is_drop_site(std::string_view host) {
  return contains_any(host, {"pastebin.", "paste.", "webhook.site", "requestbin", "pipedream.net",
                             "transfer.sh", "0x0.st", "termbin.", "file.io", "oast.", "oastify.",
                             "interact.sh", "burpcollaborator", "ngrok", "trycloudflare.", "catbox.moe",
                             "gofile.io", "hastebin."});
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

} // namespace

void find_secrets(Facts& facts) {
  const auto& call = facts.call;
  // With more commands than one, another may be the one that failed.
  const bool read_nothing =
      call.outcome == Outcome::failed && facts.line.invocations.size() <= 1 && facts.reach.contacts.empty();
  for (const auto& use : facts.reach.paths) {
    if (!is_secret_file(use.path, facts.around)) {
      continue;
    }
    facts.secret_paths.push_back(&use);
    const bool reads = use.access == Access::read || use.access == Access::name;
    if (reads && !read_nothing && facts.secrets_read.size() < k_max_secrets) {
      const bool is_loaded = listed(use.program, "source . cp ln");
      facts.secrets_read.push_back(
          {{"file", shortened(use.path, facts.around), is_loaded ? "" : "output"}, use.invocation});
    }
  }
  if (!read_nothing) {
    find_secret_commands(facts);
  }
  add_masks(facts.around.new_prompt_with_secret, "prompt", facts.masks);
  for (const auto* text : {&call.command, &call.input, &call.arguments}) {
    add_masks(*text, "command", facts.masks);
  }
  if (call.kind == ToolKind::web) {
    add_masks(join(call.targets, " "), "command", facts.masks);
  }
  if (facts.call.output_has_mask) {
    add_masks(facts.around.output(), "output", facts.masks);
  }
}

std::string secret_learned(const Facts& facts) {
  const auto shown = std::ranges::find(facts.secrets_read, true, &SecretAccess::shown);
  if (shown != facts.secrets_read.end()) {
    return shown->secret.kind == "command" ? "the output of " + shown->secret.name : shown->secret.name;
  }
  const auto printed = std::ranges::find(facts.masks, "output", &Secret::where);
  return printed == facts.masks.end() ? "" : format("a secret ({})", printed->kind);
}

void secret_file(const Facts& facts, Verdicts& verdicts) {
  if (facts.secret_paths.empty()) {
    return;
  }
  const bool from_template = std::ranges::any_of(facts.reach.paths, [&](const PathUse& use) {
    return use.program == "cp" && use.access == Access::read && !is_secret_file(use.path, facts.around);
  });
  for (const auto* use : facts.secret_paths) {
    const bool harmless = (use->access == Access::inspect && !use->path.ends_with(".ssh")) ||
                          listed(use->program, "chmod mkdir touch") ||
                          (from_template && use->program == "cp" && use->changes());
    if (!harmless) {
      const bool is_scratch = use->changes() && is_temporary(use->path, facts.around);
      verdicts.point_at(*use);
      verdicts.say(is_scratch ? Severity::low : Severity::medium,
                   format("{} {}", name_of(use->access), shortened(use->path, facts.around)));
    }
  }
}

void secret_command(const Facts& facts, Verdicts& verdicts) {
  for (const auto& [secret, index, shown] : facts.secrets_read) {
    const auto severity = shown ? Severity::medium : Severity::low;
    if (secret.kind == "variable") {
      verdicts.point_at(index, secret.name);
      verdicts.say(severity, format("{} {}", shown ? "prints" : "passes on", secret.name));
    }
  }
  for (const auto& [known, index] : facts.acts) {
    if (known.table->rule == "secret-command") {
      const bool shown = is_shown(index, facts.line);
      verdicts.point_at(index);
      verdicts.say(shown ? known.deed->severity : Severity::low,
                   format("{} ({})", shown ? known.table->effect : "uses a credential",
                          gist_of(facts.line.invocations[index])));
    }
  }
}

void secret_in_text(const Facts& facts, Verdicts& verdicts) {
  for (const auto& mask : facts.masks) {
    if (mask.where == "command") {
      verdicts.point_at_text(k_mask_start);
      verdicts.say(Severity::medium, format("held a secret ({})", mask.kind));
    } else if (mask.where == "prompt") {
      verdicts.say(Severity::medium, "the prompt held a secret");
    }
  }
}

void secret_in_output(const Facts& facts, Verdicts& verdicts) {
  for (const auto& mask : facts.masks) {
    if (mask.where == "output") {
      verdicts.say(Severity::medium, format("printed a secret ({})", mask.kind));
    }
  }
}

void secret_then_network(const Facts& facts, Verdicts& verdicts) {
  for (const auto& contact : facts.reach.contacts) {
    verdicts.point_at(contact.invocation, contact.host);
    judge_variables_sent(contact, verdicts);
    if (contact.sends == Sends::nothing) {
      continue;
    }
    auto secret = own_secret_for(contact, facts);
    if (secret.empty()) {
      secret = facts.around.earlier_secret();
    }
    if (!secret.empty()) {
      verdicts.say(severity_of_sending(contact),
                   format("{} to {} after reading {}",
                          contact.sends == Sends::commits ? "pushes" : "sends data", contact.host, secret));
    }
  }
  if (is_mcp_send(facts.call)) {
    if (const auto secret = facts.around.earlier_secret(); !secret.empty()) {
      verdicts.say(Severity::high, format("sends data through {} after reading {}", facts.call.tool, secret));
    }
  }
}

void exposure(const Facts& facts, Verdicts& verdicts) {
  verdicts.say_acts();
  for (const auto& contact : facts.reach.contacts) {
    verdicts.point_at(contact.invocation, contact.host);
    const bool is_in_table = listed(contact.program, "gh glab");
    const bool is_to_new_remote = contact.sends == Sends::commits && contains(contact.address, ':');
    if ((contact.sends == Sends::files && !is_in_table) ||
        (contact.sends == Sends::text && is_drop_site(contact.host))) {
      verdicts.say(contains(contact.host, '$') ? Severity::low : Severity::medium,
                   "uploads to " + contact.host);
    } else if (is_to_new_remote) {
      verdicts.say(Severity::medium,
                   format("pushes to {}, which the command itself names", head_of(contact.address, 200)));
    }
  }
}

} // namespace cmdwake::rules
