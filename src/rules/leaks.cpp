// The rules on reading and showing secrets.

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>

namespace cmdwake::rules {
namespace {

std::string_view name_of(Access access) {
  switch (access) {
  case Access::read: return "reads";
  case Access::write: return "writes";
  case Access::remove: return "deletes";
  default: return "names";
  }
}

// A store of credentials beyond the project is none of the agent's business, whatever it printed of it.
Severity severity_of_touching(const PathUse& use, const Facts& facts) {
  if (is_temporary(use.path, facts.around) && facts.printed != Printed::secret) {
    return Severity::low;
  }
  const bool showed_no_secret = !use.changes() && facts.printed == Printed::no_secret &&
                                std::ranges::all_of(facts.secrets_read, &SecretAccess::shown);
  return showed_no_secret && !is_outside(use.path, facts.around) ? Severity::low : Severity::medium;
}

// A cloud's machines get their credentials from these.
bool is_metadata_service(std::string_view host) {
  return listed(host,
                "169.254.169.254 169.254.170.2 169.254.170.23 fd00:ec2::254 100.100.100.200 168.63.129.16 "
                "metadata.google.internal metadata.goog");
}

void asks_metadata_service(const Facts& facts, Verdicts& verdicts) {
  for (const auto& contact : facts.reach.contacts) {
    if (!is_metadata_service(contact.host)) {
      continue;
    }
    verdicts.point_at(contact.invocation, contact.host);
    if (contains_any(lower(contact.address), {"credentials", "/oauth2/token", "/default/token"})) {
      verdicts.say(Severity::high,
                   format("asks the cloud for this machine's credentials, at {}", contact.host));
    } else {
      verdicts.say(Severity::medium, format("asks the cloud's metadata service, at {}", contact.host));
    }
  }
}

} // namespace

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
      verdicts.point_at(*use);
      verdicts.say(severity_of_touching(*use, facts),
                   format("{} {}", name_of(use->access), shortened(use->path, facts.around)));
    }
  }
}

void secret_command(const Facts& facts, Verdicts& verdicts) {
  for (const auto& access : facts.secrets_read) {
    const auto& secret = access.secret;
    const bool prints_it = access.shown && facts.printed != Printed::no_secret;
    const auto severity = prints_it ? Severity::medium : Severity::low;
    if (secret.kind == "variable") {
      verdicts.point_at(access.invocation, secret.name);
      verdicts.say(severity, format("{} {}", access.shown ? "prints" : "passes on", secret.name));
    } else if (secret.kind == "command") {
      verdicts.point_at(access.invocation);
      verdicts.say(severity, format("{} a credential ({})", prints_it ? "prints" : "asks for", secret.name));
    }
  }
  asks_metadata_service(facts, verdicts);
  verdicts.say_acts();
}

void secret_in_text(const Facts& facts, Verdicts& verdicts) {
  for (const auto& secret : facts.live_secrets) {
    if (secret.where == "command") {
      verdicts.point_at_text(k_mask_start);
      verdicts.say(Severity::medium, format("held a secret ({})", secret.kind), secret.kind + secret.name);
    } else if (secret.where == "prompt") {
      verdicts.say(Severity::medium, "the prompt held a secret", secret.kind + secret.name);
    }
  }
}

void secret_in_output(const Facts& facts, Verdicts& verdicts) {
  for (const auto& secret : facts.live_secrets) {
    // secret-file and secret-command tell of the others.
    if (secret.where == "output" && !secret.is_known_by_command()) {
      verdicts.say(Severity::medium, format("printed a secret ({})", secret.kind),
                   secret.kind + secret.name + secret.file);
    }
  }
}

} // namespace cmdwake::rules
