#include <impel/system_error.h>

#include "support/catch.h"

TEST_CASE("errors are the standard's under Thrust's names") {
  const impel::errc::errc_t reason = impel::system::errc::invalid_argument;
  const impel::system::system_error error(impel::make_error_code(reason), "while testing");
  REQUIRE(error.code() == std::errc::invalid_argument);
  REQUIRE(&error.code().category() == &impel::generic_category());
  REQUIRE(impel::error_code() == impel::errc::success);
  STATIC_REQUIRE(std::is_same_v<impel::system_error, std::system_error>);
}
