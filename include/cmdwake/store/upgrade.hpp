#pragma once

#include "cmdwake/store/database.hpp"
#include "cmdwake/util/progress.hpp"

// Brings a store that another release wrote up to date: first the journal, by its migrations, and then the
// derived tables, by making them again. For a million calls that takes a minute, which no hook has. So it is
// done in steps, each in a transaction of its own, and one that is killed costs only that step.
namespace cmdwake::store {

bool is_up_to_date(Database& database);

// Does the next step, in the caller's transaction. Returns whether that was the last.
bool take_upgrade_step(Database& database, const Progress& progress);

// Does all steps that are left, and what is left of an erasure. A store that does not exist is not created.
void upgrade(const std::string& path, const Progress& progress);

// Makes everything derived again, in the caller's transaction.
void rebuild(Database& database, const Progress& progress);

} // namespace cmdwake::store
