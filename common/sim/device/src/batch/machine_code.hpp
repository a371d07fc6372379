/// @file
/// Reads the x86-64 instructions that g++ makes of plain arithmetic at `-O1`.
#pragma once

#include <cstdint>

#include "lane_functions.hpp"

namespace streams::sim::executor::batch {

/// @name Numbers of registers. The processor's own are followed by the halves of the SSE registers.
/// @{
inline constexpr std::uint8_t rax = 0;
inline constexpr std::uint8_t rcx = 1;
inline constexpr std::uint8_t rdx = 2;
inline constexpr std::uint8_t rsp = 4;
inline constexpr std::uint8_t rbp = 5;
inline constexpr std::uint8_t rsi = 6;
inline constexpr std::uint8_t rdi = 7;
inline constexpr std::uint8_t xmm0 = 16;
inline constexpr std::uint8_t upper_half = 16;  ///< Added to the number of the lower.
inline constexpr std::uint8_t no_register = 48;
/// @}

/// Where an instruction finds a value, or puts it.
struct Operand {
  enum class Kind : std::uint8_t { None, Register, Memory, Constant };

  Kind kind = Kind::None;
  std::uint8_t base = no_register;  ///< Also the register that is the operand.
  std::uint8_t index = no_register;
  std::uint8_t scale = 1;
  bool is_thread_local = false;
  std::uint64_t number = 0;  ///< The constant, or the offset of an address.
};

/// What an instruction does. One with a single input has it on the right.
enum class Action : std::uint8_t {
  Unknown,
  Nothing,
  Move,
  MoveVector,  ///< All 16 bytes. `bytes` is the alignment that it needs.
  Extend,
  Address,
  Integer,
  Invert,
  Divide,
  CopySign,  ///< To rdx, for a division.
  Float,     ///< With no function, it copies.
  FloatBits,
  CompareFloats,
  Push,
  Pop,
  Leave,
  Call,
  Jump,
  Return,
  Branch,
  Set,
  MoveIf,
  Read,   ///< A hook: the address is in rdi, and the size on the right.
  Write,  ///< The same.
  EndThread,
};

/// One instruction, or all that an access hook or a math function does.
struct Instruction {
  Action action = Action::Unknown;
  std::uint8_t bytes = 4;  ///< Of its inputs. A hook has its alignment here.
  std::uint8_t result_bytes = 4;
  Operand to{};
  Operand left{};
  Operand right{};
  Operator how = Operator::Add;
  LaneFunction function = nullptr;
  bool is_signed = false;
  std::uint8_t condition = 0;  ///< As x86 numbers them.
  bool returns = false;        ///< It stands for a whole function.
  std::uintptr_t address = 0;
  std::uintptr_t end = 0;
  Instruction* next = nullptr;    ///< The one at `end`, once it has been needed.
  Instruction* target = nullptr;  ///< Where it led last, other than there.
};

/// The instruction at `address`, which lasts as long as the program. Null if no file has code
/// there.
[[nodiscard]] Instruction* instruction_at(std::uintptr_t address);

}  // namespace streams::sim::executor::batch
