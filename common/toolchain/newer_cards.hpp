/// @file
/// Tells code that needs a newer card from code that is wrong, by compiling it for newer cards.
#pragma once

#include <functional>
#include <set>

#include "toolchain/compiler.hpp"

namespace cudalab {

/// The device functions that are called but not defined, apart from those of the driver. Some of
/// CUDA's headers call such a function where the card lacks an instruction.
/// @param compiled PTX, or a library that holds it as text.
std::set<std::string> undefined_device_functions(std::string_view compiled);

/// The first line that compares `__CUDA_ARCH__` with a card that is newer than this one.
std::optional<int> line_for_newer_cards(const std::string& source, int architecture);

/// `compiled` itself, unless a newer card changes the outcome. If the code compiles for one, it
/// has no artifact and is not judged. If it has another error there, that is the one to show.
/// A call of a device function that no card defines is an error too.
/// @param job What `compiled` was made from.
Compiled with_newer_cards_tried(Compiled compiled, const Compilation& job,
                                const Toolchain& toolchain,
                                const std::function<Compiled(const Compilation&)>& compile);

}  // namespace cudalab
