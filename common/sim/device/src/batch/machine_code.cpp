/// @file
/// The opcodes are those of Intel's manual, volume 2, appendix A.

#include "machine_code.hpp"

#include <unordered_map>
#include <utility>

#include "../access_hooks.hpp"
#include "memory/constants.hpp"
#include "sim/generated.h"
#include "values.hpp"

namespace streams::sim::executor::batch {
namespace {

using Kind = Operand::Kind;

Operand in_register(unsigned number) { return {Kind::Register, static_cast<std::uint8_t>(number)}; }

Operand constant(std::uint64_t number) {
  return {Kind::Constant, no_register, no_register, 1, false, number};
}

Instruction moving(Action action, std::uint8_t bytes, Operand to, Operand from) {
  return {action, bytes, bytes, to, {}, from};
}

Instruction computing(Operator how, std::uint8_t bytes, Operand to, Operand left, Operand right) {
  return {Action::Integer, bytes, bytes, to, left, right, how};
}

Instruction calling(LaneFunction function, std::uint8_t bytes, std::uint8_t result_bytes,
                    Operand to, Operand left, Operand right) {
  return {Action::Float, bytes, result_bytes, to, left, right, {}, function};
}

Instruction hooking(const AccessHook& hook) {
  return moving(hook.mode == Mode::Write ? Action::Write : Action::Read,
                hook.bytes == 0 ? 1 : alignment_of(hook.bytes), {},
                hook.bytes == 0 ? in_register(rsi) : constant(hook.bytes));
}

/// Reads one instruction.
class Decoder {
 public:
  explicit Decoder(std::uintptr_t address) : at_(address) {}

  Instruction read() {
    const std::uint8_t opcode = read_prefixes();
    if (is_marked_)
      return opcode == 0x90 ? Instruction{Action::EndThread} : read_inline_hook(opcode);
    Instruction result = opcode == 0x0f ? read_two_byte(take()) : read_one_byte(opcode);
    if (names_high_byte_) return {};
    result.end = at_;
    for (Operand* const operand : {&result.to, &result.left, &result.right}) {
      if (operand->kind == Kind::Memory && is_relative_) operand->number += at_;
    }
    return result;
  }

 private:
  std::uint8_t take() { return *reinterpret_cast<const std::uint8_t*>(at_++); }

  std::uint64_t take_number(unsigned bytes) {
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < bytes; ++i) bits |= std::uint64_t{take()} << (8 * i);
    return with_sign(bits, bytes);
  }

  Operand take_constant(unsigned bytes) { return constant(take_number(bytes == 8 ? 4 : bytes)); }

  Operand take_target(unsigned bytes) {
    const std::uint64_t distance = take_number(bytes);
    return constant(at_ + distance);
  }

  std::uint8_t read_prefixes() {
    std::uint8_t byte = take();
    for (;; byte = take()) {
      if (byte == 0x66 || byte == 0xf2 || byte == 0xf3) {
        prefix_ = byte;
      } else if (byte == 0x64) {
        is_thread_local_ = true;
      } else if (byte == 0x36) {
        is_marked_ = true;
      } else if (byte != 0x3e) {
        break;
      }
    }
    if ((byte & 0xf0U) == 0x40) rex_ = std::exchange(byte, take());
    size_ = (rex_ & 8U) != 0 ? 8 : (prefix_ == 0x66 ? 2 : 4);
    return byte;
  }

  [[nodiscard]] unsigned extended(unsigned number, unsigned rex_bit) const {
    return (number & 7U) + ((rex_ & rex_bit) != 0 ? 8 : 0);
  }

  // The ModRM byte, and what follows it.
  void read_operands() {
    const std::uint8_t byte = take();
    const unsigned form = byte >> 6U;
    group_ = (byte >> 3U) & 7U;
    own_ = in_register(extended(group_, 4));
    other_ = in_register(extended(byte, 1));
    if (form == 3) return;
    other_.kind = Kind::Memory;
    other_.is_thread_local = is_thread_local_;
    is_relative_ = form == 0 && (byte & 7U) == 5;
    if ((byte & 7U) == 4) {
      const std::uint8_t more = take();
      other_.base = extended(more, 1);
      other_.index = extended(more >> 3U, 2) == rsp ? no_register : extended(more >> 3U, 2);
      other_.scale = 1U << (more >> 6U);
    }
    if (form == 0 && (other_.base & 7U) == 5) other_.base = no_register;
    if (form != 0 || other_.base == no_register) other_.number = take_number(form == 1 ? 1 : 4);
  }

  // Without a REX prefix, four numbers mean ah, ch, dh and bh.
  Operand sized(const Operand& operand, unsigned bytes) {
    if (bytes == 1 && rex_ == 0 && operand.kind == Kind::Register && operand.base >= 4) {
      names_high_byte_ = true;
    }
    return operand;
  }

  // compiler/src/inline_hooks.cpp describes it just ahead of where its first branch leads.
  Instruction read_inline_hook(std::uint8_t opcode) {
    read_one_byte(opcode);
    Instruction branch = Decoder(at_).read();
    while (branch.action == Action::Integer) branch = Decoder(branch.end).read();
    if (branch.action != Action::Branch) return {};
    at_ = branch.right.number - 6;
    const Mode mode = take() != 0 ? Mode::Write : Mode::Read;
    Instruction hook = hooking({mode, take()});
    hook.end = take_target(4).number;
    return hook;
  }

  static Instruction arithmetic(unsigned group, std::uint8_t bytes, Operand left, Operand right) {
    constexpr unsigned comparison = 7;
    if (group == 2 || group == 3) return {};  // With a carry.
    if (group == comparison) return computing(Operator::Subtract, bytes, {}, left, right);
    return computing(static_cast<Operator>(group), bytes, left, left, right);
  }

  Instruction conditional(Action action, std::uint8_t opcode, Operand to, Operand from) const {
    Instruction result = moving(action, action == Action::Set ? 1 : size_, to, from);
    result.condition = opcode & 15U;
    return result;
  }

  Instruction extension(std::uint8_t bytes, bool is_signed, Operand to, Operand from) const {
    return {Action::Extend, bytes, size_, to, {}, from, {}, nullptr, is_signed};
  }

  Instruction read_one_byte(std::uint8_t opcode) {
    const std::uint8_t bytes = (opcode & 1U) != 0 ? size_ : 1;
    const Operand named = in_register(extended(opcode, 1));
    const Operand accumulator = in_register(rax);
    if (opcode < 0x40) {
      if ((opcode & 7U) >= 6) return {};
      if ((opcode & 4U) != 0)
        return arithmetic(opcode >> 3U, bytes, accumulator, take_constant(bytes));
      read_operands();
      if ((opcode & 2U) == 0) std::swap(own_, other_);
      return arithmetic(opcode >> 3U, bytes, sized(own_, bytes), sized(other_, bytes));
    }
    if (opcode >> 3U == 0x0a) return moving(Action::Push, 8, {}, named);
    if (opcode >> 3U == 0x0b) return moving(Action::Pop, 8, named, {});
    if (opcode >> 4U == 0x07) return conditional(Action::Branch, opcode, {}, take_target(1));
    if (opcode >> 3U == 0x17)
      return moving(Action::Move, size_, named, constant(take_number(size_)));
    switch (opcode) {
      case 0x68:
      case 0x6a:
        return moving(Action::Push, 8, {}, take_constant(opcode == 0x68 ? 4 : 1));
      case 0x90:
        return {rex_ == 0 ? Action::Nothing : Action::Unknown};
      case 0x98:
        return extension(size_ / 2, true, accumulator, accumulator);
      case 0x99:
        return moving(Action::CopySign, size_, in_register(rdx), accumulator);
      case 0xa8:
      case 0xa9:
        return computing(Operator::And, bytes, {}, accumulator, take_constant(bytes));
      case 0xc3:
        return {Action::Return};
      case 0xc9:
        return moving(Action::Leave, 8, in_register(rbp), in_register(rbp));
      case 0xe8:
        return moving(Action::Call, 8, {}, take_target(4));
      case 0xe9:
      case 0xeb:
        return moving(Action::Jump, 8, {}, take_target(opcode == 0xe9 ? 4 : 1));
      default:
        read_operands();
        return with_operands(opcode, bytes);
    }
  }

  Instruction with_operands(std::uint8_t opcode, std::uint8_t bytes) {
    const Operand other = sized(other_, bytes);
    switch (opcode) {
      case 0x63:
        return size_ == 8 ? extension(4, true, own_, other) : Instruction{};
      case 0x69:
      case 0x6b:
        return computing(Operator::Multiply, bytes, own_, other,
                         take_constant(opcode == 0x69 ? bytes : 1));
      case 0x80:
      case 0x81:
      case 0x83:
        return arithmetic(group_, bytes, other, take_constant(opcode == 0x81 ? bytes : 1));
      case 0x84:
      case 0x85:
        return computing(Operator::And, bytes, {}, other, sized(own_, bytes));
      case 0x88:
      case 0x89:
        return moving(Action::Move, bytes, other, sized(own_, bytes));
      case 0x8a:
      case 0x8b:
        return moving(Action::Move, bytes, sized(own_, bytes), other);
      case 0x8d:
        return moving(Action::Address, bytes, own_, other);
      case 0xc0:
      case 0xc1:
        return shift(bytes, take_constant(1));
      case 0xd0:
      case 0xd1:
        return shift(bytes, constant(1));
      case 0xd2:
      case 0xd3:
        return shift(bytes, in_register(rcx));
      case 0xc6:
      case 0xc7:
        return group_ == 0 ? moving(Action::Move, bytes, other, take_constant(bytes))
                           : Instruction{};
      case 0xf6:
      case 0xf7:
        return unary(bytes);
      case 0xff:
        if (group_ == 6) return moving(Action::Push, 8, {}, other);
        if (group_ != 2 && group_ != 4) return {};
        return moving(group_ == 2 ? Action::Call : Action::Jump, 8, {}, other);
      default:
        return {};
    }
  }

  [[nodiscard]] Instruction shift(std::uint8_t bytes, Operand bits) const {
    if (group_ == 4) return computing(Operator::ShiftLeft, bytes, other_, other_, bits);
    if (group_ == 5) return computing(Operator::ShiftRight, bytes, other_, other_, bits);
    if (group_ == 7) return computing(Operator::ShiftRightSigned, bytes, other_, other_, bits);
    return {};
  }

  Instruction unary(std::uint8_t bytes) {
    if (group_ == 0) return computing(Operator::And, bytes, {}, other_, take_constant(bytes));
    if (group_ == 2) return moving(Action::Invert, bytes, other_, other_);
    if (group_ == 3) return computing(Operator::Subtract, bytes, other_, constant(0), other_);
    if (group_ < 6 || bytes < 4) return {};
    return {Action::Divide, bytes, bytes, {}, in_register(rax), other_, {}, nullptr, group_ == 7};
  }

  Instruction read_two_byte(std::uint8_t opcode) {
    if (opcode >> 4U == 0x8) return conditional(Action::Branch, opcode, {}, take_target(4));
    read_operands();
    if (opcode >> 4U == 0x4) return conditional(Action::MoveIf, opcode, own_, other_);
    if (opcode >> 4U == 0x9) return conditional(Action::Set, opcode, sized(other_, 1), {});
    if (opcode == 0x1e || opcode == 0x1f) return {Action::Nothing};
    if (opcode == 0xaf) return computing(Operator::Multiply, size_, own_, own_, other_);
    if ((opcode & 0xf6U) == 0xb6) {
      const std::uint8_t bytes = 1 + (opcode & 1U);
      return extension(bytes, (opcode & 8U) != 0, own_, sized(other_, bytes));
    }
    return prefix_ == 0xf2 || prefix_ == 0xf3 ? scalar(opcode) : packed(opcode);
  }

  static Operand as_vector(Operand operand) {
    if (operand.kind == Kind::Register) operand.base += xmm0;
    return operand;
  }

  [[nodiscard]] Instruction scalar(std::uint8_t opcode) const {
    const bool is_double = prefix_ == 0xf2;
    const std::uint8_t bytes = is_double ? 8 : 4;
    const Number type = is_double ? Number::Double : Number::Float;
    const Number integer = size_ == 8 ? Number::Long : Number::Int;
    const Operand own = as_vector(own_);
    const Operand other = as_vector(other_);
    switch (opcode) {
      case 0x10:
        return moving(other.kind == Kind::Memory ? Action::Move : Action::Float, bytes, own, other);
      case 0x11:
        return moving(other.kind == Kind::Memory ? Action::Move : Action::Float, bytes, other, own);
      case 0x2a:
        return calling(conversion(integer, type), size_, bytes, own, {}, other_);
      case 0x2c:
        return calling(conversion(type, integer), bytes, size_, own_, {}, other);
      case 0x5a:
        return calling(conversion(type, is_double ? Number::Float : Number::Double), bytes,
                       is_double ? 4 : 8, own, {}, other);
      case 0x6f:
        return moving(Action::MoveVector, 1, own, other);
      case 0x7e:
        return moving(Action::Move, 8, own, other);
      case 0x7f:
        return moving(Action::MoveVector, 1, other, own);
      default:
        const LaneFunction function = float_function(opcode, is_double);
        if (function == nullptr) return {};
        return calling(function, bytes, bytes, own, opcode == 0x51 ? Operand{} : own, other);
    }
  }

  [[nodiscard]] Instruction packed(std::uint8_t opcode) const {
    if (prefix_ != 0x66 && opcode >= 0x60) return {};  // MMX
    const Operand own = as_vector(own_);
    const Operand other = as_vector(other_);
    const std::uint8_t alignment = opcode < 0x20 ? 1 : 16;
    const std::uint8_t word = size_ == 8 ? 8 : 4;
    switch (opcode) {
      case 0x10:
      case 0x28:
      case 0x6f:
        return moving(Action::MoveVector, alignment, own, other);
      case 0x11:
      case 0x29:
      case 0x7f:
        return moving(Action::MoveVector, alignment, other, own);
      case 0x2e:
      case 0x2f:
        return {Action::CompareFloats,
                static_cast<std::uint8_t>(prefix_ == 0 ? 4 : 8),
                0,
                {},
                own,
                other};
      case 0x54:
        return {Action::FloatBits, 8, 8, own, own, other, Operator::And};
      case 0x56:
        return {Action::FloatBits, 8, 8, own, own, other, Operator::Or};
      case 0x57:
      case 0xef:
        return {Action::FloatBits, 8, 8, own, own, other, Operator::Xor};
      case 0x6e:
        return moving(Action::Move, word, own, other_);
      case 0x7e:
        return moving(Action::Move, word, other_, own);
      case 0xd6:
        return moving(Action::Move, 8, other, own);
      default:
        return {};
    }
  }

  std::uintptr_t at_;
  std::uint8_t prefix_ = 0;
  std::uint8_t rex_ = 0;
  std::uint8_t size_ = 4;
  bool is_thread_local_ = false;
  bool is_marked_ = false;  ///< By a prefix that does nothing, and that no compiler writes.
  bool is_relative_ = false;
  bool names_high_byte_ = false;
  unsigned group_ = 0;
  Operand own_;
  Operand other_;
};

/// A function that is known by what it does, and so needs no reading.
Instruction function_at(std::uintptr_t address) {
  if (address == reinterpret_cast<std::uintptr_t>(&is_in_device_code)) {
    return moving(Action::Move, 4, in_register(rax), constant(1));
  }
  if (const auto hook = access_hook_at(address)) return hooking(*hook);
  const MathFunction math = math_function_at(address);
  if (math.function == nullptr) return {};
  return calling(math.function, math.bytes, math.bytes, in_register(xmm0),
                 math.takes_two ? in_register(xmm0) : Operand{},
                 in_register(xmm0 + (math.takes_two ? 1 : 0)));
}

}  // namespace

Instruction* instruction_at(std::uintptr_t address) {
  static auto& known = *new std::unordered_map<std::uintptr_t, Instruction>;
  if (const auto entry = known.find(address); entry != known.end()) return &entry->second;
  if (!constants_around(address)) return nullptr;
  Instruction instruction = function_at(address);
  instruction.returns = true;
  if (instruction.action == Action::Unknown) instruction = Decoder(address).read();
  instruction.address = address;
  return &(known[address] = instruction);
}

}  // namespace streams::sim::executor::batch
