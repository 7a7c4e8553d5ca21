#include "cmdwake/cli/command.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"

#include <CLI/CLI.hpp>

namespace cmdwake::cli {
namespace {

void check_choices(const Option& option, Strings& values) {
  for (auto& value : values) {
    if (!option.choices.empty() && !listed(value = lower(value), option.choices)) {
      throw Error{format("cannot use {} {}", option.name, value), "there is no such choice",
                  "choose from: " + replace_all(option.choices, " ", ", ")};
    }
    // An unset shell variable must not turn a narrow question, or the place to write to, into the default.
    if (value.empty() && !option.is_operand() && !option.value.empty() && !option.value.starts_with('[')) {
      throw Error{format("cannot use {}", option.name), "its value is empty",
                  format("give a {}", option.value)};
    }
  }
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& word) {
  Strings names;
  std::ranges::transform(command.options, std::back_inserter(names),
                         [](const Option& option) { return std::string{option.name}; });
  const auto meant = word.starts_with("--") ? closest(before(word, "="), names) : "";
  if (!word.starts_with('-') &&
      !command.options.front().is_operand()) { // not repeated, since it may be scrub's secret
    throw Error{std::string{command.name}, "it takes only options",
                format("see the examples in `cmdwake {} --help`", command.name)};
  }
  throw Error{format("{} does not take \"{}\"", command.name, before(word, "=")),
              word.starts_with('-') ? "there is no such option" : "it is one word too many",
              !meant.empty() ? format("did you mean {}?", meant)
                             : format("see `cmdwake {} --help`; put a text with spaces in quotes, and `--` "
                                      "before one that starts with a dash",
                                      command.name)};
}

} // namespace

Arguments parse_arguments(const Command& command, const Strings& words) {
  Arguments arguments;
  if (words.empty()) {
    return arguments;
  }
  CLI::App app{"", std::string{command.name}};
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::pair<const Option*, CLI::Option*>> added;
  for (const auto& option : command.options) {
    const auto names =
        option.letter.empty() ? std::string{option.name} : format("{},{}", option.letter, option.name);
    auto* parsed = option.value.empty() && !option.is_operand() ? app.add_flag(names) : app.add_option(names);
    if (option.is_operand() && option.repeats) {
      parsed->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
    } else if (!option.is_operand() && !option.value.empty()) {
      parsed->type_size(option.value.starts_with('[') ? 0 : 1, 1)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    added.emplace_back(&option, parsed);
  }
  try {
    app.parse(Strings{words.rbegin(), words.rend()});
  } catch (const CLI::Error& error) {
    throw Error{std::string{command.name}, error.what(), format("see `cmdwake {} --help`", command.name)};
  }
  for (const auto& word : app.remaining()) {
    if (word != "--") {
      refuse_extra(command, word);
    }
  }
  for (const auto& [option, parsed] : added) {
    if (parsed->count() > 0) {
      check_choices(*option, arguments.values[std::string{option->name}] = parsed->results());
    }
  }
  return arguments;
}

} // namespace cmdwake::cli
