#include "cmdwake/redact/rules.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace cmdwake::redact {
namespace {

// A longer prefix stands before a shorter one that it starts with.
constexpr auto k_formats = std::to_array<TokenFormat>({
    {"anthropic-key", "sk-ant-", 20, "-_"},
    {"openai-key", "sk-proj-", 20, "-_"},
    {"openai-key", "sk-svcacct-", 20, "-_"},
    {"openai-key", "sk-admin-", 20, "-_"},
    {"openrouter-key", "sk-or-v1-", 32},
    {"openai-key", "sk-", 20},
    {"aws-key", "AKIA", 16},
    {"aws-key", "ASIA", 16},
    {"github-token", "ghp_", 30},
    {"github-token", "gho_", 30},
    {"github-token", "ghu_", 30},
    {"github-token", "ghs_", 30},
    {"github-token", "ghr_", 30},
    {"github-token", "github_pat_", 40, "_"},
    {"gitlab-token", "glpat-", 20, "-_."},
    {"gitlab-token", "glrt-", 20, "-_."},
    {"gitlab-token", "gldt-", 20, "-_"},
    {"google-key", "AIza", 30, "-_"},
    {"google-key", "GOCSPX-", 20, "-_"},
    {"google-token", "ya29.", 30, "-_."},
    {"slack-token", "xoxb-", 20, "-"},
    {"slack-token", "xoxp-", 20, "-"},
    {"slack-token", "xoxa-", 20, "-"},
    {"slack-token", "xoxs-", 20, "-"},
    {"slack-token", "xoxr-", 20, "-"},
    {"slack-token", "xapp-", 20, "-"},
    {"slack-webhook", "hooks.slack.com/services/", 30, "/"},
    {"discord-webhook", "discord.com/api/webhooks/", 40, "/-_"},
    {"stripe-key", "sk_live_", 16},
    {"stripe-key", "sk_test_", 16},
    {"stripe-key", "rk_live_", 16},
    {"stripe-key", "rk_test_", 16},
    {"stripe-key", "whsec_", 24, "+/="},
    {"npm-token", "npm_", 30},
    {"pypi-token", "pypi-Ag", 30, "-_"},
    {"rubygems-key", "rubygems_", 40},
    {"huggingface-token", "hf_", 30},
    {"groq-key", "gsk_", 40},
    {"xai-key", "xai-", 40},
    {"sendgrid-key", "SG.", 50, "-_."},
    {"digitalocean-token", "dop_v1_", 40},
    {"docker-token", "dckr_pat_", 20, "-_"},
    {"shopify-token", "shpat_", 30},
    {"vault-token", "hvs.", 24, "-_"},
    {"linear-key", "lin_api_", 30},
    {"supabase-key", "sbp_", 40},
    {"tailscale-key", "tskey-", 24, "-"},
    {"age-key", "AGE-SECRET-KEY-", 50},
    {"jwt", "eyJ", 30, "-_."},
});
static_assert(k_formats.size() <= 64);

// For each byte, the formats that have it at a place in their prefix, as bits.
constexpr std::array<std::uint64_t, 256> formats_by_byte(std::size_t place) {
  std::array<std::uint64_t, 256> table{};
  for (std::size_t i = 0; i < k_formats.size(); ++i) {
    table[static_cast<unsigned char>(k_formats[i].prefix[place])] |= std::uint64_t{1} << i;
  }
  return table;
}
constexpr auto k_by_first = formats_by_byte(0);
constexpr auto k_by_second = formats_by_byte(1);

// An escape such as \n, %3D or a colour code may stand right before a token.
bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || !is_alnum(text[at - 1]) || (at > 1 && text[at - 2] == '\\') ||
         (at > 2 && text[at - 3] == '%') ||
         (at > 2 && text[at - 1] == 'm' &&
          contains(text.substr(at - std::min<std::size_t>(at, 12), std::min<std::size_t>(at, 12)), '\x1b'));
}

bool is_plausible(const TokenFormat& kind, std::string_view body) {
  if (kind.id == "jwt") {
    return contains(body, ".ey") && std::ranges::count(body, '.') >= 2;
  }
  return body.size() >= kind.length &&
         (kind.id != "aws-key" || std::ranges::none_of(body.substr(0, kind.length), is_lower));
}

} // namespace

std::span<const TokenFormat> token_formats() {
  return k_formats;
}

void find_tokens(std::string_view text, Spans& found) {
  std::size_t jwt_from = 0; // a rejected one may be long, and must not be scanned again from inside
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    for (auto bits = k_by_first[static_cast<unsigned char>(text[at])] &
                     k_by_second[static_cast<unsigned char>(text[at + 1])];
         bits != 0; bits &= bits - 1) {
      const auto& kind = k_formats[static_cast<std::size_t>(std::countr_zero(bits))];
      // A prefix that could end an ordinary word, or occur by chance in base64, has to start one.
      const bool distinctive = kind.prefix.size() > 3 && kind.prefix.find_first_of("_-") != npos &&
                               !kind.prefix.starts_with("sk-");
      if (!text.substr(at).starts_with(kind.prefix) || !(distinctive || starts_word(text, at)) ||
          (kind.id == "jwt" && at < jwt_from)) {
        continue;
      }
      const auto rest = text.substr(at + kind.prefix.size());
      auto body = rest.substr(
          0,
          static_cast<std::size_t>(
              std::ranges::find_if(rest, [&](char c) { return !is_alnum(c) && !contains(kind.symbols, c); }) -
              rest.begin()));
      body = body.substr(0, body.find_last_not_of('.') + 1);
      const auto end = at + kind.prefix.size() + body.size();
      if (is_plausible(kind, body)) {
        found.push_back({contains(kind.prefix, '/') ? at + kind.prefix.size() : at, end, kind.id});
        at = end - 1;
        break;
      }
      jwt_from = kind.id == "jwt" ? end : jwt_from;
    }
  }
}

} // namespace cmdwake::redact
