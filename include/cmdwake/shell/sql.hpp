#pragma once

#include "cmdwake/util/text.hpp"

namespace cmdwake::shell {

// Whether the program may be given SQL to run.
bool is_sql_client(std::string_view program);

// Each statement as its words in lower case, without strings and comments.
std::vector<Strings> sql_statements_in(std::string_view sql);

} // namespace cmdwake::shell
