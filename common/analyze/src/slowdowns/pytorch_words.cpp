/// @file
/// Tells from a wait's operator, or from the copy before it, what the user wrote.
#include "slowdowns/pytorch_words.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace streams::analyze {
namespace {

/// These ask the GPU how large their result is.
bool asks_for_a_size(std::string_view name) {
  constexpr std::array<std::string_view, 9> operators{
      "aten::nonzero",  "aten::masked_select", "aten::unique",
      "aten::_unique",  "aten::index",         "aten::repeat_interleave",
      "aten::bincount", "aten::where",         "aten::argwhere"};
  return std::any_of(operators.begin(), operators.end(),
                     [&](std::string_view each) { return support::starts_with(name, each); });
}

/// Whether the line of a call also runs an operator whose name begins with this.
bool line_runs(const trace::Trace& trace, const trace::Call& call, std::string_view name) {
  return call.site &&
         std::any_of(trace.sites.begin(), trace.sites.end(), [&](const trace::Site& each) {
           return each.line == trace[*call.site].line && each.file == trace[*call.site].file &&
                  support::starts_with(each.operator_name, name);
         });
}

/// For a value that PyTorch's own code reads back, or null.
const char* fix_for_hidden_check(const trace::Trace& trace, const trace::Call& call,
                                 std::string_view name) {
  if (name == "aten::item" && line_runs(trace, call, "aten::_amp_foreach")) {
    return "GradScaler.step() looks for infinite gradients with .item(), unless the optimizer was "
           "made with fused=True. With bfloat16 no scaler is needed.";
  }
  if (name == "aten::is_nonzero" && line_runs(trace, call, "aten::_is_all_true")) {
    return "A distribution checks its arguments with an `if` on a tensor. Make it with "
           "validate_args=False.";
  }
  if (support::starts_with(name, "aten::linalg_") || name == "aten::inverse") {
    return "This operator reads its error code back, as .item() would. Use its _ex form, such as "
           "torch.linalg.inv_ex, if it has one, or call it less often.";
  }
  return nullptr;
}

/// PyTorch follows a copy without `non_blocking` with a sync of its stream.
const trace::Call* copy_awaited_by(const trace::Trace& trace, const trace::Call& call) {
  if (call.kind != trace::CallKind::StreamSync)
    return call.kind == trace::CallKind::Copy ? &call : nullptr;
  const auto before = std::find_if(
      trace.calls.rend() - index(call.id), trace.calls.rend(), [&](const trace::Call& each) {
        return each.thread == call.thread && each.kind != trace::CallKind::Other;
      });
  return before != trace.calls.rend() && before->kind == trace::CallKind::Copy ? &*before : nullptr;
}

}  // namespace

const char* fix_for_pytorchs_wait(const trace::Trace& trace, const trace::Call& call) {
  const std::string_view name = call.site ? trace[*call.site].operator_name : std::string_view();
  const trace::Call* const copy = copy_awaited_by(trace, call);
  const bool downloads = copy != nullptr && direction(copy->transfer) == trace::Direction::Download;
  const bool is_a_copy = name == "aten::to" || name == "aten::copy_" || name == "aten::_to_copy";
  if (!downloads && (copy != nullptr || is_a_copy)) {
    return "Pass non_blocking=True to .to(), .cuda() or copy_(), and leave the source unchanged "
           "until the copy has ended. Put constants on the GPU once, before the loop.";
  }
  if (const char* const fix = fix_for_hidden_check(trace, call, name)) return fix;
  const bool prints = name == "aten::masked_select" && line_runs(trace, call, "aten::isfinite");
  if (asks_for_a_size(name) && !prints) {
    return "The size of this operator's result depends on the data, so the host has to ask for it. "
           "Keep shapes fixed: use torch.where(mask, a, b) or multiply by the mask, in place of "
           "nonzero() or indexing with a mask.";
  }
  if (name == "aten::is_nonzero") {
    return "An `if` or `while` on a tensor waits for its value. Decide on the GPU with "
           "torch.where, "
           "or test only every so many steps.";
  }
  if (name == "aten::item" || prints ||
      (downloads && !is_a_copy && copy->transfer.bytes <= sizeof(double))) {
    return ".item(), float() and print() of a tensor all wait for the GPU. Unless the next work "
           "depends on the value, keep it there (total += loss.detach()) and read it every so many "
           "steps.";
  }
  if (downloads) {
    return ".cpu(), .tolist() and .numpy() wait for the GPU. Unless the next work depends on the "
           "values, keep them there until the end, or copy them with non_blocking=True into a "
           "tensor "
           "made with pin_memory=True and read that a step later, after an event's synchronize().";
  }
  return "Call synchronize() only where the host needs a result or a time. Order streams with "
         "wait_stream, which leaves the host free.";
}

}  // namespace streams::analyze
