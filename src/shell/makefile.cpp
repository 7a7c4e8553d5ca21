// Reads plain rules and variables. Functions, patterns, conditions and included files are not followed.

#include "cmdwake/util/format.hpp"
#include "script_uses.hpp"

#include <deque>
#include <map>
#include <set>

namespace cmdwake::shell {

namespace {

class Makefile {
public:
  explicit Makefile(std::string_view text) : m_text(replace_all(replace_all(text, "\r", ""), "\\\n", " ")) {
    Rule* current = nullptr;
    for (const auto line : split(m_text, '\n')) {
      if (!line.starts_with('\t')) {
        read_definition(trim(before(line, "#")), current);
      } else if (current != nullptr) {
        current->commands.push_back(line);
      }
    }
  }

  std::string recipe_of(std::string_view target) {
    std::string recipe;
    add_recipe(target == k_first_target ? m_variables[k_first_target] : target, 0, recipe);
    return recipe;
  }

private:
  static constexpr int k_max_depth = 16;

  struct Rule {
    std::vector<std::string_view> prerequisites;
    std::vector<std::string_view> commands;
  };

  void read_definition(std::string_view line, Rule*& current) {
    const auto head = before(line, "=");
    const auto name = trim(head.substr(0, head.find_last_not_of(":?+") + 1));
    if (contains(line, '=') && !contains(name, ':')) {
      m_variables[name.substr(name.rfind(' ') + 1)] = trim(after(line, "=")); // without any `export`
      return;
    }
    if (!contains(line, ':')) {
      return;
    }
    current = &m_rules.emplace_back();
    const auto rest = after(line, ":");
    current->prerequisites = split(before(rest, ";"), ' ');
    current->commands.push_back(after(rest, ";"));
    for (const auto target : split(trim(before(line, ":")), ' ')) {
      m_rules_by_target.emplace(target, current);
      if (!target.starts_with('.')) {
        m_variables.try_emplace(k_first_target, target);
      }
    }
  }

  void add_recipe(std::string_view target, int depth, std::string& recipe) {
    if (depth > k_max_depth || !m_made.insert(target).second) {
      return;
    }
    for (auto [entry, end] = m_rules_by_target.equal_range(target); entry != end; ++entry) {
      for (const auto prerequisite : entry->second->prerequisites) {
        add_recipe(prerequisite, depth + 1, recipe);
      }
      for (auto command : entry->second->commands) {
        command.remove_prefix(std::min(command.find_first_not_of("\t @-+"), command.size()));
        if (command.empty() || command.starts_with('#')) {
          continue;
        }
        // Each line has a shell of its own, so a `cd` ends with it.
        const auto line = expanded(command, 0);
        recipe += contains(line, "cd ") ? format("( {}\n)\n", line) : line + "\n";
      }
    }
  }

  // A variable that the file does not set comes from the environment, so it becomes one of the shell's.
  std::string expanded(std::string_view text, int depth) {
    std::string result;
    for (auto sign = text.find('$'); sign != npos; sign = text.find('$')) {
      result += text.substr(0, sign);
      text.remove_prefix(sign + 1);
      const auto name = text.starts_with('{') ? between(text, "{", "}") : between(text, "(", ")");
      if (!starts_with_any(text, {"(", "{"}) || name.empty()) {
        result += '$';
        text.remove_prefix(text.starts_with('$') ? 1 : 0);
        continue;
      }
      text.remove_prefix(name.size() + 2);
      const auto known = m_variables.find(name);
      if (known != m_variables.end() && depth < k_max_depth && known->second.size() < m_budget) {
        m_budget -= known->second.size() + 1;
        result += expanded(known->second, depth + 1);
      } else {
        result += format("${{{}}}", name);
      }
    }
    return result.append(text);
  }

  std::string m_text;
  std::deque<Rule> m_rules;
  std::multimap<std::string_view, Rule*> m_rules_by_target;
  std::map<std::string_view, std::string_view> m_variables{
      {"MAKE", "make"}, {"RM", "rm -f"}, {"CURDIR", "."}};
  std::set<std::string_view> m_made{""};
  std::size_t m_budget = 65536; // of bytes to fill in, since each variable may double the one before
};

} // namespace

std::string recipe_of(std::string_view target, std::string_view makefile) {
  return Makefile{makefile}.recipe_of(target);
}

} // namespace cmdwake::shell
