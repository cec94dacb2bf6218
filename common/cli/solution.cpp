#include <fmt/format.h>

#include "cli/commands.hpp"

namespace cudalab::cli {

ExitStatus solution(Context& context) {
    fmt::print("{}", read_file(context.chosen_exercise().solution));
    return success;
}

}  // namespace cudalab::cli
