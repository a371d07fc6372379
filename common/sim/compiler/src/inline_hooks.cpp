/// @file
/// The compiler adds its hooks after it has inlined all that it will, so this is done for it.

#include "inline_hooks.hpp"

#include <algorithm>

#include "source.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

// SiteTable::note_if_usual(), for the address in %rdi. device/src/access_sites.hpp asserts the
// offsets. A read that finds what new memory is filled with is left to the hook.
constexpr std::string_view macros = R"(
.macro streams_unless_fresh kind, bytes, hook
  .ifc \kind,read
    .if \bytes < 4
      cmpb $-1, (%rdi)
    .else
      cmpl $-1, (%rdi)
    .endif
    je \hook
  .endif
.endm
.macro streams_access kind, bytes
  .local .Lsite\@
  .comm .Lsite\@, 64, 64
  .set .Lnext\@, .Lsite\@ + 8
  .set .Lhighest\@, .Lsite\@ + 16
  .set .Lstep\@, .Lsite\@ + 24
  .set .Lrun_begin\@, .Lsite\@ + 32
  .set .Laccesses\@, .Lsite\@ + 48
  .ifdef .Lstreams_shared_library
    movq streams_sim_is_sampling@gottpoff(%rip), %rax
    cmpb $0, %fs:(%rax)
  .else
    cmpb $0, %fs:streams_sim_is_sampling@tpoff
  .endif
  jne .Lhook\@
  movq .Lnext\@(%rip), %rax
  cmpq %rax, %rdi
  je .Lcontinues\@
  subq .Lstep\@(%rip), %rax
  cmpq %rax, %rdi
  ja .Lhook\@
  je .Lwithin\@
  cmpq .Lrun_begin\@(%rip), %rdi
  jb .Lhook\@
  cmpq $\bytes, .Lstep\@(%rip)
  jne .Lhook\@
  testb $(\bytes - 1) & 7, %dil
  jne .Lhook\@
.Lwithin\@:
  streams_unless_fresh \kind, \bytes, .Lhook\@
  incq .Laccesses\@(%rip)
  jmp .Ldone\@
.Lhook\@:
  leaq .Lsite\@(%rip), %rsi
  call streams_sim_\kind\bytes@PLT
  jmp .Ldone\@
.Lcontinues\@:
  cmpq .Lhighest\@(%rip), %rdi
  jae .Lhook\@
  streams_unless_fresh \kind, \bytes, .Lhook\@
  addq .Lstep\@(%rip), %rdi
  movq %rdi, .Lnext\@(%rip)
.Ldone\@:
.endm
)";

bool is_symbols_label(std::string_view line) {
  return !line.empty() && line.back() == ':' && line.find_first_of("\t .#") != 0;
}

// The mangled name of a kernel's body, or of what lies within it, such as a lambda.
bool is_kernels_code(std::string_view label) {
  return support::starts_with(label, "_ZZ") &&
         label.find("N16__streams_kernel16__streams_threadE") != std::string_view::npos;
}

std::string in_kernel(std::string_view line) {
  for (const std::string kind : {"read", "write"}) {
    const std::string call = "\tcall\t__tsan_" + kind;
    if (!support::starts_with(line, call)) continue;
    const std::string_view bytes = line.substr(call.size(), line.find('@') - call.size());
    if (is_one_of(bytes, {"1", "2", "4", "8", "16"})) {
      return "\tstreams_access " + kind + ", " + std::string(bytes);
    }
  }
  return std::string(line);
}

}  // namespace

std::string inline_hooks(std::string_view assembly, bool is_for_shared_library) {
  std::string result(macros);
  if (is_for_shared_library) result += ".set .Lstreams_shared_library, 1\n";
  bool is_in_kernel = false;
  for (std::size_t begin = 0; begin < assembly.size();) {
    const std::size_t end = std::min(assembly.find('\n', begin), assembly.size());
    const std::string_view line = assembly.substr(begin, end - begin);
    if (is_symbols_label(line)) is_in_kernel = is_kernels_code(line);
    is_in_kernel ? result += in_kernel(line) : result += line;
    result += '\n';
    begin = end + 1;
  }
  return result;
}

}  // namespace streams::simcc
