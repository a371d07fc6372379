/// @file
/// Drives the host compiler: preprocess, rewrite, compile with access hooks, link.

#include "simcc/build.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "inline_hooks.hpp"
#include "messages.hpp"
#include "missing.hpp"
#include "simcc/rewrite.hpp"
#include "source.hpp"
#include "support/files.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"
#include "toolkit.hpp"

namespace streams::simcc {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void append(Words& command, const Words& words) {
  command.insert(command.end(), words.begin(), words.end());
}

// The host compiler would read `@name` as a list of flags.
std::string as_operand(const std::string& path) {
  return support::starts_with(path, "@") ? "./" + path : path;
}

std::string find_host_compiler(const std::string& requested) {
  if (!requested.empty()) return fs::is_directory(requested) ? requested + "/g++" : requested;
#ifdef STREAMS_HOST_COMPILER
  if (fs::exists(STREAMS_HOST_COMPILER)) return STREAMS_HOST_COMPILER;
#endif
  if (const auto found = support::find_program("g++")) return found->string();
  throw support::Unavailable("the simulator needs g++ (11 or newer), and it is not on PATH");
}

std::string own_file(const char* relative) {
  const fs::path path = support::install_root() / relative;
  if (!fs::exists(path)) throw support::Unavailable("the simulator lacks its " + path.string());
  return path.string();
}

// A real toolkit's headers would come before the simulator's.
Words without_toolkit_folders(const Words& flags) {
  Words kept;
  for (const std::string& word : flags) {
    const bool is_folder = !kept.empty() && is_one_of(kept.back(), {"-I", "-isystem"});
    if (is_folder && is_toolkit_folder(word)) {
      kept.pop_back();
    } else {
      kept.push_back(word);
    }
  }
  return kept;
}

bool any_depends_on_architecture(const Words& files) {
  return std::any_of(files.begin(), files.end(), [](const std::string& file) {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) &&
           may_depend_on_architecture(support::read_file(file));
  });
}

class Builder {
 public:
  Builder(const Options& options, const std::optional<support::Limits>& limits)
      : options_(options), limits_(limits), compiler_(find_host_compiler(options.host_compiler)) {}

  BuildResult run() {
    for (const std::string& input : options_.inputs) check_input(input);
    if (options_.product == Product::Dependencies) return finish(list_dependencies());
    if (!options_.output.empty()) require_replaceable(options_.output, support::FileKind::Program);
    if (options_.product == Product::DeviceLink) {
      return finish(compile_c("", options_.output.empty() ? "a_dlink.o" : options_.output));
    }
    if (options_.write_dependencies && !options_.dependency_file.empty()) {
      require_replaceable(options_.dependency_file, support::FileKind::Dependencies);
    }
    Words objects;
    for (const std::string& input : options_.inputs) {
      const bool is_source = language_of(input) != Language::Object;
      objects.push_back(is_source ? object_for(input, objects.size()) : as_operand(input));
      if (is_source && !compile(input, objects.back())) return finish(false);
    }
    return finish(options_.product == Product::Objects || link(objects));
  }

 private:
  BuildResult finish(bool succeeded) const {
    return {succeeded, succeeded ? messages_ : name_what_is_missing(messages_)};
  }

  Language language_of(const std::string& input) const {
    const std::string extension = fs::path(input).extension().string();
    const bool has_version = fs::path(input).filename().string().find(".so.") != std::string::npos;
    if (is_one_of(extension, {".o", ".a", ".so"}) || has_version) return Language::Object;
    if (options_.language) return *options_.language;
    if (extension == ".cu") return Language::Cuda;
    if (is_one_of(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::Cpp;
    if (extension == ".c") return Language::C;
    throw support::UsageError(input +
                              " is not a .cu, .cpp, .c, .o or .a file; to compile it as "
                              "CUDA, add -x cu");
  }

  void check_input(const std::string& input) {
    std::error_code ignored;
    if (!fs::exists(input, ignored) && fs::path(input).extension().empty()) {
      throw support::UsageError("there is no file " + input +
                                "; with streamscope sim, put the program's arguments after --");
    }
    const std::string text = support::read_file(input);
    if (fs::equivalent(input, options_.output, ignored)) {
      throw support::UsageError("the output would overwrite " + input);
    }
    if (language_of(input) == Language::Object) return;
    if (text.find('\0') != std::string::npos) {
      throw support::UsageError(input + " is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }
  }

  std::string object_for(const std::string& input, std::size_t index) const {
    if (options_.product != Product::Objects)
      return (scratch_.path() / (std::to_string(index) + ".o")).string();
    if (!options_.output.empty()) return options_.output;
    return "./" + fs::path(input).filename().replace_extension(".o").string();
  }

  bool execute(const Words& command) {
    support::Process process;
    process.arguments = command;
    process.output = support::Output::capture_merged;
    process.limits = limits_;
    // Some messages are recognized by their words.
    process.environment = {{"LANGUAGE", "C"}, {"TMPDIR", scratch_.path().string()}};
    const support::ProcessResult result = support::run(process);
    for (const std::string& line : support::lines_of(result.output)) {
      messages_ += support::printable(support::replace_all(line, "\t", " ")) + "\n";
    }
    if (result.ending != support::Ending::exited) {
      messages_ += "error: the host compiler was stopped before it finished\n";
    }
    return result.succeeded();
  }

  bool may_be_for_a_shared_library() const {
    const auto is_pic = [](const std::string& flag) { return is_one_of(flag, {"-fPIC", "-fpic"}); };
    return std::any_of(options_.compiler_flags.begin(), options_.compiler_flags.end(), is_pic);
  }

  Words common_flags(Language language) const {
    Words flags{"-O1", "-pthread"};
    if (language != Language::C) flags.push_back("-std=gnu++" + options_.standard.substr(3));
    append(flags, options_.compiler_flags);
    if (may_be_for_a_shared_library()) {
      // A shared library cannot use the model that the simulator's headers ask for. This one also
      // keeps a thread's variables at fixed distances, which is how `__shared__` ones are found.
      append(flags,
             {"-ftls-model=initial-exec", R"(-Dtls_model(model)=tls_model("initial-exec"))"});
    }
    return flags;
  }

  Words dependency_flags(const std::string& object) const {
    if (!options_.write_dependencies) return {};
    const std::string beside_object = fs::path(object).replace_extension(".d").string();
    const std::string& file = options_.dependency_file;
    const std::string& target = options_.dependency_target;
    return {"-MD", "-MF", file.empty() ? beside_object : file, "-MQ",
            target.empty() ? object : target};
  }

  bool preprocess(const std::string& input, const Words& extra_flags, const std::string& output) {
    const Language language = language_of(input);
    const std::string headers = own_file("include/streamscope/sim");
    Words command{compiler_,           "-E",       "-U_FORTIFY_SOURCE",
                  "-isystem",          headers,    "-include",
                  "sim/bulk_memory.h", "-include", "sim/cycle_counter.h"};
    if (const auto cccl = find_cccl()) {
      append(command, {"-isystem", headers + "/libraries", "-isystem", *cccl});
    }
    if (language == Language::Cuda) {
      append(command,
             {"-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",
              "-D__CUDACC_VER_BUILD__=0", "-include", "sim/prelude.h"});
      command.push_back("-D__CUDA_ARCH_LIST__=" + std::to_string(options_.architecture * 10));
    }
    if (options_.per_thread_default_stream) {
      command.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    }
    append(command, common_flags(language));
    append(command, without_toolkit_folders(options_.preprocessor_flags));
    append(command, extra_flags);
    append(command, {"-x", language == Language::C ? "c" : "c++", as_operand(input), "-o", output});
    return execute(command);
  }

  // ThreadSanitizer's instrumentation calls a hook for every access. The simulator defines those.
  bool compile_preprocessed(const std::string& file, Language language, const std::string& object) {
    Words command{compiler_,
                  "-gdwarf-4",  // With 5, addr2line gives a header's lines the main file's name.
                  "-g1",
                  "-fsanitize=thread",
                  "-Wno-tsan",
                  "--param=tsan-instrument-func-entry-exit=0",
                  "--param=tsan-distinguish-volatile=1",
                  "-fno-builtin-memcpy",
                  "-fno-builtin-memmove",
                  "-fno-builtin-memset",
                  "-fno-builtin-memcmp",
                  "-fno-stack-protector"};
    // The string functions that the runtime watches must stay calls.
    append(command, {"-fno-builtin-strcpy", "-fno-builtin-strcmp", "-fno-builtin-strncpy",
                     "-fno-builtin-strncmp", "-fno-builtin-strcat", "-fno-builtin-sprintf"});
    // A function must have a frame of its own for the runtime to see that it has returned.
    append(command, {"-fno-inline-functions-called-once", "--param=large-stack-frame=0",
                     "--param=large-stack-frame-growth=0"});
    append(command, common_flags(language));
    // Only kernels may go by what sim/light_hooks.h defines, whatever flags the user gave.
    append(command, {"-fno-ipa-ra", "-fno-ipa-stack-alignment", "-fno-lto"});
    // These two read comments and layout, which preprocessing has changed.
    append(command, {"-Wno-implicit-fallthrough", "-Wno-misleading-indentation"});
    if (language == Language::C) append(command, {"-x", "cpp-output"});  // g++ would read it as C++
#if defined(__x86_64__)
    if (language == Language::Cuda) {
      const std::string assembly = scratch_.path() / "unit.s";
      if (!launch(command, {"-S", file, "-o", assembly})) return false;
      support::write_file(assembly, inline_hooks(support::read_file(assembly)));
      return launch(command, {"-c", assembly, "-o", object});
    }
#endif
    return launch(command, {"-c", file, "-o", object});
  }

  bool launch(Words command, const Words& files) {
    append(command, files);
    const char* launcher = std::getenv("STREAMSCOPE_COMPILER_LAUNCHER");
    if (launcher != nullptr && *launcher != '\0') command.insert(command.begin(), launcher);
    return execute(command);
  }

  // A second pass takes time, so only a file that may need one gets it.
  bool translate(const std::string& input, const std::string& unit) {
    std::string text = support::read_file(unit);
    if (const std::string refusal = refuse_borrowed_headers(text); !refusal.empty()) {
      messages_ += input + ": " + refusal;
      return false;
    }
    if (any_depends_on_architecture(own_files_of(text))) {
      const std::string macro = "-D__CUDA_ARCH__=" + std::to_string(options_.architecture * 10);
      if (!preprocess(input, {macro, "-w"}, unit)) return false;
      JoinedPasses joined = join_passes(text, support::read_file(unit));
      text = std::move(joined.text);
      messages_ += joined.warning;
    }
    support::write_file(unit, rewrite(text));
    return true;
  }

  bool compile(const std::string& input, const std::string& object) {
    const Language language = language_of(input);
    const std::string unit = scratch_.path() / (language == Language::C ? "unit.i" : "unit.ii");
    if (!preprocess(input, dependency_flags(object), unit)) return false;
    try {
      if (language == Language::Cuda && !translate(input, unit)) return false;
    } catch (const SourceError& error) {
      messages_ += std::string(error.what()) + "\n";
      return false;
    }
    const bool succeeded = compile_preprocessed(unit, language, object);
    if (language == Language::Cuda) messages_ = in_users_terms(messages_);
    return succeeded;
  }

  bool list_dependencies() {
    if (options_.output.empty() || options_.inputs.size() > 1) {
      throw support::UsageError("-M takes one input file, and -o");
    }
    require_replaceable(options_.output, support::FileKind::Dependencies);
    Words flags{"-M"};
    if (!options_.dependency_target.empty()) append(flags, {"-MQ", options_.dependency_target});
    return preprocess(options_.inputs.front(), flags, options_.output);
  }

  bool compile_c(std::string_view text, const std::string& object) {
    const std::string source = scratch_.path() / "own.c";
    support::write_file(source, text);
    return execute({compiler_, "-c", "-fPIC", "-w", "-x", "c", source, "-o", object});
  }

  // The runtime comes first, so that templates which both it and the program instantiate are
  // linked without hooks.
  bool link(const Words& objects) {
    Words command{compiler_};
    if (options_.product == Product::SharedLibrary) {
      // It uses the runtime of the program, whose constructors run after its own.
      const std::string starter = scratch_.path() / "starter.o";
      constexpr const char* text =
          "void streams_sim_start(void);\n"
          "__attribute__((constructor(101))) static void start(void) { streams_sim_start(); }\n";
      if (!compile_c(text, starter)) return false;
      append(command, {"-shared", starter});
    } else {
      append(command, {"-Wl,--whole-archive", own_file("lib/streamscope/libstreams_sim.a"),
                       "-Wl,--no-whole-archive"});
    }
    append(command, objects);
    append(command, options_.linker_flags);
    // A shared library finds cuBLAS in its program, as it does the runtime.
    const fs::path cublas = support::install_root() / "lib/streamscope/libstreams_cublas.a";
    if (options_.product == Product::Program && fs::exists(cublas)) command.push_back(cublas);
#ifdef STREAMS_SANITIZED_RUNTIME
    command.emplace_back("-fsanitize=address,undefined");
#endif
    append(command, {"-lstdc++", "-lm"});  // for -ccbin gcc
    append(command, {"-rdynamic", "-pthread", "-ldl", "-o",
                     options_.output.empty() ? "a.out" : options_.output});
    const std::size_t before = messages_.size();
    if (execute(command)) return true;
    if (!options_.inputs.empty() && misses_main(messages_.substr(before))) {
      messages_.resize(before);
      messages_ += "error: there is no main() in " +
                   support::printable(support::join(options_.inputs, ", ")) +
                   "; add one, or also name the file that has it\n";
    }
    return false;
  }

  const Options& options_;
  std::optional<support::Limits> limits_;
  std::string compiler_;
  support::TemporaryFolder scratch_;
  std::string messages_;
};

}  // namespace

BuildResult build(const Options& options, const std::optional<support::Limits>& limits) {
  return Builder(options, limits).run();
}

}  // namespace streams::simcc
