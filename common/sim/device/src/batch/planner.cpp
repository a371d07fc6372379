/// @file
/// What each instruction does to the registers of a batch.

#include "planner.hpp"

#include <algorithm>
#include <cmath>

#include "../kernels.hpp"

namespace streams::sim::executor::batch {
namespace {

using Kind = Operand::Kind;

constexpr Value unknown{0, {}, 0, 0};

bool has_one_register(const Instruction& instruction) {
  return instruction.left.kind == Kind::Register && instruction.right.kind == Kind::Register &&
         instruction.left.base == instruction.right.base;
}

double as_float(std::uint64_t bits, unsigned bytes) {
  double wide = 0;
  float narrow = 0;
  __builtin_memcpy(&wide, &bits, sizeof wide);
  __builtin_memcpy(&narrow, &bits, sizeof narrow);
  return bytes == sizeof wide ? wide : narrow;
}

}  // namespace

void Planner::begin(const Launch& launch) {
  launch_ = &launch;
  accesses_.forget_regions(launch);
}

Value Planner::address_in(const Operand& operand, std::uint8_t bytes) {
  const auto own = reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer());
  Value address = uniform(operand.number + (operand.is_thread_local ? own : 0), bytes);
  const auto add = [&](std::uint8_t number, std::uint8_t scale) {
    const Value& held = registers_[number];
    if (address.is_pattern() && held.is_pattern() && held.bytes >= bytes) {
      address = sum(address, held, scale, bytes);
      return;
    }
    Value term = arithmetic_.resize(held, bytes);
    if (scale > 1)
      term = arithmetic_.apply(Operator::ShiftLeft, term, uniform(__builtin_ctz(scale)));
    const bool is_zero = address.is_uniform() && address.base == 0;
    address = is_zero ? term : arithmetic_.apply(Operator::Add, address, term);
  };
  if (operand.base != no_register) add(operand.base, 1);
  if (operand.index != no_register) add(operand.index, operand.scale);
  return address;
}

[[gnu::always_inline]] inline Value Planner::read(const Operand& operand, std::uint8_t bytes) {
  if (operand.kind == Kind::Register) return arithmetic_.resize(registers_[operand.base], bytes);
  if (operand.kind == Kind::Memory) return accesses_.load(address_in(operand), bytes);
  return uniform(operand.number, bytes);
}

void Planner::write(const Operand& operand, const Value& value) {
  if (operand.kind == Kind::Memory) return accesses_.store(address_in(operand), value);
  if (operand.kind != Kind::Register) return;
  Value& held = registers_[operand.base];
  if (value.bytes < 4 && value.is_uniform() && held.is_uniform() && held.bytes >= value.bytes) {
    held.base += value.base - without_sign(held.base, value.bytes);
    return;
  }
  held = value;
  held.is_zero_above = value.bytes == 4;
  if (operand.base >= xmm0) registers_[operand.base + upper_half] = {};
}

void Planner::push(const Value& value) {
  registers_[rsp].base -= sizeof(void*);
  accesses_.store(registers_[rsp], value);
}

Value Planner::pop() {
  const Value value = accesses_.load(registers_[rsp], sizeof(void*));
  registers_[rsp].base += sizeof(void*);
  return value;
}

bool Planner::holds(std::uint8_t condition) {
  using Known = Flags::Known;
  enum Test : std::uint8_t { Overflow, Below, Equal, NotAbove, Sign, Parity, Less, NotGreater };
  const auto test = static_cast<Test>(condition / 2);
  const bool is_negated = condition % 2 != 0;
  const Value& left = flags_.left;
  const Value& right = flags_.right;
  if (flags_.known == Known::Floats && test == Parity) return is_negated;  // Neither is a NaN.
  const Known needed = test == Equal || test == Sign ? Known::ZeroAndSign : Known::Integers;
  if (flags_.known < needed || test == Overflow || test == Parity ||
      (flags_.known == Known::Floats && test > NotAbove)) {
    arithmetic_.refuse();
    return false;
  }
  if (test == Sign) {
    return is_negated != arithmetic_.holds(arithmetic_.apply(Operator::Subtract, left, right),
                                           Relation::Less, {}, true);
  }
  Relation relation = test == Below || test == Less ? Relation::Less : Relation::LessOrEqual;
  if (test == Equal) relation = Relation::Equal;
  return is_negated != arithmetic_.holds(left, relation, right, test != Below && test != NotAbove);
}

void Planner::compute(const Instruction& instruction) {
  using Known = Flags::Known;
  const Operator how = instruction.how;
  const std::uint8_t bytes = instruction.bytes;
  const bool is_zero = how == Operator::Xor && has_one_register(instruction);
  const Value left = is_zero ? uniform(0, bytes) : read(instruction.left, bytes);
  const Value right =
      is_zero ? left : read(instruction.right, how >= Operator::ShiftLeft ? 1 : bytes);
  if (how == Operator::Subtract) {
    flags_ = {Known::Integers, left, right};
    if (instruction.to.kind != Kind::None)
      write(instruction.to, arithmetic_.apply(how, left, right));
    return;
  }
  const bool is_same = how == Operator::And && has_one_register(instruction);
  const Value result = is_same ? left : arithmetic_.apply(how, left, right);
  Known known = how == Operator::Add ? Known::ZeroAndSign : Known::Integers;
  if (how >= Operator::ShiftLeft) known = right.base % 32 != 0 ? Known::ZeroAndSign : Known::None;
  flags_ = {how == Operator::Multiply ? Known::None : known, result, uniform(0, bytes)};
  write(instruction.to, result);
}

// Only a dividend that is not negative and fits into rax is planned.
void Planner::divide(const Instruction& instruction) {
  const std::uint8_t bytes = instruction.bytes;
  if (arithmetic_.number_in(read({Kind::Register, rdx}, bytes)) != 0) arithmetic_.refuse();
  const auto [quotient, remainder] = arithmetic_.divide(
      read(instruction.left, bytes), read(instruction.right, bytes), instruction.is_signed);
  write({Kind::Register, rax}, quotient);
  write({Kind::Register, rdx}, remainder);
  flags_.known = Flags::Known::None;
}

void Planner::move_vector(const Instruction& instruction) {
  Operand to = instruction.to;
  Operand from = instruction.right;
  const Operand& far = to.kind == Kind::Memory ? to : from;
  if (far.kind == Kind::Memory && !address_in(far).is_aligned(instruction.bytes)) {
    return arithmetic_.refuse();
  }
  for (int half = 0; half < 2; ++half) {
    if (to.kind == Kind::Memory) {
      write(to, read(from, 8));
    } else {
      registers_[to.base] = from.kind == Kind::Memory ? read(from, 8) : registers_[from.base];
    }
    for (Operand* const operand : {&to, &from}) {
      if (operand->kind == Kind::Register) operand->base += upper_half;
      operand->number += 8;
    }
  }
}

void Planner::compute_float(const Instruction& instruction) {
  const LaneFunction function = instruction.function;
  const std::uint8_t bytes = instruction.result_bytes;
  Value value = read(instruction.right, instruction.bytes);
  if (instruction.left.kind != Kind::None) {
    value = arithmetic_.apply(function, read(instruction.left, instruction.bytes), value, bytes);
  } else if (function != nullptr) {
    value = arithmetic_.apply(function, value, value, bytes);
  }
  if (instruction.to.base < xmm0) return write(instruction.to, value);
  value.is_zero_above = false;
  registers_[instruction.to.base] = value;
}

void Planner::compute_float_bits(const Instruction& instruction) {
  if (instruction.how == Operator::Xor && has_one_register(instruction)) {
    return write(instruction.to, {});
  }
  Value& left = registers_[instruction.to.base];
  const bool is_in_register = instruction.right.kind == Kind::Register;
  const std::uint8_t bytes =
      std::min(left.bytes, is_in_register ? registers_[instruction.right.base].bytes : left.bytes);
  if (bytes == 0) return arithmetic_.refuse();
  left = arithmetic_.apply(instruction.how, read(instruction.left, bytes),
                           read(instruction.right, bytes));
  registers_[instruction.to.base + upper_half] = unknown;
}

void Planner::compare_floats(const Instruction& instruction) {
  const std::uint8_t bytes = instruction.bytes;
  const double left = as_float(arithmetic_.number_in(read(instruction.left, bytes)), bytes);
  const double right = as_float(arithmetic_.number_in(read(instruction.right, bytes)), bytes);
  if (std::isunordered(left, right)) arithmetic_.refuse();
  flags_ = {Flags::Known::Floats, uniform(left > right ? 1 : 0), uniform(left < right ? 1 : 0)};
}

void Planner::announce(const Instruction& instruction) {
  const std::uintptr_t caller =
      instruction.returns ? accesses_.load(registers_[rsp], 8).base : instruction.end;
  accesses_.announce(read({Kind::Register, rdi}, 8),
                     {0, arithmetic_.number_in(read(instruction.right, 8)),
                      instruction.action == Action::Write ? Mode::Write : Mode::Read,
                      reinterpret_cast<const void*>(caller), instruction.bytes});
}

[[gnu::always_inline]] inline void Planner::execute(const Instruction& instruction) {
  const Operand& to = instruction.to;
  const Operand& from = instruction.right;
  const std::uint8_t bytes = instruction.bytes;
  switch (instruction.action) {
    case Action::Unknown:
      return arithmetic_.refuse();
    case Action::Move:
      return write(to, read(from, bytes));
    case Action::MoveVector:
      return move_vector(instruction);
    case Action::Extend:
      return write(to, arithmetic_.extend(read(from, bytes), instruction.result_bytes,
                                          instruction.is_signed));
    case Action::Address:
      return write(to, address_in(from, bytes));
    case Action::Integer:
      return compute(instruction);
    case Action::Invert:
      return write(to,
                   arithmetic_.apply(Operator::Subtract, uniform(-1, bytes), read(from, bytes)));
    case Action::Divide:
      return divide(instruction);
    case Action::CopySign:
      return write(to, arithmetic_.apply(Operator::ShiftRightSigned, read(from, bytes),
                                         uniform((8 * bytes) - 1)));
    case Action::Float:
      return compute_float(instruction);
    case Action::FloatBits:
      return compute_float_bits(instruction);
    case Action::CompareFloats:
      return compare_floats(instruction);
    case Action::Push:
      return push(read(from, bytes));
    case Action::Leave:
      registers_[rsp] = read(from, bytes);
      [[fallthrough]];
    case Action::Pop:
      return write(to, pop());
    case Action::Set:
      return write(to, uniform(holds(instruction.condition) ? 1 : 0, 1));
    case Action::MoveIf:
      return write(to, read(holds(instruction.condition) ? from : to, bytes));
    case Action::Read:
    case Action::Write:
      return announce(instruction);
    default:
      return;
  }
}

// Null if the planner has given up, so that no wild address is read.
[[gnu::always_inline]] inline Instruction* Planner::follow(Instruction& instruction) {
  const Action action = instruction.returns ? Action::Return : instruction.action;
  std::uintptr_t address = instruction.end;
  if (action == Action::Return) {
    address = arithmetic_.number_in(pop());
    accesses_.release_stack(registers_[rsp].base);
  } else if (action == Action::Call || action == Action::Jump) {
    address = arithmetic_.number_in(read(instruction.right, 8));
    if (action == Action::Call) push(uniform(instruction.end));
  } else if (action == Action::Branch && holds(instruction.condition)) {
    address = instruction.right.number;
  }
  if (arithmetic_.is_refused()) return nullptr;
  Instruction*& known = address == instruction.end ? instruction.next : instruction.target;
  if (known == nullptr || known->address != address) known = instruction_at(address);
  return known;
}

bool Planner::plan(std::uint64_t fewest) {
  constexpr std::uint64_t most_instructions = 1U << 17U;
  registers_ = {};
  registers_[rsp] = accesses_.begin();
  registers_[rdi] = uniform(reinterpret_cast<std::uintptr_t>(launch_->arguments->pointers()));
  flags_.known = Flags::Known::None;
  Instruction* instruction =
      instruction_at(reinterpret_cast<std::uintptr_t>(launch_->kernel->code->run));
  for (std::uint64_t left = most_instructions; left > 0 && instruction != nullptr; --left) {
    if (arithmetic_.program.steps_by_block()) arithmetic_.stay_in_block();
    if (threads_in(extent()) < fewest) break;
    if (instruction->action == Action::EndThread) return true;
    execute(*instruction);
    instruction = follow(*instruction);
  }
  return false;
}

bool Planner::run(const Room& room) {
  arithmetic_.begin(room);
  if (!plan(is_sampling ? threads_in(room.extent) : fewest_threads) || !accesses_.can_run())
    return false;
  arithmetic_.program.run(extent());
  accesses_.record();
  return true;
}

}  // namespace streams::sim::executor::batch
