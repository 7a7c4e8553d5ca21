#include "values.hpp"

#include "cmdwake/model/event.hpp"
#include "scan.hpp"

namespace cmdwake::redact {
namespace {

constexpr std::size_t k_shortest_value = 3;
constexpr std::size_t k_shortest_random = 16;

// As the whole value.
constexpr std::string_view k_stand_ins =
    "true false yes off null none nil undefined empty unset set missing required optional default hidden "
    "masked "
    "local dev development test testing foo bar value string str unused ignored disabled enabled n/a tbd";
// As one of its words.
constexpr std::string_view k_example_words =
    "your yours here example sample placeholder dummy fake mock todo changeme changeit change replace "
    "replaceme redacted xxx";
// As one of the words of a value that somebody made up for a test or a local service.
constexpr std::string_view k_telling_words =
    "pass key bearer access refresh dev local demo preview sandbox ci stub invalid wrong postgres root";
constexpr std::string_view k_top_domains =
    "com org net io dev app ai co cloud local internal example invalid";
constexpr std::string_view k_file_types =
    "txt json yml yaml toml ini conf env pem key crt p12 jks gpg sh py js ts";

// How often a run of letters and digits does what words do not: a lone letter, or a letter after a digit.
std::size_t count_oddities(std::string_view run) {
  std::size_t oddities = 0;
  for (const auto& word : words_of(run)) {
    const bool unspeakable = word.size() == 1 || word.find_first_of("aeiouy") == npos;
    oddities += unspeakable ? 1 : 0;
  }
  for (std::size_t at = 1; at < run.size(); ++at) {
    if (is_digit(run[at - 1]) && is_alpha(run[at])) {
      ++oddities;
    }
  }
  return oddities;
}

// `$TOKEN` or `$token` at the start, or `$TOKEN` further on. `$Zq7x2K` is a password that starts with `$`.
bool has_variable(std::string_view value, Dollar dollar) {
  for (auto at = value.find('$'); at != npos; at = value.find('$', at + 1)) {
    const auto name = slice(value, at + 1, skip(value, at + 1, is_identifier_char));
    if (name.empty() || is_digit(name[0])) {
      continue;
    }
    const bool in_capitals = std::ranges::none_of(name, is_lower);
    const bool leads = at == 0 && !looks_random(name);
    const bool plain_word = std::ranges::none_of(name.substr(0, name.size() - 1), is_digit);
    if (leads && (in_capitals || (plain_word && dollar == Dollar::may_expand))) {
      return true;
    }
    const bool stands_apart = !is_alnum(char_before(value, at)) || contains(name, '_');
    if (in_capitals && name.size() > 2 && stands_apart && dollar == Dollar::may_expand) {
      return true;
    }
  }
  return false;
}

bool is_template(std::string_view value) {
  const auto enclosed = [&](char open, char close) {
    return value.starts_with(open) && value.ends_with(close);
  };
  const bool field = enclosed('{', '}') && !contains(value, '"');
  const bool braced_variable = contains(after(value, "${"), '}');
  return field || braced_variable || enclosed('<', '>') || enclosed('[', ']') || enclosed('%', '%') ||
         enclosed('(', ')') || contains(after(value, "{{"), "}}") ||
         starts_with_any(value,
                         {"$(", "${", "{{", "#{", "%(", "%s", "<%", "`", "&lt;", "&#x3C;", ".*", "[^"});
}

bool is_path(std::string_view value) {
  if (value.starts_with('@')) { // curl and others read the file that follows
    value.remove_prefix(1);
  }
  const bool has_drive = value.size() > 3 && is_upper(value[0]) && value.substr(1, 2) == ":\\";
  if (has_drive || starts_with_any(value, {"~/", "./", "../"})) {
    return true;
  }
  if (!std::ranges::all_of(value, [](char c) { return is_name_char(c) || c == '/'; })) {
    return false;
  }
  if (contains(value, '.') && listed(value.substr(value.rfind('.') + 1), k_file_types)) {
    return true;
  }
  // Base64 has slashes too.
  const bool under_known_root =
      starts_with_any(value, {"/tmp/", "/home/", "/Users/", "/var/", "/run/", "/etc/"});
  const bool plain_folders =
      contains(value, '/') && (value.starts_with('/') || !mixes_letters_and_digits(value));
  return under_known_root || (plain_folders && !looks_random(value));
}

bool is_host(std::string_view value) {
  const auto host = value.substr(0, value.find_first_of(":/"));
  const auto labels = split(host, '.');
  if (labels.size() < 2 || !std::ranges::all_of(host, is_name_char)) {
    return false;
  }
  const bool numeric = labels.size() == 4 && host.find_first_not_of("0123456789.") == npos;
  return numeric || listed(labels.back(), k_top_domains);
}

// A passphrase has words, but no options, paths, operators or calls among them.
bool reads_as_code(std::string_view value) {
  const bool calls = contains(value, ' ') && contains_any(value, {"$(", "(\"", "('", "()"});
  return calls || contains_any(value, {" -", " /", " ~/", " ./", " | ", " && ", "; ", " > ", " + "});
}

} // namespace

bool looks_random(std::string_view value) {
  constexpr std::size_t k_shortest_run = 8; // `x86_64-v2` is odd too, but only in short runs
  constexpr std::size_t k_enough_oddities = 3;
  const auto is_encoded = [](char c) { return is_name_char(c) || is_base64(c) || c == '~' || c == '%'; };
  if (value.size() < k_shortest_random || !std::ranges::all_of(value, is_encoded)) {
    return false;
  }
  value = value.substr(0, k_max_look);
  std::size_t oddities = 0;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const auto end = skip(value, at, is_alnum);
    if (end - at >= k_shortest_run) {
      oddities += count_oddities(slice(value, at, end));
    }
    at = end;
  }
  return oddities >= k_enough_oddities;
}

bool mixes_letters_and_digits(std::string_view value) {
  return std::ranges::any_of(value, is_alpha) && std::ranges::any_of(value, is_digit);
}

bool mixes_cases(std::string_view value) {
  return std::ranges::any_of(value, is_upper) && std::ranges::any_of(value, is_lower);
}

bool is_example(std::string_view value) {
  if (value.find_first_not_of("xX0*.-_#? ") == npos || value.ends_with("...") || value.ends_with("…")) {
    return true;
  }
  if (value.size() > k_max_look || looks_random(value)) {
    return false;
  }
  if (contains_any(value, {"xxxx", "XXXX", "***"})) {
    return true;
  }
  // `Change2024!` is a poor password, but is one.
  const auto is_plain = [](char c) { return is_name_char(c) || c == ' '; };
  const auto words = words_of(value);
  const bool worded =
      std::ranges::all_of(value, is_plain) && (words.size() > 2 || !mixes_letters_and_digits(value));
  return worded && std::ranges::any_of(words, [](const auto& word) { return listed(word, k_example_words); });
}

bool describes_itself(std::string_view value) {
  constexpr std::size_t k_longest = 48;
  constexpr std::size_t k_longest_number = 6;
  value = value.substr(0, value.find_last_not_of("}),;") + 1); // of the code around it
  const auto worded = value.substr(0, value.find_last_not_of("0123456789") + 1);
  const bool has_only_words =
      std::ranges::all_of(worded, [](char c) { return is_alpha(c) || contains("-_. ", c); });
  // `Secret12` is how people make a password pass a site's rules.
  const bool mixes_all = worded != value && mixes_cases(value);
  if (value.size() > k_longest || value.size() - worded.size() > k_longest_number || !has_only_words ||
      mixes_all) {
    return false;
  }
  return contains_any(lower(value), {"secret", "password", "token", "test", "admin"}) ||
         std::ranges::any_of(words_of(value), [](const auto& word) { return listed(word, k_telling_words); });
}

bool is_sealed_or_public(std::string_view value) {
  constexpr std::size_t k_wallet_address = 42; // a private key has 66
  return starts_with_any(value, {"ENC[", "encrypted:", "arn:", "projects/", "pk_", "phc_"}) ||
         (value.starts_with("0x") && value.size() == k_wallet_address);
}

bool is_location(std::string_view value) {
  const bool url = from(value, skip(value, 0, is_alnum)).starts_with("://");
  return url || is_path(value) || is_host(value);
}

// `next(tokens)` and `env["X"]` close their bracket or go on in the next line. A password with a bracket
// in it rarely does.
bool is_call_or_index(std::string_view line) {
  const auto open =
      skip(line, 0, [](char c) { return is_name_char(c) || contains(":$&*!?", c) || c == '>'; });
  const auto kind = std::string_view{"([{<"}.find(char_at(line, open));
  if (kind == npos) {
    return false;
  }
  const auto close = line.find(std::string_view{")]}>"}[kind], open);
  if (close != npos) {
    return !is_alnum(char_at(line, close + 1));
  }
  const char first = char_at(line, open + 1);
  return open == 0 || is_space(first) || is_quote(first) || contains("({[,", trim(line).back());
}

bool is_secret(std::string_view value, Secrecy secrecy, Dollar dollar) {
  if (value.size() < k_shortest_value || secrecy == Secrecy::none) {
    return false;
  }
  if (secrecy == Secrecy::if_random && !looks_random(value)) {
    return false;
  }
  if (secrecy == Secrecy::unless_word) {
    const bool is_colour = value.starts_with('#');
    const bool unlike_words =
        !is_colour && value.size() >= 6 && mixes_letters_and_digits(value) && !contains(value, ' ');
    if (!unlike_words && !looks_random(value)) {
      return false;
    }
  }
  const bool stands_in = value.size() < k_shortest_random && listed(lower(value), k_stand_ins);
  return !(stands_in || contains(value, k_mask_start) || has_variable(value, dollar) || is_template(value) ||
           is_example(value) || is_location(value) || reads_as_code(value));
}

} // namespace cmdwake::redact
