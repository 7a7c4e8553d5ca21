#include "cmdwake/model/secrecy.hpp"

#include <algorithm>
#include <optional>

namespace cmdwake {
namespace {

constexpr std::size_t k_max_name = 100;

// As the first word: the value is a yes or a no.
constexpr std::string_view k_questions =
    "no not has is use with without ask show hide skip need needs prompt enable disable";
// As the last word: it changes nothing.
constexpr std::string_view k_encodings = "value string str text plain plaintext raw data base b hex json";
// As the last word: the value tells about a secret, and is not one.
constexpr std::string_view k_descriptions =
    "file path dir url uri endpoint name names id ids arn ref length len size count type kind header env var "
    "field label prefix pattern regex hash digest sha fingerprint version address stdin fd command cmd";
// Before "token" or "key": it opens nothing.
constexpr std::string_view k_harmless_kinds =
    "public pub publishable site host cache primary foreign sort partition row object idempotency dedupe gpg "
    "page next continuation cancellation sync max eos bos pad unk sep cls mask";
// Before "token", "secret" or "pass": it opens something.
constexpr std::string_view k_credential_kinds =
    "access api auth oauth bearer refresh session client consumer app bot jwt private personal webhook db "
    "database mysql pg redis smtp mail email ftp ssh proxy admin root user sudo become";
constexpr std::string_view k_secret_keys =
    "apikey accesskey secretkey authkey accountkey encryptionkey signingkey masterkey licensekey "
    "appkey rolekey";
constexpr std::string_view k_run_together = "sshpass dbpass pgpass requirepass masterauth psk";

struct NameParts {
  std::string_view last;
  std::string_view kind; // the word before the last, if any
  bool in_capitals = false;
};

Secrecy secrecy_of_key(const NameParts& name) {
  if (listed(std::string{name.kind}.append(name.last), k_secret_keys)) {
    return Secrecy::certain;
  }
  if (name.kind == "private" && name.in_capitals) {
    return Secrecy::certain;
  }
  if (name.kind.empty() || listed(name.kind, k_harmless_kinds)) {
    return Secrecy::none;
  }
  return Secrecy::if_random;
}

Secrecy secrecy_of_token(const NameParts& name) {
  if (listed(name.kind, k_harmless_kinds)) {
    return Secrecy::none;
  }
  if (name.in_capitals || listed(name.kind, k_credential_kinds)) {
    return Secrecy::certain;
  }
  return Secrecy::unless_word;
}

// Nothing if the last word has no bearing.
std::optional<Secrecy> secrecy_by_ending(const NameParts& name) {
  if (ends_with_any(name.last, {"password", "passwd", "passphrase", "apikey"}) ||
      listed(name.last, k_secret_keys) || listed(name.last, k_run_together)) {
    return Secrecy::certain;
  }
  if (name.last == "key") {
    return secrecy_of_key(name);
  }
  if (ends_with_any(name.last, {"token", "secret", "credential", "credentials", "privatekey"})) {
    return secrecy_of_token(name);
  }
  if (listed(name.last, "pass pw pwd")) {
    const bool may_be_result_or_folder = name.kind.empty(); // PASS and PWD
    return may_be_result_or_folder ? Secrecy::unless_word : secrecy_of_token(name);
  }
  if (name.last == "mnemonic" && name.in_capitals) { // a wallet's words
    return Secrecy::certain;
  }
  if (name.last == "pat") { // a personal access token, or a pattern
    return Secrecy::if_random;
  }
  if (name.last == "auth") {
    return name.in_capitals ? Secrecy::unless_word : Secrecy::if_random;
  }
  if (listed(name.last, k_descriptions)) {
    return Secrecy::none;
  }
  return std::nullopt;
}

} // namespace

Strings words_of(std::string_view name) {
  Strings words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_alpha(name[at])) {
      continue;
    }
    const char previous = at > 0 ? name[at - 1] : ' ';
    const char next = at + 1 < name.size() ? name[at + 1] : ' ';
    const bool hump = is_upper(name[at]) && (is_lower(previous) || is_lower(next));
    if (!is_alpha(previous) || hump) {
      words.emplace_back();
    }
    words.back() += to_lower(name[at]);
  }
  return words;
}

bool goes_by_name(std::string_view rule) {
  return listed(rule, "secret-assignment stated-password authorization url-password password-flag "
                      "password-option piped-password");
}

bool is_secret_variable(std::string_view name) {
  switch (secrecy_of(name)) {
  case Secrecy::certain: return true;
  case Secrecy::unless_word: return !listed(lower(name), "pass pw pwd"); // a count of tests, or the folder
  case Secrecy::if_random: return std::ranges::none_of(name, is_lower);
  case Secrecy::none: break;
  }
  return false;
}

Secrecy secrecy_of(std::string_view name) {
  if (name.size() > k_max_name) {
    return Secrecy::none;
  }
  if (name == "_auth" || name == "Pwd") { // in .npmrc and in connection strings
    return Secrecy::certain;
  }
  auto words = words_of(name);
  while (!words.empty() && listed(words.back(), k_encodings)) {
    words.pop_back();
  }
  if (words.empty() || listed(words.front(), k_questions)) {
    return Secrecy::none;
  }
  NameParts parts{.last = words.back(), .in_capitals = std::ranges::none_of(name, is_lower)};
  if (words.size() > 1) {
    parts.kind = words[words.size() - 2];
  }
  if (const auto secrecy = secrecy_by_ending(parts)) {
    return *secrecy;
  }
  // The telling word may have another after it, as in JWT_SECRET_PROD.
  const auto joined = join(words, "");
  if (parts.in_capitals && contains_any(joined, {"password", "secretkey", "apikey", "clientsecret"})) {
    return Secrecy::unless_word;
  }
  const bool telling =
      std::ranges::any_of(words, [](const auto& word) { return listed(word, "password secret token"); });
  return telling || contains(joined, "apikey") ? Secrecy::if_random : Secrecy::none;
}

} // namespace cmdwake
