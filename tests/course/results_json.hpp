/// @file
/// The least that a lesson's JSON holds.
#pragma once

#include <string>

namespace streams::test {

/// Lesson 06_demo with the variants "few" and "many", and one claim of each outcome.
inline std::string results_json(bool simulated, int version = 1) {
  return R"({"version": )" + std::to_string(version) + R"(, "lesson": "06_demo", "simulated": )" +
         (simulated ? R"(true, "device": {"name": "Simulated reference"})"
                    : R"(false, "device": {"name": "Some GPU"})") +
         R"(, "variants": [{"name": "few", "timeline": true, "median_ms": 1},
                          {"name": "many", "timeline": true, "median_ms": 2}],
         "claims": [{"outcome": "holds"}, {"outcome": "fails"}, {"outcome": "inconclusive"},
                    {"outcome": "not_applicable"}]})";
}

}  // namespace streams::test
