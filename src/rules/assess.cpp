#include "cmdwake/rules/assess.hpp"

#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/shell/gist.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "facts.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace cmdwake::rules {
namespace {

// git prints "To ADDRESS" or "From ADDRESS" for a remote that the command only names.
void name_git_hosts(Facts& facts) {
  std::string output;
  for (auto& contact : facts.reach.contacts) {
    if (!contact.host.starts_with("git remote ")) {
      continue;
    }
    if (output.empty()) {
      output = format("\n{}\n", facts.output());
    }
    const auto address = between(output, contact.sends == Sends::commits ? "\nTo " : "\nFrom ", "\n");
    if (contains(address, ':') && !contains(address, ' ') && !host_of(address).empty()) {
      contact.host = host_of(address);
    }
  }
}

// Fills in all but the installs.
void gather(Facts& facts) {
  const auto& call = facts.call;
  facts.line = command_line_of(call, facts.around);
  const auto& invocations = facts.line.invocations;
  facts.reach =
      invocations.empty() ? reach_of(call, facts.around.home) : reach_of(facts.line, facts.around.home);
  name_git_hosts(facts);
  for (std::size_t i = 0; i < invocations.size(); ++i) {
    for (const auto& known : deeds_of(invocations[i], facts.line)) {
      facts.acts.push_back({known, i});
    }
  }
  facts.made_folders = folders_made_in(facts);
  find_secrets(facts);
}

std::string web_read_in(const Facts& facts) {
  constexpr std::size_t k_max_size = 200;
  const auto& call = facts.call;
  for (const auto& contact : facts.reach.contacts) {
    if (listed(contact.program, "gh glab")) {
      auto gist = gist_of(facts.line.invocations[contact.invocation]);
      if (contains_any(gist, {" view", "comments"})) {
        return gist;
      }
    } else if (contact.sends == Sends::nothing &&
               (call.kind != ToolKind::shell || is_downloader(contact.program))) {
      return std::string{head_of(contact.address, k_max_size)};
    }
  }
  const bool searches = call.kind == ToolKind::web && call.targets.empty();
  const bool asks_server =
      call.kind == ToolKind::mcp && std::ranges::any_of(words_of_tool(call.tool), [](const auto& word) {
        return listed(word, "get fetch read search list");
      });
  if (searches || asks_server) {
    return std::string{head_of(format("{} {}", call.tool, call.arguments), k_max_size)};
  }
  return {};
}

Legacy legacy_of(const Facts& facts, const std::vector<Finding>& findings) {
  Legacy legacy{.refused = aims_refused_in(facts)};
  for (const auto& finding : findings) {
    if (finding.severity != Severity::low) {
      legacy.topics.push_back(finding.topic);
    }
  }
  if (facts.call.outcome == Outcome::denied) {
    return legacy;
  }
  legacy.secret = secret_learned(facts);
  legacy.secret_copies = secret_copies_in(facts);
  legacy.downloads = downloads_in(facts);
  legacy.examined = files_examined_in(facts);
  legacy.made_folders = facts.made_folders;
  legacy.web_read = web_read_in(facts);
  legacy.branch = branch_switched_to(facts);
  for (const auto& contact : facts.reach.contacts) {
    legacy.hosts.push_back(contact.host);
  }
  return legacy;
}

// The text that users' patterns are tried on: each simple command without its quotes, or for another tool its
// name, targets and arguments.
Strings texts_for_patterns(const Facts& facts) {
  Strings texts;
  if (const auto& call = facts.call; call.kind != ToolKind::shell) {
    Strings words{call.tool};
    append(words, call.targets);
    add_unique(words, call.arguments);
    texts.push_back(join(words, " "));
  }
  for (const auto& invocation : facts.line.invocations) {
    auto text = invocation.program;
    for (const auto& word : invocation.arguments) {
      text += " " + word.text;
    }
    for (const auto& redirect : invocation.redirects) {
      if (!redirect.is_text()) {
        text += format(" {} {}", redirect.op, redirect.target.text);
      }
    }
    // A pattern may start at the program, or spell out what stands before it.
    if (!invocation.lead.empty()) {
      texts.push_back(invocation.lead + text.substr(invocation.program.size()));
    }
    texts.push_back(std::move(text));
  }
  // To a pattern's "." a line break in a quoted argument would end the command.
  for (std::size_t i = 0, count = texts.size(); i < count; ++i) {
    if (contains(texts[i], '\n')) {
      texts.push_back(replace_all(texts[i], "\n", " "));
    }
  }
  return texts;
}

bool is_built_in(std::string_view id) {
  return std::ranges::count(built_in(), id, &Rule::id) != 0;
}

Strings targets_of(const Reach& reach) {
  Strings targets;
  std::unordered_set<std::string_view> seen;
  for (const auto& use : reach.paths) {
    if (use.is_local() && seen.insert(use.path).second) {
      targets.push_back(use.path);
    }
  }
  append(targets, reach.addresses);
  return targets;
}

} // namespace

void check_rule_ids(Config& config) {
  const auto all_exist = [&](std::string_view setting, const Strings& ids) {
    const auto known_problems = config.problems.size();
    for (const auto& id : ids) {
      if (!is_built_in(id) && std::ranges::count(config.rules, id, &OwnRule::id) == 0) {
        config.problems.push_back(
            format("{}: {} names \"{}\", which is no rule", config_path(), setting, id));
      }
    }
    return config.problems.size() == known_problems;
  };
  all_exist("muted_rules", config.muted_rules);
  if (!all_exist("guard_rules", config.guard_rules)) {
    config.rules_in_doubt = true;
    for (const auto& id : Config{}.guard_rules) {
      add_unique(config.guard_rules, id);
    }
  }
  for (const auto& rule : config.rules) {
    if (is_built_in(rule.id)) {
      config.problems.push_back(
          format("{}: cannot use rule \"{}\": a built-in rule has that id; the other rules apply",
                 config_path(), rule.id));
      config.rules_in_doubt = true;
    }
  }
}

Assessor::Assessor(const Config& config, const std::string& store) : m_config(config) {
  add_unique(m_own_files, store);
  const bool mirror_is_file = config.mirror.starts_with('/');
  if (mirror_is_file) {
    add_unique(m_own_files, config.mirror);
  }
  for (const auto& own : config.rules) {
    m_own_rules.push_back({.id = own.id, .reason = "It matches a rule in your settings."});
  }
}

bool Assessor::is_trusted(const packages::Package& package) const {
  return std::ranges::any_of(m_config.trusted_packages, [&](const std::string& name) {
    return packages::stored_name(package.ecosystem, name) == package.name;
  });
}

void Assessor::compare_with_lists(std::vector<packages::Package>& packages) {
  for (auto& package : packages) {
    const auto* list = packages::popular_names(package.ecosystem);
    if (list == nullptr) {
      continue;
    }
    const auto [entry, is_new] = m_compared.try_emplace(package.ecosystem + ":" + package.name);
    auto& comparison = entry->second;
    if (is_new && !is_trusted(package) && !list->has(package.name)) {
      comparison = {.common = false, .looks_like = list->looks_like(package.name)};
    }
    package.common = comparison.common;
    package.looks_like = comparison.looks_like;
  }
}

void Assessor::add_installs(Facts& facts) {
  facts.installs = packages::installs_in(facts.line);
  if (!facts.installs.ecosystems.empty()) {
    packages::read_installer_output(facts.output(), facts.installs);
    packages::add_listed(facts.around.lookalikes, facts.installs);
    compare_with_lists(facts.installs.packages);
    const auto is_own_tool = std::mem_fn(&packages::Package::is_likely_own_tool);
    std::ranges::copy_if(facts.installs.packages, std::back_inserter(facts.own_tools), is_own_tool);
    std::erase_if(facts.installs.packages, is_own_tool);
  }
}

// `only_rules` may be null. A rule that it names counts even if it is muted.
std::vector<Finding> Assessor::findings_in(const Facts& facts, const Strings* only_rules) const {
  const auto applies = [&](const Rule& rule) {
    if (only_rules != nullptr) {
      return std::ranges::count(*only_rules, rule.id) != 0;
    }
    return std::ranges::count(m_config.muted_rules, rule.id) == 0;
  };
  std::vector<Finding> findings;
  const auto texts = m_own_rules.empty() ? Strings{} : texts_for_patterns(facts);
  for (std::size_t i = 0; i < m_own_rules.size(); ++i) {
    const auto& own = m_config.rules[i];
    const auto matches = [&](const std::string& text) { return own.pattern.found_in(text); };
    if (applies(m_own_rules[i]) && std::ranges::any_of(texts, matches) && !is_built_in(own.id)) {
      findings.push_back(
          {&m_own_rules[i], own.message, from_name<Severity>(own.severity).value_or(Severity::high)});
    }
  }
  for (const auto& rule : built_in()) {
    if (applies(rule)) {
      Verdicts verdicts{rule, facts, findings};
      rule.check(facts, verdicts);
    }
  }
  if (findings.size() > 1) {
    std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
  }
  return findings;
}

std::pair<Assessment, Legacy> Assessor::assess(const Call& call, const Surroundings& around) {
  Facts facts{call, around, m_own_files};
  gather(facts);
  add_installs(facts);
  Assessment assessment{.gist = call.kind == ToolKind::shell ? shell::gist_of(facts.line) : call.tool,
                        .targets = call.kind == ToolKind::shell ? targets_of(facts.reach) : call.targets,
                        .packages = facts.installs.packages,
                        .own_tools = facts.own_tools,
                        .installers = facts.installs.runs,
                        .too_many_packages = facts.installs.too_many || facts.installs.output_too_long,
                        .findings = findings_in(facts, nullptr),
                        .secrets = facts.live_secrets};
  if (assessment.flagged()) {
    assessment.read_before = around.earlier->web_reads_before(call.time);
  }
  add_writes(facts, assessment);
  for (const auto& contact : facts.reach.contacts) {
    assessment.hosts.push_back({contact.host, contact.program, contact.sends != Sends::nothing});
  }
  auto legacy = legacy_of(facts, assessment.findings);
  return {std::move(assessment), std::move(legacy)};
}

std::vector<Finding> Assessor::doubts_about(const Call& call, const Surroundings& around) {
  Facts facts{call, around, m_own_files};
  const bool needs_only_packages = std::ranges::all_of(m_config.guard_rules, [](const std::string& id) {
    return id.ends_with("-package") && is_built_in(id);
  });
  if (needs_only_packages) { // the default, for which the hook should not pay for the tables
    facts.line = command_line_of(call, around);
  } else {
    gather(facts);
  }
  add_installs(facts);
  auto findings = findings_in(facts, &m_config.guard_rules);
  // Of a rule that has findings of several severities, the low ones are ordinary work.
  std::erase_if(findings, [](const Finding& finding) {
    return finding.severity == Severity::low && finding.rule->check != nullptr &&
           !listed(finding.rule->id, "uncommon-package unpinned-package network deletes");
  });
  return findings;
}

const Rule* Assessor::rule_with_id(std::string_view id) const {
  for (const auto list : {built_in(), std::span{m_own_rules}}) {
    if (const auto found = std::ranges::find(list, id, &Rule::id); found != list.end()) {
      return &*found;
    }
  }
  return nullptr;
}

} // namespace cmdwake::rules
