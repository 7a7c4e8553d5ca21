#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/model/secrecy.hpp"

#include <unordered_map>

namespace cmdwake::record {

// Tells which outputs hold a credential by the commands that printed them. In most logs only a call's start
// has the command, and only its end the output.
class SecretOutputs {
public:
  // To be given each event in order, before it is masked. `printed` is what its own command or input says.
  PrintedSecret expected_in(const Event& event, PrintedSecret printed);

private:
  std::unordered_map<std::string, PrintedSecret> m_by_call; // only the few calls that print one
};

} // namespace cmdwake::record
