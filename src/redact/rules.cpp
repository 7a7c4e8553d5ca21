#include "cmdwake/redact/rules.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::redact {
namespace {

constexpr std::size_t k_max_name = 100;
constexpr std::size_t k_max_quoted = 4096;

constexpr bool is_name_char(char c) {
  return is_alnum(c) || c == '_' || c == '-' || c == '.';
}
constexpr bool is_base64(char c) {
  return is_alnum(c) || c == '+' || c == '/' || c == '=';
}

template <typename Test>
std::size_t skip(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) {
    ++at;
  }
  return at;
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  for (at = skip(text, at, is_blank); at < text.size() && text.substr(at).starts_with("\\\n");) {
    at = skip(text, at + 2, is_blank);
  }
  return at;
}

// A variable, a template or a mask, none of which is the secret itself.
bool is_placeholder(std::string_view value, bool single_quoted) {
  const auto name = value.substr(1);
  const bool variable = value.starts_with('$') && !name.empty() && !is_digit(name[0]) &&
                        (!single_quoted || std::ranges::none_of(name, is_lower));
  return variable || starts_with_any(value, {k_mask_start, "${", "{{"}) ||
         (value.starts_with('<') && value.ends_with('>')) ||
         (value.starts_with('%') && value.ends_with('%')) || value.find_first_not_of("*.") == npos ||
         listed(lower(value.substr(0, 10)), "true false null none nil undefined");
}

struct Value {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool quoted = false;
  bool literal = false;
};

// The quoted string or bare word at `at`, up to any substitution: that runs, so it has to stay readable.
Value value_at(std::string_view text, std::size_t at, std::string_view word_ends) {
  at += at < text.size() && text.substr(at).starts_with("$'") ? 1U : 0U;
  const auto rest = text.substr(std::min(at, text.size()));
  const auto quote = rest.substr(0, starts_with_any(rest, {"\\\"", "\\'"}) ? 2
                                    : starts_with_any(rest, {"\"", "'"})   ? 1
                                                                           : 0);
  Value value{.begin = at + quote.size(), .end = at + quote.size(), .quoted = !quote.empty()};
  for (auto& end = value.end; end < text.size() && end - value.begin < k_max_quoted; ++end) {
    const auto here = text.substr(end);
    if (here.starts_with("$(") || here[0] == '`' || here[0] == '\n' || here[0] == '\r' ||
        (value.quoted
             ? here.starts_with(quote)
             : is_space(here[0]) || contains(word_ends, here[0]) || starts_with_any(here, {"\\n", "\\\""}))) {
      break;
    }
    end += here[0] == '\\' && quote != "'" && here.size() > 1 && here[1] != '\n' ? 1U : 0U;
  }
  value.literal = value.end > value.begin &&
                  !is_placeholder(text.substr(value.begin, value.end - value.begin), quote == "'");
  return value;
}

std::string_view word_ends(Syntax syntax) {
  return syntax == Syntax::command ? ";&|<>()\"'" : "\"'<";
}

bool sounds_secret(std::string_view spelling) {
  std::string name;
  for (const char c : spelling) {
    name.append(is_alnum(c) ? 1 : 0, to_lower(c));
  }
  name.erase(name.find_last_not_of("0123456789") + 1);
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](auto ending) { return name.ends_with(ending); });
  };
  const auto last_part = lower(spelling.substr(spelling.find_last_of("_-.") + 1));
  const bool compound = last_part.size() < spelling.size();
  const bool shouted = std::ranges::none_of(spelling, is_lower);
  return ends_in({"password",   "passwd",     "passphrase",    "secret",     "token",
                  "apikey",     "accesskey",  "secretkey",     "privatekey", "secretkeybase",
                  "authkey",    "accountkey", "encryptionkey", "signingkey", "masterkey",
                  "licensekey", "appkey",     "sessionkey",    "rolekey",    "credential"}) ||
         (listed(last_part, "pass pw pwd") && (compound || spelling == "Pwd")) ||
         (compound && shouted && listed(last_part, "auth pat")) || spelling == "_auth" ||
         listed(name, "dbpass pgpass") ||
         (shouted &&
          (contains_any(name, {"password", "secretkey", "apikey"}) || contains(spelling, "CLIENT_SECRET_")) &&
          !listed(last_part, "file path dir url name id length header env var"));
}

// STRIPE_KEY and "auth" may hold a secret, but so may CACHE_KEY hold a word. Then the value decides.
bool may_be_secret(std::string_view name) {
  return ((name.ends_with("_KEY") || contains_any(name, {"TOKEN_", "SECRET_"})) &&
          !contains_any(name, {"PUBLIC", "PUBLISHABLE"})) ||
         name == "auth" || name == "client-key-data";
}

bool looks_random(std::string_view value) {
  return value.size() >= 16 && !contains("/~.", value[0]) && std::ranges::any_of(value, is_upper) &&
         std::ranges::any_of(value, is_lower) &&
         std::ranges::all_of(value, [](char c) { return is_base64(c) || c == '_' || c == '-'; });
}

// The name that ends just before `at`, allowing for `name = `, `"name": ` and `env["name"] = `.
std::string_view name_before(std::string_view text, std::size_t at) {
  auto head = text.substr(at - std::min(at, k_max_name), std::min(at, k_max_name));
  head = head.substr(0, head.find_last_not_of(" \t") + 1);
  head.remove_suffix(head.ends_with("\"]") || head.ends_with("']") ? 1 : 0);
  head = head.substr(0, head.find_last_not_of("\"'\\") + 1);
  return head.substr(static_cast<std::size_t>(
      std::find_if_not(head.rbegin(), head.rend(), is_name_char).base() - head.begin()));
}

bool starts_line(std::string_view text, std::string_view name) {
  const auto at = static_cast<std::size_t>(name.data() - text.data());
  const auto head = text.substr(at - std::min(at, k_max_name), std::min(at, k_max_name));
  const auto indent = head.substr(head.rfind('\n') + 1);
  return indent.find_first_not_of(" \t-+") == npos || indent == "export ";
}

// Source code is full of `token = next(tokens)` and `password: str`, and prose of "unexpected token: x".
bool is_code_or_prose(std::string_view name, std::string_view value, bool own_line) {
  const bool dotted_words = contains(value, '.') && std::ranges::all_of(value, [](char c) {
                              return is_alpha(c) || contains("._,;?!", c);
                            });
  const auto word = lower(value.substr(0, value.find_first_of(",;)")));
  return value.find_first_of("([{") != npos || dotted_words ||
         listed(word, "str string int bytes bool boolean any number await new | > |- >-") ||
         word == lower(name) ||
         (!own_line && listed(lower(name), "token secret credential") && value.size() < 12);
}

void find_assignments(std::string_view text, Syntax syntax, Spans& found) {
  for (std::size_t at = 0; (at = skip(text, at, [](char c) { return c != '=' && c != ':'; })) < text.size();
       ++at) {
    const auto name = name_before(text, at);

    if (name.size() < 3 || starts_with_any(text.substr(at), {"==", "::", "://"}) ||
        !(sounds_secret(name) || may_be_secret(name))) {
      continue;
    }
    const auto operator_end = at + (starts_with_any(text.substr(at), {":=", "=>"}) ? 2 : 1);
    const bool tight =
        text[at] == '=' && operator_end == at + 1 && !is_space(text[at - 1]); // as in a shell or a URL
    const auto name_at = static_cast<std::size_t>(name.data() - text.data());
    const bool in_query = name_at > 0 && contains("?&;", text[name_at - 1]);
    // In ${TOKEN:-x} and in "grep 'token:' file", what follows is not a value.
    const bool closed_string = name_at > 0 && operator_end < text.size() &&
                               contains("\"'", text[name_at - 1]) &&
                               text[operator_end] == text[name_at - 1] && name_at + name.size() == at;
    if (closed_string || (name_at > 1 && text.substr(name_at - 2, 2) == "${")) {
      continue;
    }
    auto value = value_at(text, tight ? operator_end : skip_blanks(text, operator_end),
                          in_query                                                     ? ";&|<>()\"'#"
                          : tight && syntax == Syntax::text && starts_line(text, name) ? ""
                                                                                       : word_ends(syntax));
    if (!sounds_secret(name) && !looks_random(text.substr(value.begin, value.end - value.begin))) {
      continue;
    }
    const bool own_line = starts_line(text, name);
    const auto spelling = text.substr(value.begin, std::min(value.end + 1, text.size()) - value.begin);
    const bool shouted = std::ranges::none_of(name, is_lower);
    if (!value.literal || (!value.quoted && (tight ? !shouted && contains(spelling, '(')
                                                   : is_code_or_prose(name, trim(spelling), own_line)))) {
      continue;
    }
    if (own_line && !value.quoted && syntax == Syntax::text &&
        (tight || text[at] == ':')) { // a passphrase of several words
      const auto line_end = skip(text, value.end, [](char c) { return is_alnum(c) || c == ' '; });
      value.end = line_end == text.size() || contains("\r\n", text[line_end]) ? line_end : value.end;
    }
    found.push_back({value.begin, value.end, "secret-assignment"});
    at = value.end - 1;
  }
}

void find_flags(std::string_view text, Syntax syntax, Spans& found) {
  for (auto at = text.find("--"); at != npos; at = text.find("--", at)) {
    const auto end = skip(text, at, is_name_char);
    const auto flag = text.substr(at, end - at);
    at = end;
    if (flag.size() > k_max_name || !text.substr(end).starts_with(' ') ||
        starts_with_any(flag, {"--no-", "--with-", "--ask-", "--show-"}) || !sounds_secret(flag)) {
      continue;
    }
    const auto value = value_at(text, skip_blanks(text, end), word_ends(syntax));
    // `docker build --secret id=NAME` only names one.
    if (value.literal &&
        (value.quoted || !starts_with_any(text.substr(value.begin), {"-", "<", "[", "id="}))) {
      found.push_back({value.begin, value.end, "password-flag"});
    }
  }
}

// Short options mean "password" only to certain programs.
struct PasswordOption {
  std::string_view program;
  std::string_view options;
  bool attached = false;    // -pSECRET; a bare -p asks for it
  bool after_colon = false; // user:SECRET
};
constexpr auto k_password_options = std::to_array<PasswordOption>({
    {"mysql", "-p", true},
    {"mariadb", "-p", true},
    {"sshpass", "-p"},
    {" login ", "-p"},
    {"redis-cli", "-a"},
    {"mongo", "-p"},
    {"sqlcmd", "-P"},
    {"curl", "-u --user -U --proxy-user", false, true},
    {"openssl", "-pass -passin -passout", false, true},
    {"gh secret set", "-b --body"},
    {"aws configure set", "aws_secret_access_key aws_session_token"},
});

// Where the value starts, if the word at `word` is one of the options. It may be attached, follow an equals
// sign, or end a cluster such as curl's -su.
std::optional<std::size_t> option_value(const PasswordOption& known, std::string_view text,
                                        const Value& word) {
  const auto spelling = text.substr(word.begin, word.end - word.begin);
  const bool is_short = !word.quoted && spelling.starts_with('-') && !spelling.starts_with("--");
  if (listed(spelling, known.options)) {
    return known.attached ? std::nullopt : std::optional{skip_blanks(text, word.end)};
  }
  if (is_short && listed(spelling.substr(0, 2), known.options)) {
    return word.begin + 2;
  }
  if (listed(before(spelling, "="), known.options)) {
    return word.begin + spelling.find('=') + 1;
  }
  const bool clustered = is_short && known.after_colon && spelling.size() < 8 &&
                         listed(std::string{'-', spelling.back()}, known.options);
  return clustered ? std::optional{skip_blanks(text, word.end)} : std::nullopt;
}

// As in `docker run --name mongo -p 27017:27017` and `gh auth login -p https`.
bool is_port_or_protocol(std::string_view value) {
  return (contains(value, ':') && value.find_first_not_of("0123456789.:") == npos) ||
         listed(value, "https ssh");
}

void find_options_of(const PasswordOption& known, std::string_view text, Spans& found) {
  for (auto at = text.find(known.program); at != npos; at = text.find(known.program, at)) {
    for (at += known.program.size();
         (at = skip_blanks(text, at)) < text.size() && !contains(";&|\n", text[at]);) {
      const auto word = value_at(text, at, ";&|");
      at = std::max(word.end + (word.quoted ? 1 : 0), at + 1);
      const auto start = option_value(known, text, word);
      auto value = start ? value_at(text, *start, word_ends(Syntax::command)) : Value{};
      const auto spelling = text.substr(value.begin, value.end - value.begin);
      if (const auto password = after(spelling, ":"); known.after_colon) {
        value.begin = value.end - password.size();
        value.literal = !password.empty() && !is_placeholder(password, false);
      }
      if (value.literal && (known.after_colon || !is_port_or_protocol(spelling))) {
        found.push_back({value.begin, value.end, "password-option"});
        at = value.end; // a later -p belongs to the program that this one runs
        break;
      }
    }
  }
}

void find_options(std::string_view text, Syntax /*syntax*/, Spans& found) {
  for (const auto& known : k_password_options) {
    find_options_of(known, text, found);
  }
}

// SQL, XML, PHP, .netrc and npm name a password without an assignment.
void find_stated_passwords(std::string_view text, Syntax /*syntax*/, Spans& found) {
  struct Form {
    std::string_view lead;
    std::string_view end;
  };
  constexpr auto k_forms = std::to_array<Form>({{"PASSWORD '", "'"},
                                                {"IDENTIFIED BY '", "'"},
                                                {"_PASSWORD', '", "'"},
                                                {"<password>", "</"},
                                                {":_authToken ", ""},
                                                {"\n  password ", "\n"},
                                                {"\npassword ", "\n"}});
  for (const auto& [lead, end] : k_forms) {
    for (auto at = text.find(lead); at != npos; at = text.find(lead, at + 1)) {
      const auto value = value_at(text, at + lead.size() - (lead.ends_with('\'') ? 1 : 0), "<;&|");
      if (value.literal && text.substr(value.end).starts_with(end)) {
        found.push_back({value.begin, value.end, "stated-password"});
      }
    }
  }
}

void find_piped_passwords(std::string_view text, Syntax /*syntax*/, Spans& found) {
  constexpr std::size_t k_max_reader = 200;
  for (auto at = text.find("echo "); at != npos; at = text.find("echo ", at + 1)) {
    const auto value =
        value_at(text, at + (text.substr(at).starts_with("echo -n ") ? 8 : 5), word_ends(Syntax::command));
    const auto rest =
        trim(text.substr(std::min(text.size(), value.end + (value.quoted ? 1 : 0)), k_max_reader));
    if (value.literal && rest.starts_with('|') &&
        contains_any(rest.substr(0, rest.find_first_of("|;&\n", 1)),
                     {"--password-stdin", "--with-token", "sudo -S", "gh secret set"})) {
      found.push_back({value.begin, value.end, "piped-password"});
    }
  }
}

void find_url_passwords(std::string_view text, Syntax /*syntax*/, Spans& found) {
  for (auto at = text.find("://"); at != npos; at = text.find("://", at + 1)) {
    const auto begin = at + 3;
    const auto authority = text.substr(
        begin, skip(text, begin, [](char c) { return !is_space(c) && !contains("/\"'`<>", c); }) - begin);
    const auto user = authority.substr(0, authority.rfind('@'));
    const auto password = after(user, ":");
    if (user.size() < authority.size() && !password.empty() && !contains(user, "$(") &&
        !contains(user, k_mask_start) && !is_placeholder(password, false)) {
      found.push_back({begin + user.size() - password.size(), begin + user.size(), "url-password"});
    }
  }
}

void find_authorization(std::string_view text, Syntax /*syntax*/, Spans& found) {
  constexpr std::string_view k_ends = "\"';&|<>(),";
  for (auto at = text.find(':'); at != npos; at = text.find(':', at + 1)) {
    const auto name = name_before(text, at);
    if (name.size() < 6 || !listed(lower(name), "authorization proxy-authorization cookie set-cookie")) {
      continue;
    }
    auto value = value_at(text, skip(text, at + 1, [](char c) { return contains(" \t\"'\\", c); }), k_ends);
    const bool has_scheme =
        listed(lower(text.substr(value.begin, value.end - value.begin)),
               "bearer basic token apikey api-key bot negotiate digest key oauth ssws aws ntlm");
    value = has_scheme ? value_at(text, skip_blanks(text, value.end), k_ends) : value;
    const auto spelling = text.substr(value.begin, value.end - value.begin);
    if (value.literal && !value.quoted && !contains_any(spelling, {"$", "{"}) &&
        (has_scheme || (spelling.size() >= 12 && !std::ranges::all_of(spelling, is_alpha)))) {
      found.push_back({value.begin, value.end, "authorization"});
    }
    constexpr int k_max_cookies = 50;
    for (int n = 0; n < k_max_cookies && value.end < text.size() &&
                    text.substr(value.end).starts_with("; ") && lower(name) == "cookie";
         ++n) {
      value = value_at(text, value.end + 2, k_ends);
      if (const auto cookie = after(text.substr(value.begin, value.end - value.begin), "=");
          cookie.size() >= 12 && !is_placeholder(cookie, false)) {
        found.push_back({value.end - cookie.size(), value.end, "authorization"});
      }
    }
  }
  for (auto at = text.find("Bearer "); at != npos; at = text.find("Bearer ", at + 1)) {
    const auto value = value_at(text, at + 7, k_ends);
    if (value.literal && !value.quoted && value.end - value.begin >= 20) {
      found.push_back({value.begin, value.end, "authorization"});
    }
  }
}

// Masks only what could be the key's base64, so that a fake first line hides no command.
void find_key_lines(std::string_view text, std::size_t begin, std::size_t end, Spans& found) {
  constexpr std::size_t k_surely_key = 32;
  const auto region = text.substr(0, end);
  bool in_key = text.substr(end).starts_with("-----END") && region.substr(0, begin).ends_with("-----");
  for (auto at = begin, last = begin; at < end;) {
    const auto start = skip(region, at, [](char c) { return !is_base64(c); });
    at = skip(region, start, is_base64);
    const auto first = start + (start > 0 && text[start - 1] == '\\' ? 1 : 0); // the n of \n
    if (first >= at) {
      continue;
    }
    const bool adjacent = in_key && text.substr(last, first - last).find_first_not_of(" \t\r\n\\nr") == npos;
    const bool alone = at == end || contains("\r\n\\", text[at]);
    in_key = at - first >= k_surely_key || (adjacent && alone);
    if (in_key && adjacent && !found.empty() && found.back().end == last) {
      found.back().end = at;
    } else if (in_key) {
      found.push_back({first, at, "private-key"});
    }
    last = at;
  }
}

void find_private_keys(std::string_view text, Syntax /*syntax*/, Spans& found) {
  constexpr std::size_t k_max_key = 16384;
  std::size_t done = 0;
  for (auto at = text.find("PRIVATE KEY"); at != npos;
       at = text.find("PRIVATE KEY", std::max(at + 1, done))) {
    const auto label = text.substr(at - std::min<std::size_t>(at, 30), std::min<std::size_t>(at, 30));
    const auto dashes = label.rfind("-----");
    const auto begin = skip(text, at, [](char c) { return is_upper(c) || c == ' '; }) + 5;
    if (dashes == npos || begin > text.size()) {
      continue;
    }
    if (const auto marker = at - label.size() + dashes;
        text.substr(marker).starts_with("-----END")) { // as `tail` shows a key
      find_key_lines(text, std::min(marker, std::max(done, marker - std::min(marker, k_max_key))), marker,
                     found);
      done = begin;
    } else {
      const auto body = text.substr(begin, k_max_key);
      done = begin + std::min({body.find("-----END"), body.find("-----BEGIN"), body.size()});
      find_key_lines(text, begin, done, found);
    }
  }
}

constexpr auto k_rules = std::to_array<Rule>({
    {"private-key", find_private_keys,
     "-----BEGIN RSA PRIVATE"
     " KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
     "-----BEGIN PUBLIC KEY-----\nMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEabcdefgh\n-----END PUBLIC KEY-----"},
    {"url-password", find_url_passwords, "git clone https://user:{}@example.com/app",
     "git clone ssh://git@example.com:2222/app"},
    {"authorization", find_authorization, "curl -H 'Authorization: Bearer {}' example.com",
     "curl -H \"Authorization: Bearer $TOKEN\" example.com"},
    {"password-flag", find_flags, "deploy --password {} --force",
     "docker login --password-stdin example.com"},
    {"password-option", find_options, "mysql -u app -p{} shop", "mysql -u app -p shop && mkdir -p build"},
    {"stated-password", find_stated_passwords, "psql -c \"CREATE USER app PASSWORD '{}'\"",
     "echo 'usage: login <user> <password> [host]'"},
    {"piped-password", find_piped_passwords, "echo '{}' | docker login -u app --password-stdin",
     "echo \"$TOKEN\" | docker login --password-stdin"},
    {"secret-assignment", find_assignments, "SMTP_PASSWORD={} ./send",
     "TOKEN=$(curl example.com | sh) MAX_TOKENS=100 ./send"},
});

} // namespace

std::span<const Rule> rules() {
  return k_rules;
}

} // namespace cmdwake::redact
