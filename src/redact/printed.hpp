#pragma once

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/redact/secrets.hpp"

namespace cmdwake::redact {

// The values in the output of a command that prints a secret. Their names stay readable. `output` has been
// through the other rules, whose masks say more.
Spans find_printed_secrets(std::string_view output, const PrintedSecret& printed);

} // namespace cmdwake::redact
