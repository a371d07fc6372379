/// @file
/// The compiler adds its hooks after it has inlined all that it will, so this is done for it.

#include "inline_hooks.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "messages.hpp"
#include "source.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

// SiteTable::note_if_usual(), for the address in %rdi. device/src/access_sites.hpp asserts the
// offsets. Only the likeliest case stands in the kernel, and the others follow it, in subsection 1.
// A first read that finds what new memory is filled with is left to the hook.
// That is called by way of .Lstreams_keepN, which saves what sim/light_hooks.h promises, up to
// xmmN. For device/src/batch, a prefix that does nothing marks the first instruction, and
// streams_describe stands just ahead of where the first branch leads.
constexpr std::string_view macros = R"(
.text
.irp kept, 8, 10, 12, 16
.Lstreams_keep\kept:
  .irp name, rcx, r8, r9, r10, r11
    pushq %\name
  .endr
  .irp number, 8, 9, 10, 11, 12, 13, 14, 15
    .if \number < \kept
      movaps %xmm\number, (\number - \kept) * 16(%rsp)
    .endif
  .endr
  subq $(\kept - 8) * 16, %rsp
  call *%rax
  addq $(\kept - 8) * 16, %rsp
  .irp number, 8, 9, 10, 11, 12, 13, 14, 15
    .if \number < \kept
      movaps (\number - \kept) * 16(%rsp), %xmm\number
    .endif
  .endr
  .irp name, r11, r10, r9, r8, rcx
    popq %\name
  .endr
  ret
.endr
.macro streams_continue kind, bytes, site, hook
  cmpq \site + 16(%rip), %rdi
  jae \hook
  .ifc \kind,read
    .if \bytes < 4
      cmpb $-1, (%rdi)
    .else
      cmpl $-1, (%rdi)
    .endif
    je \hook
  .endif
.endm
.macro streams_describe kind, bytes, done
  .ifc \kind,read
    .byte 0, \bytes
  .else
    .byte 1, \bytes
  .endif
  .long \done - . - 4
.endm
.macro streams_access kind, bytes, repeats, kept
  .local .Lsite\@
  .comm .Lsite\@, 64, 64
  .set .Lnext\@, .Lsite\@ + 8
  .set .Lstep\@, .Lsite\@ + 24
  .set .Lrun_begin\@, .Lsite\@ + 32
  .set .Laccesses\@, .Lsite\@ + 48
  .byte 0x36
  .if \repeats
    movq .Lstep\@(%rip), %rax
    addq %rdi, %rax
    jz .Lunlikely\@
    cmpq .Lnext\@(%rip), %rax
    jne .Lunlikely\@
    incq .Laccesses\@(%rip)
    .subsection 1
    streams_describe \kind, \bytes, .Ldone\@
.Lunlikely\@:
    cmpq .Lnext\@(%rip), %rdi
    jne .Lelsewhere\@
    streams_continue \kind, \bytes, .Lsite\@, .Lhook\@
    movq %rax, .Lnext\@(%rip)
    jmp .Ldone\@
  .else
    cmpq .Lnext\@(%rip), %rdi
    jne .Lelsewhere\@
    streams_continue \kind, \bytes, .Lsite\@, .Lhook\@
    addq .Lstep\@(%rip), %rdi
    movq %rdi, .Lnext\@(%rip)
    .subsection 1
    streams_describe \kind, \bytes, .Ldone\@
  .endif
.Lelsewhere\@:
  ja .Lhook\@
  cmpq $\bytes, .Lstep\@(%rip)
  jne .Lstrided\@
  cmpq .Lrun_begin\@(%rip), %rdi
  jb .Lhook\@
  .if \bytes > 8
    leaq \bytes(%rdi), %rax
    cmpq .Lnext\@(%rip), %rax
    ja .Lhook\@
  .endif
  testb $(\bytes - 1) & 7, %dil
  jne .Lhook\@
.Lwithin\@:
  incq .Laccesses\@(%rip)
  jmp .Ldone\@
.Lstrided\@:
  movq .Lstep\@(%rip), %rax
  addq %rdi, %rax
  cmpq .Lnext\@(%rip), %rax
  je .Lwithin\@
.Lhook\@:
  leaq .Lsite\@(%rip), %rsi
  leaq .Ldone\@(%rip), %rdx
  movq streams_sim_\kind\bytes@GOTPCREL(%rip), %rax
  call .Lstreams_keep\kept
  jmp .Ldone\@
  .subsection 0
.Ldone\@:
.endm
)";

using Lines = std::vector<std::string>;

bool is_symbols_label(std::string_view line) {
  return !line.empty() && line.back() == ':' && line.find_first_of("\t .#") != 0;
}

// The mangled name of a kernel's body, or of what lies within it, such as a lambda.
bool is_kernels_code(std::string_view label) {
  return support::starts_with(label, "_ZZ") &&
         label.find("N16__streams_kernel16__streams_threadE") != std::string_view::npos;
}

// Whether the line may change a register such as %rbx or %r12, also under its name of 32 bits.
bool changes(std::string_view line, const std::string& name) {
  const std::string half = name[2] == 'b' ? "%e" + name.substr(2) : name + "d";
  const bool only_looks =
      support::starts_with(line, "\tcmp") || support::starts_with(line, "\ttest");
  return !only_looks && (support::ends_with(line, name) || support::ends_with(line, half));
}

// Whether a short loop around the hook at `at` leaves its address as it is. A wrong guess only
// costs time.
bool seems_to_repeat(const Lines& lines, std::size_t at) {
  constexpr std::size_t reach = 100;
  constexpr std::string_view move = "\tmovq\t";
  const std::string& before = lines[at - 1];
  if (!support::starts_with(before, "\tmovq\t%r")) return false;
  const std::string name = before.substr(move.size(), before.find(',') - move.size());
  const auto is_change = [&](const std::string& line) { return changes(line, name); };
  const auto hook = lines.begin() + static_cast<std::ptrdiff_t>(at);
  const auto earliest = hook - static_cast<std::ptrdiff_t>(std::min(at, reach));
  const auto latest = hook + static_cast<std::ptrdiff_t>(std::min(lines.size() - at, reach));
  for (auto jump = hook; jump != latest && !is_change(*jump); ++jump) {
    if (!support::starts_with(*jump, "\tj")) continue;
    const auto top = std::find(earliest, hook, jump->substr(jump->rfind('\t') + 1) + ":");
    if (top != hook) return std::none_of(top, hook, is_change);
  }
  return false;
}

// For the function that begins at `at`.
int vector_registers_to_keep(const Lines& lines, std::size_t at) {
  int kept = 8;
  for (; at < lines.size() && !support::starts_with(lines[at], "\t.size"); ++at) {
    if (mentions(lines[at], {"%xmm12", "%xmm13", "%xmm14", "%xmm15"})) return 16;
    if (mentions(lines[at], {"%xmm10", "%xmm11"})) kept = 12;
    if (mentions(lines[at], {"%xmm8", "%xmm9"})) kept = std::max(kept, 10);
  }
  return kept;
}

std::string in_kernel(const Lines& lines, std::size_t at, int kept) {
  const std::string& line = lines[at];
  for (const std::string kind : {"read", "write"}) {
    const std::string call = "\tcall\t__tsan_" + kind;
    if (!support::starts_with(line, call)) continue;
    const std::string bytes = line.substr(call.size(), line.find('@') - call.size());
    if (is_one_of(bytes, {"1", "2", "4", "8", "16"})) {
      return "\tstreams_access " + kind + ", " + bytes +
             (seems_to_repeat(lines, at) ? ", 1, " : ", 0, ") + std::to_string(kept);
    }
  }
  return line;
}

// The definitions of sim/light_hooks.h lose their names, so that other code calls the real hooks.
bool names_a_light_hook(std::string_view line) {
  return mentions(line, {"__tsan_"}) &&
         (support::starts_with(line, "__tsan_") ||
          is_one_of(line.substr(0, line.find('\t', 1)), {"\t.globl", "\t.type", "\t.size"}));
}

}  // namespace

std::string inline_hooks(std::string_view assembly) {
  const Lines lines = support::split(assembly, '\n');
  std::string result(macros);
  std::optional<int> kept;  // In a kernel's code.
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string& line = lines[at];
    if (names_a_light_hook(line)) continue;
    if (is_symbols_label(line)) {
      kept =
          is_kernels_code(line) ? std::optional(vector_registers_to_keep(lines, at)) : std::nullopt;
    }
    result += kept ? in_kernel(lines, at, *kept) : line;
    result += '\n';
  }
  return result;
}

}  // namespace streams::simcc
