/// @file
/// Command lines as data. One table gives parsing, --help, the man page and completion, and CLI11
/// is compiled only once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace streams::cli {

/// The variable that receives a parameter's value. It keeps its value if none is given.
using Target = std::variant<bool*, std::string*, std::vector<std::string>*, std::int64_t*, double*>;

/// One thing that a command accepts.
struct Parameter {
  /// How it is written.
  enum class Kind {
    flag,         ///< `--json`
    option,       ///< `--output FILE`
    positional,   ///< `TRACE`; required
    optional,     ///< A positional that may be left out.
    leftovers,    ///< Every other word before `--`, in order, unknown flags included.
    after_dashes  ///< Every word after `--`.
  };

  Kind kind;          ///< How it is written.
  std::string names;  ///< "-o,--output"; empty unless it is a flag or an option.
  std::string value;  ///< "FILE"; empty for a flag.
  std::string help;   ///< What it does.
  Target target;      ///< Where its value goes.
};

/// A switch such as `--json`.
Parameter flag(std::string names, bool& target, std::string help);
/// An option with a value, such as `-o,--output FILE`.
Parameter option(std::string names, std::string value, Target target, std::string help);
/// A required word.
Parameter positional(std::string value, Target target, std::string help);
/// A word that may be left out.
Parameter optional_positional(std::string value, Target target, std::string help);
/// All the words that no other parameter takes.
Parameter leftovers(std::string value, std::vector<std::string>& target, std::string help);
/// All the words after `--`.
Parameter after_dashes(std::string value, std::vector<std::string>& target, std::string help);

/// A subcommand.
struct Command {
  std::string name;                   ///< The word that selects it.
  std::string summary;                ///< One line on what it does.
  std::vector<Parameter> parameters;  ///< Their targets must live as long as `run` does.
  std::function<int()> run;           ///< Called after parsing; returns the exit status.
};

/// A program made of subcommands.
struct Program {
  std::string name;               ///< As the user types it.
  std::string summary;            ///< One line on what it is for.
  std::vector<Command> commands;  ///< What it can do.
};

/// Adds a command to registered_commands(). A command's file defines one of these:
///
///     Command show_command() {
///       const auto options = std::make_shared<ShowOptions>();
///       return {"show", "draw a timeline",
///               {positional("TRACE", &options->trace, "a trace file")},
///               [options] { return show(*options); }};
///     }
///     const Registration show_registration{show_command};
struct Registration {
  /// Registers the command that `make` describes.
  explicit Registration(Command (*make)());
};

/// This program's registered commands, by name.
std::vector<Command> registered_commands();

/// The project's version.
std::string version();

/// Parses the arguments and runs the chosen command. An error becomes one line on stderr and the
/// status 2 (bad usage or support::UsageError), 77 (support::Unavailable) or 1 (any other).
int run(const Program& program, int argc, const char* const* argv);

}  // namespace streams::cli
