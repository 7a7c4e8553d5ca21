#include "cmdwake/commits/committing_call.hpp"

#include "cmdwake/model/route.hpp"
#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::commits {

namespace {

// Quoting changes the punctuation of a message, but not its letters and digits.
std::string letters_of(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    const bool is_beyond_ascii = static_cast<unsigned char>(c) >= 0x80U;
    if (is_alnum(c) || is_beyond_ascii) {
      letters += c;
    }
  }
  return letters;
}

bool seen_between_its_hooks(Time not_before, Time noticed, const Call& call) {
  if (!call.ended) {
    return not_before == call.time;
  }
  // A call that only its second hook reported starts and ends at the same time.
  const bool seen_by_its_second_hook = noticed == *call.ended;
  return seen_by_its_second_hook || (noticed > call.time && noticed < *call.ended);
}

bool fits_by_clock(const HeadMove& move, const Call& call, Time end) {
  return !call.time_estimated && move.time >= std::chrono::floor<std::chrono::seconds>(call.time) &&
         move.time <= end;
}

} // namespace

bool is_hooked(const Call& call) {
  return call.observed && any_route_has(call.sources, &RouteTraits::from_hook);
}

// A hook reads HEAD before a call and after it. The reflog has only whole seconds, by a clock that can be
// forged:
//
//   hooks    not_before                    noticed
//   ----------|-----------------------------|------->
//   call     time ........ HEAD moves ..... ended
//
// So where hooks saw the move, they decide.
bool happened_during(const HeadMove& move, const Call& call) {
  if (is_hooked(call) && move.not_before && move.noticed) {
    return seen_between_its_hooks(*move.not_before, *move.noticed, call);
  }
  const bool has_both_hooks = is_hooked(call) && call.ended != call.time;
  if (has_both_hooks && move.noticed <= call.time) { // or never, though the second hook would have
    return false;
  }
  const bool seen_before_it_began = call.observed && move.noticed && *move.noticed < call.time;
  return !seen_before_it_began && fits_by_clock(move, call, call.ended.value_or(call.time));
}

bool may_have_been_running(const Call& call, const HeadMove& move) {
  constexpr Duration k_longest_commit = 10min; // with its pre-commit checks
  const bool has_no_result = call.outcome == Outcome::unknown && !is_hooked(call);
  return has_no_result && fits_by_clock(move, call, call.time + k_longest_commit);
}

bool replays(const Call& call, const HeadMove& move) {
  const bool was_authored_before = move.time < std::chrono::floor<std::chrono::seconds>(call.time);
  return was_authored_before && contains_any(call.command, {" rebase ", " cherry-pick "});
}

bool gives_subject(const Call& call, std::string_view subject) {
  // git writes a merge's subject itself, and names in it the branch that the call was on.
  if (subject.starts_with("Merge ") && subject.ends_with(" into " + call.branch)) {
    return true;
  }
  const auto letters = letters_of(subject);
  return !letters.empty() && contains(letters_of(call.command), letters);
}

bool commits_at_home(const Call& call, std::string_view line) {
  const bool may_switch_branch = contains_any(call.command, {"checkout", "switch", "branch"});
  if (!call.branch.empty() && before(line, " ") != call.branch && !may_switch_branch) {
    return false;
  }
  for (const auto& invocation : shell::invocations_of(call.command, {call.cwd}).invocations) {
    if (invocation.program == "git" && !invocation.arguments.empty() &&
        invocation.arguments[0].text == "init") {
      return false;
    }
    if (shell::makes_commits(invocation)) {
      auto folder = invocation.cwd;
      if (invocation.arguments.size() > 1 && invocation.arguments[0].text == "-C") {
        folder = shell::path_of(invocation.arguments[1], invocation.cwd, {});
      }
      return call.cwd.empty() || is_within(folder, call.cwd) || is_within(call.cwd, folder) ||
             is_within(folder, call.repo);
    }
  }
  return false;
}

std::string printed_subject(std::string_view output, std::string_view hash) {
  return std::string{trim(before(after(output, format(" {}] ", hash)), "\n"))};
}

} // namespace cmdwake::commits
