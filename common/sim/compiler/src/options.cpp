/// @file
/// nvcc's flags, as a table.

#include "simcc/options.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <filesystem>
#include <optional>

#include "source.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

using support::starts_with;
using support::UsageError;
using Value = const std::string&;

[[noreturn]] void refuse(const std::string& what) {
  throw UsageError("the simulator does not support " + what);
}

// The simulator is its own CUDA, NVTX and OpenMP runtime. Projects often link NVIDIA's other
// libraries without using them, and one that does use them is told so by name.
bool is_left_out(std::string_view library) {
  for (const char* family : {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "nccl",
                             "nvrtc", "nppc", "nppi", "npps", "cupti", "nvjpeg", "nvJitLink"}) {
    if (starts_with(library, family)) return true;
  }
  return is_one_of(library, {"cudart", "cudart_static", "cudadevrt", "cuda", "culibos",
                             "nvToolsExt", "nvidia-ml", "gomp"});
}

void add_library(Options& options, Value name) {
  if (!is_left_out(name)) options.linker_flags.push_back("-l" + name);
}

// A project's own library may well be called libcuda.a, but a shared one of that name is NVIDIA's.
bool is_left_out_file(Value path) {
  const std::string name = std::filesystem::path(path).filename().string();
  const std::size_t end = name.find(".so");
  return starts_with(name, "lib") && end != std::string::npos &&
         is_left_out(name.substr(3, end - 3));
}

void set_standard(Options& options, Value standard) {
  if (is_one_of(standard, {"c++98", "c++03", "c++0x", "c++11", "c++1y", "c++14", "c++1z"})) {
    options.standard = "c++17";  // the simulator's headers need it
  } else if (is_one_of(standard, {"c++17", "c++2a", "c++20", "c++2b", "c++23", "c++26"})) {
    options.standard = standard;
  } else {
    throw UsageError("-std must be a standard such as c++17 or c++20, not '" + standard + "'");
  }
}

void add_host_flag(Options& options, Value flag) {
  if (starts_with(flag, "-fsanitize") || flag == "-static") refuse(flag);
  // Counted work must not depend on optimization.
  if (flag.empty() || starts_with(flag, "-O") || starts_with(flag, "-flto")) return;
  if (flag == "-shared") {
    if (options.product == Product::Program) options.product = Product::SharedLibrary;
    return;
  }
  if (flag == "-fno-rtti") return;  // traces name kernels by their type information
  if (starts_with(flag, "-std=c++") || starts_with(flag, "-std=gnu++")) {
    return set_standard(options, "c" + flag.substr(flag.find("++")));
  }
  if (starts_with(flag, "-l")) return add_library(options, flag.substr(2));
  const bool is_for_linker = starts_with(flag, "-L") || starts_with(flag, "-Wl,");
  (is_for_linker ? options.linker_flags : options.compiler_flags).push_back(flag);
}

void add_host_flags(Options& options, Value list) {
  const std::string unquoted = support::replace_all(list, "\"", "");
  for (Value flag : support::split(support::replace_all(unquoted, " ", ","), ',')) {
    add_host_flag(options, flag);
  }
}

void add_list(std::vector<std::string>& flags, const char* flag, Value list) {
  for (Value item : support::split(list, ',')) {
    if (!item.empty()) flags.insert(flags.end(), {flag, item});
  }
}

// As with nvcc, a comma separates macros unless it is in quotes or follows a backslash.
void define_macros(Options& options, Value list) {
  options.preprocessor_flags.emplace_back("-D");
  bool is_quoted = false;
  for (const char c : list) {
    std::string& flag = options.preprocessor_flags.back();
    if (c == '"') is_quoted = !is_quoted;
    if (c != ',' || is_quoted) {
      flag += c;
    } else if (flag.back() == '\\') {
      flag.back() = c;
    } else {
      options.preprocessor_flags.emplace_back("-D");
    }
  }
  const auto& flags = options.preprocessor_flags;
  if (std::count(flags.begin(), flags.end(), "-D") > 0) throw UsageError("-D needs a macro's name");
}

void set_host_compiler(Options& options, Value path) {
  // Its hooks do not tell volatile accesses from others, so waiting would not work.
  if (starts_with(path.substr(path.rfind('/') + 1), "clang"))
    refuse("the host compiler " + path + "; it needs g++");
  options.host_compiler = path;
}

void set_default_stream(Options& options, Value kind) {
  if (!is_one_of(kind, {"legacy", "null", "per-thread"})) {
    throw UsageError("--default-stream must be legacy or per-thread, not '" + kind + "'");
  }
  options.per_thread_default_stream = kind == "per-thread";
}

void set_language(Options& options, Value language) {
  if (!is_one_of(language, {"cu", "c++"})) refuse("-x " + language);
  options.language = language == "cu" ? std::optional(Language::Cuda) : std::nullopt;
}

// From `sm_90a`, `arch=compute_80,code=sm_80` or `native`. Of several, the last counts.
void set_architecture(Options& options, Value name) {
  constexpr int of_reference_card = 90;
  constexpr int newest_imaginable = 999;
  const char* const digits = name.data() + std::min(name.find_first_of("0123456789"), name.size());
  int number = of_reference_card;
  std::from_chars(digits, name.data() + name.size(), number);
  options.architecture = std::min(number, newest_imaginable);
}

struct ValueFlag {
  std::string_view name;
  std::string_view long_name;
  void (*apply)(Options&, Value);  ///< Null if the flag only steers NVIDIA's own tools.
};

constexpr ValueFlag value_flags[] = {
    {"-o", "--output-file", [](Options& o, Value v) { o.output = v; }},
    {"-I", "--include-path", [](Options& o, Value v) { add_list(o.preprocessor_flags, "-I", v); }},
    {"-isystem", "--system-include",
     [](Options& o, Value v) { add_list(o.preprocessor_flags, "-isystem", v); }},
    {"-include", "--pre-include",
     [](Options& o, Value v) { add_list(o.preprocessor_flags, "-include", v); }},
    {"-D", "--define-macro", define_macros},
    {"-U", "--undefine-macro",
     [](Options& o, Value v) { add_list(o.preprocessor_flags, "-U", v); }},
    {"-L", "--library-path", [](Options& o, Value v) { add_list(o.linker_flags, "-L", v); }},
    {"-l", "--library",
     [](Options& o, Value v) {
       for (Value name : support::split(v, ',')) add_library(o, name);
     }},
    {"-Xcompiler", "--compiler-options", add_host_flags},
    {"-Xlinker", "--linker-options",
     [](Options& o, Value v) { add_list(o.linker_flags, "-Xlinker", v); }},
    {"-std", "--std", set_standard},
    {"-default-stream", "--default-stream", set_default_stream},
    {"-x", "--x", set_language},
    {"-ccbin", "--compiler-bindir", set_host_compiler},
    {"-MF", "--dependency-output", [](Options& o, Value v) { o.dependency_file = v; }},
    {"-MT", "--dependency-target-name", [](Options& o, Value v) { o.dependency_target = v; }},
    {"-O", "--optimize", nullptr},
    {"-arch", "--gpu-architecture", set_architecture},
    {"-code", "--gpu-code", nullptr},
    {"-gencode", "--generate-code", set_architecture},
    {"-Xptxas", "--ptxas-options", nullptr},
    {"-Xcudafe", "-Xnvlink", nullptr},
    {"-maxrregcount", "--maxrregcount", nullptr},
    {"-rdc", "--relocatable-device-code", nullptr},
    {"-cudart", "--cudart", nullptr},
    {"-m", "--machine", nullptr},
    {"-t", "--threads", nullptr},
    {"-ftz", "--ftz", nullptr},
    {"-fmad", "--fmad", nullptr},
    {"-prec-div", "--prec-div", nullptr},
    {"-prec-sqrt", "--prec-sqrt", nullptr},
    {"-Werror", "--Werror", nullptr},
    {"-diag-suppress", "--diag-suppress", nullptr},
    {"-diag-warn", "--diag-warn", nullptr},
    {"-diag-error", "--diag-error", nullptr},
    {"-Xfatbin", "--fatbin-options", nullptr},
    {"-keep-dir", "--keep-dir", nullptr},
    {"-cudadevrt", "--cudadevrt", nullptr},
    {"-dopt", "--dopt", nullptr},
    {"-split-compile", "--split-compile", nullptr},
    {"-compress-mode", "--compress-mode", nullptr},
    {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit", nullptr},
    {"-static-global-template-stub", "--static-global-template-stub", nullptr},
    {"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility", nullptr},
};

bool has_no_effect(std::string_view flag) {
  if (starts_with(flag, "--")) flag.remove_prefix(1);
  return is_one_of(flag, {"-g",
                          "-debug",
                          "-G",
                          "-device-debug",
                          "-lineinfo",
                          "-generate-line-info",
                          "-m64",
                          "-v",
                          "-verbose",
                          "-keep",
                          "-save-temps",
                          "-link",
                          "-MP",
                          "-no-compress",
                          "-display-error-number",
                          "-relaxed-constexpr",
                          "-Wreorder",
                          "-Wdefault-stream-launch",
                          "-Wext-lambda-captures-this",
                          "-forward-unknown-to-host-linker",
                          "-use_fast_math",
                          "-extended-lambda",
                          "-expt-extended-lambda",
                          "-expt-relaxed-constexpr",
                          "-Wno-deprecated-gpu-targets",
                          "-res-usage",
                          "-resource-usage",
                          "-forward-unknown-to-host-compiler",
                          "-allow-unsupported-compiler",
                          "-Wno-deprecated-declarations",
                          "-dlto",
                          "-src-in-ptx",
                          "-source-in-ptx",
                          "-restrict",
                          "-extra-device-vectorization"});
}

bool apply_switch(Options& options, Value flag) {
  if (is_one_of(flag, {"-c", "--compile", "-dc", "--device-c"})) {
    options.product = Product::Objects;
  } else if (is_one_of(flag, {"-dlink", "--device-link"})) {
    options.product = Product::DeviceLink;
  } else if (is_one_of(flag, {"-M", "-MM", "--generate-dependencies"})) {
    options.product = Product::Dependencies;
  } else if (is_one_of(flag, {"-shared", "--shared"})) {
    add_host_flag(options, "-shared");
  } else if (is_one_of(flag, {"-MD", "-MMD", "--generate-dependencies-with-compile"})) {
    options.write_dependencies = true;
  } else if (is_one_of(flag, {"-w", "--disable-warnings"})) {
    options.compiler_flags.emplace_back("-w");
  } else if (is_one_of(flag, {"-fopenmp", "-pthread", "-Wall", "-Wextra"})) {
    add_host_flag(options, flag);
  } else if (is_one_of(flag, {"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "-lib",
                              "--lib", "-optix-ir", "--optix-ir", "-E", "--preprocess"})) {
    refuse(flag);
  } else {
    return has_no_effect(flag);
  }
  return true;
}

// The value in `--flag=value`, or in `-Ivalue` for the few flags that allow that.
std::optional<std::string> attached_value(const ValueFlag& flag, Value word) {
  for (const std::string_view name : {flag.name, flag.long_name}) {
    if (starts_with(word, std::string(name) + "=")) return word.substr(name.size() + 1);
  }
  const bool may_attach = is_one_of(flag.name, {"-I", "-D", "-U", "-L", "-l", "-O"});
  if (may_attach && starts_with(word, flag.name)) return word.substr(flag.name.size());
  return std::nullopt;
}

// Returns how many words the flag took, which is 0 if it is unknown.
std::size_t apply_value_flag(Options& options, Value word, const std::string* next) {
  for (const ValueFlag& flag : value_flags) {
    const bool stands_alone = word == flag.name || word == flag.long_name;
    if (stands_alone && next == nullptr) throw UsageError(word + " needs a value");
    const auto value = stands_alone ? std::optional(*next) : attached_value(flag, word);
    if (!value) continue;
    if (flag.apply != nullptr) flag.apply(options, *value);
    return stands_alone ? 2 : 1;
  }
  return 0;
}

// Blanks part the words, except in quotes or after a backslash.
std::vector<std::string> words_in_file(Value path) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char c : support::read_text(path)) {
    if (is_escaped || (c != '\\' && c != '"' && (is_quoted || !std::isspace(c & UCHAR_MAX)))) {
      words.back() += c;
    } else if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c != '\\') {
      words.emplace_back();
    }
    is_escaped = !is_escaped && c == '\\';
  }
  words.erase(std::remove(words.begin(), words.end(), ""), words.end());
  return words;
}

// Replaces nvcc's `--options-file FILE`, or the host compiler's `@FILE`, by the words in the file.
std::vector<std::string> with_options_files(const std::vector<std::string>& arguments,
                                            bool is_for_host) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::vector<std::string> more{arguments[i]};
    if (is_for_host && starts_with(arguments[i], "@")) {
      more = words_in_file(arguments[i].substr(1));
    } else if (is_one_of(arguments[i], {"--options-file", "-optf"}) && i + 1 < arguments.size()) {
      more = words_in_file(arguments[++i]);
    }
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

void add_to_host_compile(Options& options, Value flag, Value value) {
  if (flag == "-x") {
    options.language = starts_with(value, "c++") ? Language::Cpp : Language::C;
  } else if (flag == "-MF") {
    options.dependency_file = value;
  } else if (flag == "-MT") {
    options.dependency_target = value;
  } else {
    auto& flags = flag == "--param" ? options.compiler_flags : options.preprocessor_flags;
    flags.insert(flags.end(), {flag, value});
  }
}

void add_to_host_link(Options& options, Value word) {
  // A shared library finds the runtime in the program that loads it.
  if (is_one_of(word, {"-Wl,--no-undefined", "-Wl,-z,defs", "-fopenmp"})) return;
  if (is_left_out_file(word)) return;
  const bool is_judged = word == "-shared" || word == "-static" || starts_with(word, "-l") ||
                         starts_with(word, "-fsanitize");
  if (is_judged) return add_host_flag(options, word);
  options.linker_flags.push_back(word);
}

}  // namespace

Options parse_host_command(const std::vector<std::string>& given) {
  const std::vector<std::string> command = with_options_files(given, true);
  if (command.size() < 2) throw UsageError("--host-command needs a compiler and its arguments");
  Options options;
  set_host_compiler(options, command.front());
  const bool compiles = std::count(command.begin(), command.end(), "-c") > 0;
  if (compiles) options.product = Product::Objects;
  for (std::size_t i = 1; i < command.size(); ++i) {
    Value word = command[i];
    const bool has_next = i + 1 < command.size();
    if (word == "-E") refuse(word);  // ccache asks for this, and then does without
    if (word == "-o" && has_next) {
      options.output = command[++i];
    } else if (!compiles) {
      add_to_host_link(options, word);
    } else if (has_next &&
               is_one_of(word, {"-x", "-MF", "-MT", "-D", "-U", "-I", "-isystem", "-iquote",
                                "-idirafter", "-include", "-imacros", "--param"})) {
      add_to_host_compile(options, word, command[++i]);
    } else if (is_one_of(word.substr(0, 2), {"-I", "-D", "-U"})) {
      add_to_host_compile(options, word.substr(0, 2), word.substr(2));
    } else if (is_one_of(word, {"-MD", "-MMD"})) {
      options.write_dependencies = true;
    } else if (!starts_with(word, "-")) {
      options.inputs.push_back(word);
    } else if (word != "-c") {
      add_host_flag(options, word);
    }
  }
  if (compiles && options.inputs.size() != 1) throw UsageError("-c takes one input file");
  return options;
}

Options parse_options(const std::vector<std::string>& given) {
  const std::vector<std::string> arguments = with_options_files(given, false);
  const bool forwards = std::any_of(arguments.begin(), arguments.end(), [](Value word) {
    return is_one_of(word,
                     {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler"});
  });
  Options options;
  for (std::size_t i = 0; i < arguments.size();) {
    Value word = arguments[i];
    if (!starts_with(word, "-")) {
      if (!is_left_out_file(word)) options.inputs.push_back(word);
      ++i;
    } else if (apply_switch(options, word)) {
      ++i;
    } else if (const std::size_t taken = apply_value_flag(
                   options, word, i + 1 < arguments.size() ? &arguments[i + 1] : nullptr)) {
      i += taken;
    } else if (forwards) {
      add_host_flag(options, word);
      ++i;
    } else {
      throw UsageError("unknown flag '" + word +
                       "'; pass one for the host compiler with -Xcompiler");
    }
  }
  if (options.inputs.empty()) throw UsageError("no input file");
  if (options.product == Product::Objects && !options.output.empty() && options.inputs.size() > 1) {
    throw UsageError("-c with -o takes one input file");
  }
  return options;
}

}  // namespace streams::simcc
