#include "cmdwake/commits/masking.hpp"

namespace cmdwake::commits {

// A path or a person's name holds no credential, unless the user has said so.
void Masking::mask_scrubbed(std::string& name) const {
  if (!m_redactor.scrubbed().empty()) {
    Event event{.text = std::move(name)};
    redact::scrub(event, m_redactor.scrubbed());
    name = std::move(event.text);
  }
}

void Masking::apply(git::CommitDetails& commit) const {
  commit.subject = m_redactor.mask(commit.subject, redact::Syntax::text);
  for (auto& subject : commit.listed_subjects) {
    subject = m_redactor.mask(subject, redact::Syntax::text);
  }
  mask_scrubbed(commit.author);
}

void Masking::apply(git::Changes& changes) const {
  for (auto& change : changes) {
    mask_scrubbed(change.path);
  }
}

void Masking::apply(HeadMove& move) const {
  move.message = m_redactor.mask(move.message, redact::Syntax::text);
  mask_scrubbed(move.author);
}

} // namespace cmdwake::commits
