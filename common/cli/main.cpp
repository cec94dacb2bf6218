// Turns what a command throws into an exit status. It stands apart from the parser because
// clang-tidy would otherwise follow main() through all of CLI11.
#include "cli/command.hpp"
#include "workbook/errors.hpp"

int main(int argc, char** argv) {
    using namespace cudalab;
    try {
        return cli::run_command_line(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cudalab: %s\n", report::printable(error.what()).c_str());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? cli::bad_usage
                                                                  : cli::tool_fault;
    }
}
