/// @file
/// Runs one of a program's seeded properties, by name.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include "host_array.hpp"

namespace test {

inline Memory any_kind(Random& random) {
  return random.next() % 2 == 0 ? Memory::pinned : Memory::pageable;
}

template <class Error, class Work>
bool throws(const char* words, Work work) {
  try {
    work();
  } catch (const Error& error) {
    std::printf("  refused: %s\n", error.what());
    return std::strstr(error.what(), words) != nullptr;
  }
  return false;
}

inline int run_property(int argc, char** argv,
                        const std::map<std::string, void (*)(Random&)>& properties) try {
  if (argc < 2 || properties.count(argv[1]) == 0) {
    std::fprintf(stderr, "usage: %s PROPERTY [SEED]; the properties are:\n", argv[0]);
    for (const auto& property : properties) std::fprintf(stderr, "  %s\n", property.first.c_str());
    return 2;
  }
  const std::uint64_t seed = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1;
  std::printf("%s, seed %s\n", argv[1], std::to_string(seed).c_str());
  Random random(seed);
  properties.at(argv[1])(random);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "FAILED: %s\n", error.what());
  return 1;
}

}  // namespace test
