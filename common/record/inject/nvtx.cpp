/// @file
/// Records NVTX ranges. NVTX loads the library that `NVTX_INJECTION64_PATH` names and lets it fill
/// in a table of functions. Doing that here, not through CUPTI, keeps the ranges that open before
/// the program's first CUDA call.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "journal_writer.hpp"
#include "utf8.hpp"

namespace streams::record {
namespace {

/// Names of domains and registered strings. A handle is the address of its string.
class HandleNames {
 public:
  template <typename NvtxHandle>
  NvtxHandle add(const std::string& text) {
    const std::lock_guard lock(mutex_);
    return reinterpret_cast<NvtxHandle>(const_cast<std::string*>(&*names_.insert(text).first));
  }

 private:
  std::mutex mutex_;
  std::set<std::string> names_;
};

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

std::string text_of(const wchar_t* text) {
  std::string bytes;
  for (; text != nullptr && *text != 0; ++text) {
    append_utf8(bytes, std::char_traits<wchar_t>::to_int_type(*text));
  }
  return bytes;
}

std::string text_of(const nvtxEventAttributes_t* attributes) {
  if (attributes == nullptr) return "";
  const nvtxMessageValue_t& message = attributes->message;
  if (attributes->messageType == NVTX_MESSAGE_TYPE_ASCII) return text_of(message.ascii);
  if (attributes->messageType == NVTX_MESSAGE_TYPE_UNICODE) return text_of(message.unicode);
  if (attributes->messageType == NVTX_MESSAGE_TYPE_REGISTERED && message.registered != nullptr) {
    return *reinterpret_cast<const std::string*>(message.registered);
  }
  return "";
}

void mark(std::uint64_t key, bool opens, bool stacked, std::string_view name = {}) {
  if (open_journal()) append(RangeEntry{now(), key, this_thread_id(), opens, stacked}, name);
}

template <typename Message>
int push_in(nvtxDomainHandle_t domain, Message message) {
  mark(handle_of(domain), true, true, text_of(message));
  return NVTX_NO_PUSH_POP_TRACKING;
}

int pop_in(nvtxDomainHandle_t domain) {
  mark(handle_of(domain), false, true);
  return NVTX_NO_PUSH_POP_TRACKING;
}

template <typename Message>
int push(Message message) {
  return push_in(nullptr, message);
}

int pop() { return pop_in(nullptr); }

nvtxRangeId_t next_range_id() {
  static std::atomic<nvtxRangeId_t> last{0};
  return ++last;
}

template <typename Message>
nvtxRangeId_t start_range(Message message) {
  const nvtxRangeId_t id = next_range_id();
  mark(id, true, false, text_of(message));
  return id;
}

void end_range(nvtxRangeId_t id) { mark(id, false, false); }

nvtxRangeId_t start_range_in(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* message) {
  return start_range(message);
}

void end_range_in(nvtxDomainHandle_t /*domain*/, nvtxRangeId_t id) { end_range(id); }

template <typename Text>
nvtxDomainHandle_t create_domain(Text name) {
  return immortal<HandleNames>().add<nvtxDomainHandle_t>(text_of(name));
}

template <typename Text>
nvtxStringHandle_t register_string(nvtxDomainHandle_t /*domain*/, Text text) {
  return immortal<HandleNames>().add<nvtxStringHandle_t>(text_of(text));
}

/// One of NVTX's tables. What is not set in it does nothing.
class FunctionTable {
 public:
  FunctionTable(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    if (callbacks.GetModuleFunctionTable(module, &table_, &size_) == 0) size_ = 0;
  }

  template <typename Function>
  void set(unsigned id, Function* function) {
    if (id >= size_ || table_[id] == nullptr) return;
    *table_[id] = reinterpret_cast<NvtxFunctionPointer>(function);
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

void fill_tables(const NvtxExportTableCallbacks& callbacks) {
  using Attributes = const nvtxEventAttributes_t*;
  FunctionTable core(callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_RangePushA, push<const char*>);
  core.set(NVTX_CBID_CORE_RangePushW, push<const wchar_t*>);
  core.set(NVTX_CBID_CORE_RangePushEx, push<Attributes>);
  core.set(NVTX_CBID_CORE_RangePop, pop);
  core.set(NVTX_CBID_CORE_RangeStartA, start_range<const char*>);
  core.set(NVTX_CBID_CORE_RangeStartW, start_range<const wchar_t*>);
  core.set(NVTX_CBID_CORE_RangeStartEx, start_range<Attributes>);
  core.set(NVTX_CBID_CORE_RangeEnd, end_range);

  FunctionTable domains(callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, push_in<Attributes>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, pop_in);
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, start_range_in);
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, end_range_in);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, create_domain<const char*>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, create_domain<const wchar_t*>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, register_string<const char*>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, register_string<const wchar_t*>);
}

}  // namespace
}  // namespace streams::record

/// Called once by each library in the process that uses NVTX.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(
    NvtxGetExportTableFunc_t export_table) {
  const auto* const callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr) return 0;
  streams::record::fill_tables(*callbacks);
  return 1;
}

/// Declines NVTX's extensions. Without this, the search for it would end in CUPTI's own.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtxExtension(void* /*module*/) {
  return 0;
}
