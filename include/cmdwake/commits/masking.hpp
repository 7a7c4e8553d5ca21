#pragma once

#include "cmdwake/git/repository.hpp"
#include "cmdwake/redact/redactor.hpp"

namespace cmdwake::commits {

// What git says goes into the cache, so it is masked like anything else that we write. A secret that was
// scrubbed from the command that made a commit is still in its message.
class Masking {
public:
  explicit Masking(redact::Redactor redactor) : m_redactor(std::move(redactor)) {}

  void apply(git::CommitDetails& commit) const;
  void apply(git::Changes& changes) const;
  void apply(HeadMove& move) const;

private:
  void mask_scrubbed(std::string& name) const;

  redact::Redactor m_redactor;
};

} // namespace cmdwake::commits
