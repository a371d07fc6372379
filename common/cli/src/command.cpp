#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::cli {
namespace {

using Kind = Parameter::Kind;
using Words = std::vector<std::string>;

std::vector<Command (*)()>& registry() {
  static std::vector<Command (*)()> makers;
  return makers;
}

/// Where `command` wants its leftovers or its words after `--`; null if it takes none.
Words* words_target(const Command& command, Kind kind) {
  for (const auto& parameter : command.parameters) {
    if (parameter.kind == kind) return std::get<Words*>(parameter.target);
  }
  return nullptr;
}

void declare(CLI::App& app, const Parameter& parameter) {
  const auto add = [&](const std::string& name) {
    return std::visit([&](auto* target) { return app.add_option(name, *target, parameter.help); },
                      parameter.target);
  };
  const auto describe_below = [&](const std::string& form, std::string before) {
    app.footer(std::move(before) + "  " + form + "\n      " + parameter.help + "\n");
  };
  switch (parameter.kind) {
    case Kind::flag:
      app.add_flag(parameter.names, *std::get<bool*>(parameter.target), parameter.help);
      break;
    case Kind::option:
      add(parameter.names)->type_name(parameter.value)->allow_extra_args(false);
      break;
    case Kind::positional:
    case Kind::optional:
      add(parameter.value)->type_name("")->required(parameter.kind == Kind::positional);
      break;
    case Kind::leftovers:
      app.allow_extras();
      describe_below(parameter.value, app.get_footer());
      break;
    case Kind::after_dashes:
      describe_below("-- " + parameter.value, app.get_footer());
      break;
  }
}

const Command* chosen_command(const Program& program, const Words& words) {
  if (words.empty() || support::starts_with(words[0], "-")) return nullptr;
  Words names;
  for (const auto& command : program.commands) {
    if (command.name == words[0]) return &command;
    names.push_back(command.name);
  }
  throw support::UsageError("unknown command '" + words[0] + "'; the commands are " +
                            support::join(names, ", "));
}

int parse_and_run(const Program& program, Words words) {
  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", program.name + " " + version());
  app.require_subcommand(0, 1);
  for (const auto& command : program.commands) {
    auto* subcommand = app.add_subcommand(command.name, command.summary);
    for (const auto& parameter : command.parameters) declare(*subcommand, parameter);
  }

  const Command* command = chosen_command(program, words);
  Words* tail = command != nullptr ? words_target(*command, Kind::after_dashes) : nullptr;
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (tail != nullptr && dashes != words.end()) {
    tail->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const auto usage = program.name + (command != nullptr ? " " + command->name : "");
    throw support::UsageError(std::string(error.what()) + " (see " + usage + " --help)");
  }
  if (command == nullptr) {
    std::fputs(app.help().c_str(), stderr);
    return 2;
  }
  if (Words* rest = words_target(*command, Kind::leftovers)) *rest = app.remaining(true);
  return command->run();
}

}  // namespace

Parameter flag(std::string names, bool& target, std::string help) {
  return {Kind::flag, std::move(names), "", std::move(help), &target};
}

Parameter option(std::string names, std::string value, Target target, std::string help) {
  return {Kind::option, std::move(names), std::move(value), std::move(help), target};
}

Parameter positional(std::string value, Target target, std::string help) {
  return {Kind::positional, "", std::move(value), std::move(help), target};
}

Parameter optional_positional(std::string value, Target target, std::string help) {
  return {Kind::optional, "", std::move(value), std::move(help), target};
}

Parameter leftovers(std::string value, Words& target, std::string help) {
  return {Kind::leftovers, "", std::move(value), std::move(help), &target};
}

Parameter after_dashes(std::string value, Words& target, std::string help) {
  return {Kind::after_dashes, "", std::move(value), std::move(help), &target};
}

Registration::Registration(Command (*make)()) { registry().push_back(make); }

std::vector<Command> registered_commands() {
  std::vector<Command> commands;
  for (const auto make : registry()) commands.push_back(make());
  std::sort(commands.begin(), commands.end(),
            [](const Command& a, const Command& b) { return a.name < b.name; });
  return commands;
}

std::string version() { return STREAMS_VERSION; }

int run(const Program& program, int argc, const char* const* argv) {
  const auto report = [&](const std::exception& error, int status) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s\n", program.name.c_str(),
                 support::printable(error.what()).c_str());
    return status;
  };
  try {
    return parse_and_run(program, Words(argv + 1, argv + argc));
  } catch (const support::UsageError& error) {
    return report(error, 2);
  } catch (const support::Unavailable& error) {
    return report(error, 77);
  } catch (const std::exception& error) {
    return report(error, 1);
  }
}

}  // namespace streams::cli
