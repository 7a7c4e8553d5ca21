#include "catch.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake {

TEST_CASE("a program that closes its output and goes on is stopped", "[process]") {
  const auto result = run_to_end({{"sh", "-c", "exec sleep 20 >&-"}, current_environment(), "", 100ms});
  CHECK_FALSE(result.succeeded);
  CHECK(result.errors == "it did not finish in time");
}

TEST_CASE("only a program that succeeds has output", "[process]") {
  CHECK(run_to_end({{"sh", "-c", "cat"}, current_environment(), "text"}).output == "text");
  CHECK(run_to_end({{"sh", "-c", "cat; false"}, current_environment(), "text"}).output.empty());
}

} // namespace cmdwake
