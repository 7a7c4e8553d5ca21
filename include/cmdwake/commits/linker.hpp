#pragma once

#include "cmdwake/commits/ledger.hpp"
#include "cmdwake/commits/repositories.hpp"
#include "cmdwake/commits/witnesses.hpp"

namespace cmdwake::commits {

// Brings a workplace's ledger up to date with its calls and its repository. The pass of attribution is taken
// up shortly before the earliest thing that has changed, so this costs little if little has.
ReflogSpan update_ledger(Ledger& ledger, store::Store& store, store::Database& cache,
                         Repositories& repositories);

} // namespace cmdwake::commits
