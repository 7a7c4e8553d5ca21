#include "catch.hpp"
#include "cmdwake/model/call.hpp"
#include "cmdwake/util/packing.hpp"

namespace cmdwake {
namespace {

TEST_CASE("a packed struct comes back whole, and a cut one is not read past its end") {
  const Call call{.id = std::numeric_limits<Seq>::max(),
                  .time = k_latest,
                  .turn = -1,
                  .kind = ToolKind::shell,
                  .command = std::string{"a\0\xFF", 3},
                  .targets = {"", std::string(300, 'x')},
                  .exit_code = 0,
                  .asked = false,
                  .output_has_mask = true,
                  .text_event = 1,
                  .events = {1, 128, 1 << 21}};
  const auto bytes = pack(call);
  Call whole;
  unpack(bytes, whole);
  CHECK(whole == call);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    Call part;
    unpack(std::string_view{bytes}.substr(0, size), part);
    CHECK(part != call);
  }
}

TEST_CASE("a digest tells where one value ends and the next begins") {
  CHECK(digest_of(std::string{"ab"}, std::string{"c"}) != digest_of(std::string{"a"}, std::string{"bc"}));
}

} // namespace
} // namespace cmdwake
