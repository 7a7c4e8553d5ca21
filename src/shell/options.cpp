#include "cmdwake/shell/options.hpp"

#include <algorithm>

namespace cmdwake::shell {

Options::Options(std::span<const Word> words, std::string_view valued, Stop stop) {
  bool options_ended = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view text = words[i].text;
    const auto next_word = [&] {
      return i + 1 < words.size() ? std::string_view{words[++i].text} : std::string_view{};
    };
    if (options_ended || text.size() < 2 || text.front() != '-') {
      if (stop == Stop::at_first_operand) {
        m_rest = words.subspan(i);
        return;
      }
      m_operands.push_back(&words[i]);
    } else if (text == "--") {
      options_ended = true;
    } else if (listed(text, valued)) {
      m_options.push_back({std::string{text}, next_word()});
    } else if (text.starts_with("--")) {
      m_options.push_back({std::string{before(text, "=")}, after(text, "=")});
    } else {
      for (std::size_t at = 1; at < text.size(); ++at) {
        auto& option = m_options.emplace_back(Option{{'-', text[at]}, {}});
        if (listed(option.name, valued)) {
          option.value = at + 1 < text.size() ? text.substr(at + 1) : next_word();
          break;
        }
      }
    }
  }
}

bool Options::has(std::string_view names) const {
  return std::ranges::any_of(m_options, [&](const Option& option) { return listed(option.name, names); });
}

std::vector<std::string_view> Options::values(std::string_view names) const {
  std::vector<std::string_view> values;
  for (const auto& option : m_options) {
    if (listed(option.name, names) && !option.value.empty()) {
      values.push_back(option.value);
    }
  }
  return values;
}

std::span<const Word> git_subcommand(std::span<const Word> arguments) {
  return Options{arguments, "-C -c --git-dir --work-tree --namespace", Options::Stop::at_first_operand}
      .rest();
}

} // namespace cmdwake::shell
