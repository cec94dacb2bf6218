/// @file
/// Values as text, spelled as gdb spells them, apart from pointers and what is unset.
#pragma once

#include "simulator/variables/thread_view.hpp"

namespace cudalab::sim::variables {

/// How numbers and pointers are shown. The letters are those of gdb's `print/x`.
enum class Base : char { natural = 0, hexadecimal = 'x', binary = 't', decimal = 'd' };

/// Such as "3", "{x = 1, y = <unset>}" or "&data[3]".
/// @param most_elements Of all the arrays in it together. Further ones become "...".
/// @throws Problem if its memory is not there.
std::string format(const ThreadView& thread, const Value& value, Base base = Base::natural,
                   std::size_t most_elements = 200);

/// For a number or a pointer. A pointer is shown as an address.
std::string format_scalar(const Type& type, const Bytes& bytes, Base base = Base::natural);

}  // namespace cudalab::sim::variables
