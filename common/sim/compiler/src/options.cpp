/// @file
/// nvcc's flags, as a table.

#include "simcc/options.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "source.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

using support::starts_with;
using support::UsageError;
using Value = const std::string&;

[[noreturn]] void refuse(const std::string& what) {
  throw UsageError("the simulator does not support " + what);
}

void add_library(Options& options, Value name) {
  // The simulator is its own CUDA, NVTX and OpenMP runtime.
  if (is_one_of(name, {"cudart", "cudart_static", "cudadevrt", "cuda", "nvToolsExt", "gomp"}))
    return;
  for (const char* family : {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "nccl",
                             "nvrtc", "npp", "cupti"}) {
    if (starts_with(name, family)) refuse("the library -l" + name);
  }
  options.linker_flags.push_back("-l" + name);
}

void set_standard(Options& options, Value standard) {
  if (!is_one_of(standard, {"c++03", "c++11", "c++14", "c++17", "c++20"})) {
    throw UsageError("-std must be c++03, c++11, c++14, c++17 or c++20, not '" + standard + "'");
  }
  options.standard = standard == "c++20" ? standard : "c++17";  // the simulator's headers need it
}

void add_host_flag(Options& options, Value flag) {
  if (starts_with(flag, "-fsanitize") || starts_with(flag, "-flto") || flag == "-shared") {
    refuse(flag);
  }
  if (flag.empty() || starts_with(flag, "-O")) return;  // counted work must not depend on it
  if (flag == "-fno-rtti") return;  // traces name kernels by their type information
  if (starts_with(flag, "-std=c++") || starts_with(flag, "-std=gnu++")) {
    const std::string year = flag.substr(flag.find("++") + 2);
    return set_standard(options, "c++" + (year == "0x" ? "11" : year));
  }
  if (starts_with(flag, "-l")) return add_library(options, flag.substr(2));
  (starts_with(flag, "-L") ? options.linker_flags : options.compiler_flags).push_back(flag);
}

void add_host_flags(Options& options, Value list) {
  for (Value flag : support::split(support::replace_all(list, " ", ","), ',')) {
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
    refuse("-ccbin " + path + "; it needs g++");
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
  options.all_inputs_are_cuda = language == "cu";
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
    options.compile_only = true;
  } else if (is_one_of(flag, {"-MD", "-MMD", "--generate-dependencies-with-compile"})) {
    options.write_dependencies = true;
  } else if (is_one_of(flag, {"-w", "--disable-warnings"})) {
    options.compiler_flags.emplace_back("-w");
  } else if (is_one_of(flag, {"-fopenmp", "-pthread", "-Wall", "-Wextra"})) {
    add_host_flag(options, flag);
  } else if (is_one_of(flag, {"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "-lib",
                              "--lib", "-link", "-shared", "--shared", "-dlink"})) {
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

// Returns how many words the flag took.
std::size_t apply_value_flag(Options& options, Value word, const std::string* next) {
  for (const ValueFlag& flag : value_flags) {
    const bool stands_alone = word == flag.name || word == flag.long_name;
    if (stands_alone && next == nullptr) throw UsageError(word + " needs a value");
    const auto value = stands_alone ? std::optional(*next) : attached_value(flag, word);
    if (!value) continue;
    if (flag.apply != nullptr) flag.apply(options, *value);
    return stands_alone ? 2 : 1;
  }
  throw UsageError("unknown flag '" + word + "'; pass one for the host compiler with -Xcompiler");
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size();) {
    Value word = arguments[i];
    if (!starts_with(word, "-")) {
      options.inputs.push_back(word);
      ++i;
    } else if (apply_switch(options, word)) {
      ++i;
    } else {
      i += apply_value_flag(options, word, i + 1 < arguments.size() ? &arguments[i + 1] : nullptr);
    }
  }
  if (options.inputs.empty()) throw UsageError("no input file");
  if (options.compile_only && !options.output.empty() && options.inputs.size() > 1) {
    throw UsageError("-c with -o takes one input file");
  }
  return options;
}

}  // namespace streams::simcc
