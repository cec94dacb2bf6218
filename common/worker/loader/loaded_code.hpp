/// @file
/// Loads the learner's compiled code, whether it is an answer or a whole program.
#pragma once

#include "worker/protocol.hpp"

namespace cudalab::worker {

/// Thrown when a request cannot even be started.
struct Refusal {
    Reply::Ending ending;
    std::string detail;
};

class LoadedCode {
public:
    using HostFunction = void(void** arguments, void* result);

    /// @throws Refusal
    explicit LoadedCode(const std::vector<Artifact>& artifacts);

    /// The address by which the runtime knows a kernel.
    /// @throws Refusal if the answer has none of that name and type.
    static const void* kernel(const std::string& name, const std::string& type);
    /// A function that the driver exports.
    /// @throws Refusal
    HostFunction* host_function(const std::string& name, const std::string& type) const;

    using Main = int(int argc, char** argv);
    /// @throws Refusal if it is not a whole program.
    Main* main_function() const;

private:
    void* find(const std::string& symbol) const;

    std::vector<void*> libraries_;
};

}  // namespace cudalab::worker
