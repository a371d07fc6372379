/// @file
/// Values whose copies share their memory, since a million records repeat a few names and lists.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>
#ifndef __EMSCRIPTEN__
#include <ext/atomicity.h>
#endif

namespace streams::trace {

/// A value that is copied only when it is changed. Half the size of a `std::shared_ptr`.
template <typename T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : block_(new Block{std::move(value)}) {}
  Shared(const Shared& other) : block_(other.block_) {
    if (block_ != nullptr) add_owners(block_, 1);
  }
  Shared(Shared&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Shared() {
    if (block_ != nullptr) release(block_);
  }

  /// Null until it has been given a value.
  [[nodiscard]] const T* get() const { return block_ != nullptr ? &block_->value : nullptr; }

  /// The value, which no other copy shares until this one is copied again.
  [[nodiscard]] T& own() {
    if (block_ == nullptr || add_owners(block_, 0) > 1)
      *this = Shared(block_ != nullptr ? block_->value : T());
    return block_->value;
  }

 private:
  struct Block {
    T value;
    int owners = 1;
  };

  /// Returns how many there were. As in `std::shared_ptr`, only a program with threads pays for
  /// an atomic instruction.
  static int add_owners(Block* block, int change) {
#ifdef __EMSCRIPTEN__
    return std::exchange(block->owners, block->owners + change);
#else
    return __gnu_cxx::__exchange_and_add_dispatch(&block->owners, change);
#endif
  }

  /// Inlined, it makes g++ 12 see a use after free wherever two copies end together.
  [[gnu::noinline]] static void release(Block* block) {
    if (add_owners(block, -1) == 1) delete block;
  }

  Block* block_ = nullptr;
};

/// Stands in for a `std::vector`, in the room of one pointer.
template <typename T>
class SharedList {
 public:
  using value_type = T;
  using const_iterator = const T*;

  SharedList() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  SharedList(std::vector<T> items) {
    if (!items.empty()) items_ = Shared(std::move(items));
  }
  SharedList(std::initializer_list<T> items) : SharedList(std::vector<T>(items)) {}
  operator const std::vector<T>&() const {
    static const std::vector<T> none;
    return items_.get() != nullptr ? *items_.get() : none;
  }
  /// For changing it.
  operator std::vector<T>&() { return items_.own(); }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const T* begin() const {
    return items_.get() != nullptr ? items_.get()->data() : nullptr;
  }
  [[nodiscard]] const T* end() const { return begin() + size(); }
  [[nodiscard]] std::size_t size() const {
    return items_.get() != nullptr ? items_.get()->size() : 0;
  }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const T& operator[](std::size_t i) const { return begin()[i]; }
  [[nodiscard]] const T& at(std::size_t i) const {
    return static_cast<const std::vector<T>&>(*this).at(i);
  }

  void push_back(const T& item) { items_.own().push_back(item); }

 private:
  Shared<std::vector<T>> items_;
};

}  // namespace streams::trace
