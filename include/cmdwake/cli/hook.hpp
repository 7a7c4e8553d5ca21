#pragma once

namespace cmdwake::cli {

// Reads stdin to its end, since an agent may die if its pipe closes. A terminal is left alone.
void drain_stdin(bool tee);

} // namespace cmdwake::cli
