/// @file
/// The tools' JSON writer.
#include "support/json.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace streams::support {
namespace {

TEST(Json, ValuesAreWrittenByTheirTypes) {
  EXPECT_EQ(
      Json::array({Json(), true, -1, std::uint64_t{1} << 63U, "a\"", std::string("b")}).text(),
      R"([null,true,-1,9223372036854775808,"a\"","b"])");
  EXPECT_EQ(Json::array({std::optional<int>(), std::optional<int>(2)}).text(), "[null,2]");
}

TEST(Json, FractionsKeepTheirDigitsAndAreNeverNotANumber) {
  EXPECT_EQ(Json::array({1.0, 0.1 + 0.2, 1e-30, Json::fixed(2.5, 3)}).text(),
            "[1.0,0.30000000000000004,1e-30,2.500]");
  EXPECT_EQ(Json::array({std::nan(""), Json::fixed(HUGE_VAL, 3)}).text(), "[null,null]");
}

TEST(Json, IndentingLeavesStringsAndEmptyValuesAlone) {
  const Json json = Json::object({{"z", R"({"a":[1,\)"},
                                  {"empty", Json::array({Json::object({}), Json::array({})})},
                                  {"a", Json(1).on_a_new_line()}});
  EXPECT_EQ(json.indented(), R"({
  "z": "{\"a\":[1,\\",
  "empty": [
    {},
    []
  ],
  "a": 1
}
)");
}

}  // namespace
}  // namespace streams::support
