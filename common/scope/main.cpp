/// @file
/// streamscope: records or simulates a CUDA program, and explains its timeline.
#include "cli/command.hpp"

int main(int argc, char** argv) {
  namespace cli = streams::cli;
  return cli::run({"streamscope", "Tells why a CUDA program's streams did not overlap.",
                   cli::registered_commands()},
                  argc, argv);
}
