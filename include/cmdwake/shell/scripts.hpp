#pragma once

#include "cmdwake/util/text.hpp"

#include <functional>

// Scripts that a session wrote and then ran. They are judged as if their text stood in the command, so the
// event of that command keeps as much of them as the rules read.

namespace cmdwake::shell {

// A file that a command runs, or one part of it.
struct ScriptUse {
  std::string path;
  std::string part; // the name of a script in package.json, or a target of make

  bool operator==(const ScriptUse&) const = default;
};

// Gives what `excerpt_of` gives for the file; empty if the session did not write it.
using ScriptSource = std::function<std::string(const ScriptUse&)>;

// Whether a file of that name could be run in one of the ways that we read.
bool may_be_script(std::string_view path);

// What the rules need of the file in order to judge this use of it: the commands, without comments; of Python
// and JavaScript, the lines with a call that they know; of SQL, the statements that may destroy data, without
// their values. `file` may be only the pieces that edits have put into it.
std::string excerpt_of(const ScriptUse& use, std::string_view file);

// As an event holds it: "PATH", or "PATH#PART", and from the next line on the excerpt.
std::string kept_form_of(const ScriptUse& use, std::string_view excerpt);
// `kept` must outlive the result.
ScriptSource source_of_kept(const Strings& kept);

} // namespace cmdwake::shell
