/// @file
/// An nvcc command line, reduced to what matters on the simulator.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace streams::simcc {

/// What an input holds.
enum class Language : std::uint8_t { Cuda, Cpp, C, Object };

/// What a build makes.
enum class Product : std::uint8_t {
  Program,
  SharedLibrary,
  Objects,       ///< `-c`
  DeviceLink,    ///< `-dlink`: an empty object, since the host's linker joins device code too.
  Dependencies,  ///< `-M`
};

/// What to build, and how.
struct Options {
  std::vector<std::string> inputs;  ///< Sources, objects and archives, in order.
  std::string output;               ///< Empty for nvcc's default: `a.out`, or `NAME.o`.
  Product product = Product::Program;
  std::optional<Language> language;  ///< `-x`, for every source whatever its name.
  bool per_thread_default_stream = false;
  int architecture = 75;  ///< As in `sm_75`, which is nvcc 13's default. It sets `__CUDA_ARCH__`.
  std::string standard = "c++17";
  std::string host_compiler;  ///< Empty for the one that built the simulator.

  bool write_dependencies = false;
  std::string dependency_file;    ///< Empty for the object's name, with `.d`.
  std::string dependency_target;  ///< Empty for the object's name.

  std::vector<std::string> preprocessor_flags;  ///< In the host compiler's spelling.
  std::vector<std::string> compiler_flags;
  std::vector<std::string> linker_flags;
};

/// Reads nvcc's flags. Those that only steer the generation of GPU code are accepted and dropped.
/// @throws support::UsageError naming a flag that is unknown, incomplete or not supported.
[[nodiscard]] Options parse_options(const std::vector<std::string>& given);

/// Reads a command of gcc or g++, which begins with that compiler and either compiles one file or
/// links. A link keeps its files among `linker_flags`, since their order there matters.
/// @throws support::UsageError as parse_options() does.
[[nodiscard]] Options parse_host_command(const std::vector<std::string>& given);

}  // namespace streams::simcc
