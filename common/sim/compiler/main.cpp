/// @file
/// streamscope-simcc: a stand-in for nvcc that builds programs for the simulator.

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "simcc/build.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace {

constexpr const char* usage = R"(Usage: streamscope-simcc [nvcc flags] FILE...
Builds CUDA C++ for the simulator, with no GPU and no CUDA toolkit.

  -o FILE                      the program or object to write
  -c                           compile, but do not link
  -shared                      link a shared library
  -I DIR, -D NAME[=VALUE]      as with nvcc; also -U, -include, -isystem, -L, -l
  -arch=sm_NN                  the value of __CUDA_ARCH__
  -std=c++17|c++20             the language standard
  -Xcompiler FLAG,...          flags for the host compiler, such as -fopenmp
  --default-stream per-thread  make stream 0 each thread's own
  -ccbin G++                   the host compiler
  -MD, -MF FILE, -MT TARGET    write dependencies for make

Flags that only steer GPU code generation (-O3, -lineinfo, ...) are accepted.

streamscope-simcc --host-command g++ ARGS... does the same for a command of gcc or g++
that compiles one file, or links. For CMake, see lib/streamscope/toolchain.cmake.
)";

int fail(const std::exception& error, int status) {
  std::fprintf(stderr, "streamscope-simcc: %s\n",
               streams::support::printable(error.what()).c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  namespace simcc = streams::simcc;
  namespace support = streams::support;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "-h")) {
    std::fputs(usage, stdout);
    return 0;
  }
  try {
    const bool is_for_host = !arguments.empty() && arguments[0] == "--host-command";
    const auto result = simcc::build(
        is_for_host ? simcc::parse_host_command({arguments.begin() + 1, arguments.end()})
                    : simcc::parse_options(arguments));
    std::fputs(result.messages.c_str(), stderr);
    return result.succeeded ? 0 : 1;
  } catch (const support::UsageError& error) {
    return fail(error, 2);
  } catch (const support::Unavailable& error) {
    return fail(error, 77);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
