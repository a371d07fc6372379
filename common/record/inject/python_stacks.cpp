/// @file
/// Reads CPython's frames, whose layout changes with each minor version.
#include "python_stacks.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "call_stacks.hpp"
#include "driver.hpp"
#include "journal_writer.hpp"
#include "pytorch.hpp"
#include "symbols.hpp"
#include "utf8.hpp"

namespace streams::record {
namespace {

/// Offsets of fields in CPython's structs on a 64-bit machine, as its headers give them.
struct PythonLayout {
  std::string_view version;
  int cframe;    ///< In the thread's state; -1 if that holds the frame itself.
  int frame;     ///< The innermost.
  int previous;  ///< In a frame, like the next two.
  int code;
  int instruction;  ///< A pointer, or where `bytecode` is 0 an index.
  int index_bytes;  ///< What that index counts.
  int bytecode;     ///< In a code object, like the next two.
  int file;
  int first_line;
};

constexpr std::array<PythonLayout, 8> python_layouts{{
    {"3.8.", -1, 24, 24, 32, 104, 1, 0, 104, 40},
    {"3.9.", -1, 24, 24, 32, 104, 1, 0, 104, 40},
    {"3.10.", -1, 24, 24, 32, 96, 2, 0, 104, 40},
    {"3.11.", 56, 8, 48, 32, 56, 0, 184, 112, 72},
    {"3.12.", 56, 0, 8, 0, 56, 0, 192, 112, 68},
    {"3.13.", -1, 72, 8, 0, 56, 0, 200, 112, 68},
    {"3.14.", -1, 72, 8, 0, 56, 0, 208, 112, 68},
    {"3.15.", -1, 72, 8, 0, 56, 0, 208, 112, 68},
}};

using Address = const char*;

template <typename Field = Address>
Field field_at(Address object, int offset) {
  Field field{};
  std::memcpy(static_cast<void*>(&field), object + offset, sizeof field);
  return field;
}

/// The interpreter that this process runs.
struct Python {
  PythonLayout layout{};
  int (*is_initialized)() = nullptr;
  Address (*thread_state)() = nullptr;
  int (*line_at)(Address code, int offset) = nullptr;
  std::ptrdiff_t (*length)(Address text) = nullptr;
  std::uint32_t (*character)(Address text, std::ptrdiff_t index) = nullptr;
  Address code_type = nullptr;

  /// Calls `visit(code, offset)` for this thread's frames, innermost first.
  template <typename Visit>
  void for_each_frame(Visit visit) const {
    constexpr int deepest = 256;
    constexpr int type_offset = 8;
    constexpr std::uintptr_t tag_bits = 3;
    // An interpreter that shuts down frees the states of the threads that are still running.
    Address state = is_initialized() != 0 ? thread_state() : nullptr;
    if (state != nullptr && layout.cframe >= 0) state = field_at(state, layout.cframe);
    Address frame = state == nullptr ? nullptr : field_at(state, layout.frame);
    for (int depth = 0; frame != nullptr && depth < deepest;
         frame = field_at(frame, layout.previous), ++depth) {
      Address code = field_at(frame, layout.code);
      code -= handle_of(code) & tag_bits;
      if (code == nullptr || field_at(code, type_offset) != code_type) continue;
      visit(code,
            layout.bytecode == 0
                ? field_at<int>(frame, layout.instruction) * layout.index_bytes
                : static_cast<int>(field_at(frame, layout.instruction) - code) - layout.bytecode);
    }
  }

  [[nodiscard]] std::string file_of(Address code) const {
    const Address text = field_at(code, layout.file);
    std::string bytes;
    for (std::ptrdiff_t i = 0, end = length(text); i < end; ++i)
      append_utf8(bytes, character(text, i));
    return bytes;
  }
};

std::optional<Python> find_python() {
  Symbols symbols(RTLD_DEFAULT);
  const char* (*get_version)() = nullptr;
  symbols.find(get_version, "Py_GetVersion");
  if (get_version == nullptr || passive()) return std::nullopt;
  Python python;
  symbols.find(python.is_initialized, "Py_IsInitialized");
  symbols.find(python.thread_state, "PyGILState_GetThisThreadState");
  symbols.find(python.line_at, "PyCode_Addr2Line");
  symbols.find(python.length, "PyUnicode_GetLength");
  symbols.find(python.character, "PyUnicode_ReadChar");
  symbols.find(python.code_type, "PyCode_Type");
  const std::string_view version = get_version();
  const auto* const layout =
      std::find_if(python_layouts.begin(), python_layouts.end(),
                   [&](const PythonLayout& each) { return version.rfind(each.version, 0) == 0; });
  // Free-threaded and debug builds lay their objects out in other ways.
  const bool is_usual_build = version.find("free-threading") == std::string_view::npos &&
                              dlsym(RTLD_DEFAULT, "_Py_NegativeRefcount") == nullptr;
  if (!symbols.found_all() || layout == python_layouts.end() || !is_usual_build) {
    append(NoticeEntry{Notice::UnknownPython}, version.substr(0, version.find_first_of("(|") - 1));
    python.is_initialized = [] { return 0; };  // It has no frames then, and operators still count.
  } else {
    python.layout = *layout;
  }
  return python;
}

}  // namespace

StackId PythonStacks::current(NameId operator_name) {
  static const std::optional<Python> python = find_python();
  if (!python) return {};
  auto hash = static_cast<std::uint64_t>(operator_name);
  const auto mix = [&](std::uint64_t value) {
    hash = (hash ^ (hash >> 29U) ^ value) * 0x9e3779b97f4a7c15U;
  };
  mix(0);
  python->for_each_frame([&](Address code, int offset) {
    // The file and the line tell a code object from an earlier one at the same address.
    mix(handle_of(code) + (handle_of(field_at(code, python->layout.file)) << 16U));
    mix(field_at<std::uint32_t>(code, python->layout.first_line) +
        (static_cast<std::uint64_t>(offset) << 32U));
  });
  if (hash == 0) return {};
  StackId& id = known_[hash];
  if (id != StackId{}) return id;

  attach_to_pytorch();  // It may have been imported after CUDA began.
  std::vector<PythonFrame> frames;
  python->for_each_frame([&](Address code, int offset) {
    const int line = std::max(0, python->line_at(code, offset));
    frames.push_back({intern(python->file_of(code)), static_cast<std::uint32_t>(line)});
  });
  id = new_stack_id();
  append(PythonStackEntry{id, operator_name}, bytes_of(frames));
  return id;
}

}  // namespace streams::record
