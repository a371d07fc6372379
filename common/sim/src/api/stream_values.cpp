/// @file
/// A stream's waits for a value in memory, and its writes of one.
#include "api/capture.hpp"
#include "api/driver.hpp"
#include "api/transfer_plan.hpp"

namespace streams::sim {
namespace {

template <typename Value>
std::function<bool(std::uint64_t)> condition_of(Value wanted, unsigned flags) {
  require((flags & CU_STREAM_WAIT_VALUE_FLUSH) == 0, cudaErrorNotSupported);
  require(flags <= CU_STREAM_WAIT_VALUE_NOR);
  return [=](std::uint64_t found) {
    const auto value = static_cast<Value>(found);
    if (flags == CU_STREAM_WAIT_VALUE_EQ) return value == wanted;
    if (flags == CU_STREAM_WAIT_VALUE_AND) return (value & wanted) != 0;
    if (flags == CU_STREAM_WAIT_VALUE_NOR) return ~(value | wanted) != 0;
    return static_cast<std::make_signed_t<Value>>(value - wanted) >= 0;
  };
}

void enqueue_value(Call& call, CUstream handle, CUdeviceptr address, std::size_t bytes,
                   ValueTask task) {
  Stream& stream = call.stream(handle);
  if (is_capturing(stream)) refuse("capturing a stream's wait for a value, or its write of one");
  require(address % bytes == 0, "the address must be a multiple of the value's size");
  const FillTask checked =
      plan_fill(region_at(reinterpret_cast<const void*>(address), bytes), 0, stream.device);
  task.flag = checked.to;
  task.transfer = checked.transfer;
  call.record.kind = trace::CallKind::StreamOther;
  call.enqueue(stream, std::move(task), machine().call.copy);
}

template <typename Value>
void wait_for_value(Call& call, CUstream stream, CUdeviceptr flag, Value value, unsigned flags) {
  enqueue_value(call, stream, flag, sizeof value, {condition_of(value, flags)});
}

template <typename Value>
void write_value(Call& call, CUstream stream, CUdeviceptr flag, Value value, unsigned flags) {
  require(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  enqueue_value(call, stream, flag, sizeof value, {nullptr, value});
}

}  // namespace

extern "C" {

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr flag, cuuint32_t value, unsigned flags) {
  return driver_api(__func__,
                    [&](Call& call) { wait_for_value(call, stream, flag, value, flags); });
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr flag, cuuint64_t value, unsigned flags) {
  return driver_api(__func__,
                    [&](Call& call) { wait_for_value(call, stream, flag, value, flags); });
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr flag, cuuint32_t value, unsigned flags) {
  return driver_api(__func__, [&](Call& call) { write_value(call, stream, flag, value, flags); });
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr flag, cuuint64_t value, unsigned flags) {
  return driver_api(__func__, [&](Call& call) { write_value(call, stream, flag, value, flags); });
}

}  // extern "C"

}  // namespace streams::sim
