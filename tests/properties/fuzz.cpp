#include "cmdwake/util/path.hpp"
#include "properties.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>

// libFuzzer's entry points. $PROPERTY chooses the property, whose seeds are written to the folder
// $CORPUS. Without it, the program lists the names.

namespace {

const cmdwake::properties::Property* chosen() {
  static const auto all = cmdwake::properties::all();
  static const auto found =
      std::ranges::find(all, cmdwake::environment("PROPERTY"), &cmdwake::properties::Property::name);
  return found == all.end() ? nullptr : &*found;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  if (chosen() == nullptr) {
    for (const auto& property : cmdwake::properties::all()) {
      std::cout << property.name << '\n';
    }
    std::exit(0);
  }
  int number = 0;
  for (const auto& seed : chosen()->seeds()) {
    std::ofstream{cmdwake::environment("CORPUS") + "/seed-" + std::to_string(++number)} << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen()->check({reinterpret_cast<const char*>(data), size});
  return 0;
}
