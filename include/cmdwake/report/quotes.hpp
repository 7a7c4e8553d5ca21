#pragma once

#include "cmdwake/report/summary.hpp"

namespace cmdwake::report {

// Fills in the command, prompt and commit of each occurrence, which so far has only its call and time.
void add_quotes(Summary& summary, const timeline::Question& question, timeline::Timeline& timeline);

} // namespace cmdwake::report
