#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/model/commit.hpp"

namespace cmdwake::commits {

// What a call that runs `git commit` or the like tells about the commit that it made.

// Whether hooks read HEAD around it.
bool is_hooked(const Call& call);
// Whether HEAD moved while the call ran.
bool happened_during(const HeadMove& move, const Call& call);
// Whether it moved soon after a call whose end is not in the log.
bool may_have_been_running(const Call& call, const HeadMove& move);
// Whether it only applied again, by a rebase or a cherry-pick, a commit that had been authored before.
bool replays(const Call& call, const HeadMove& move);
// Whether the command gives the commit this subject, however it is quoted.
bool gives_subject(const Call& call, std::string_view subject);
// Whether the commit that it printed as `line` ("branch hash") was made in the call's own work tree. Agents
// also commit in other work trees, and in scratch repositories.
bool commits_at_home(const Call& call, std::string_view line);
// The subject that git printed after this hash.
std::string printed_subject(std::string_view output, std::string_view hash);

} // namespace cmdwake::commits
