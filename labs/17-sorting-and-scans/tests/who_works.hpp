/// @file
/// Matchers for who did the work: the learner's kernels, a library or the host.
#pragma once

#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>

/// Matches unless the call launched one of CUB's kernels for an algorithm. Thrust uses them too.
/// @param word What those kernels have in their names: "Scan" or "Sort". A call that counts
/// traffic always matches.
inline labkit::Expectation<labkit::Run> LaunchesNoLibrary(const std::string& word) {
    return {"launches no library kernel", [word](const labkit::Run& run) -> labkit::Verdict {
                for (const auto& launch : run.trace.launches) {
                    // A library's kernel does its work on no line of the learner's.
                    const auto& work = launch.workload.longest_run;
                    if (work.count != 0 && work.line == 0 &&
                        launch.kernel.find(word) != std::string::npos) {
                        return labkit::Failure{
                            "CUB or Thrust did the work. That is right for a real program, but "
                            "this exercise is to write the kernels yourself.",
                            {launch.location}};
                    }
                }
                return std::nullopt;
            }};
}

/// Matches if a kernel computed this element. Others may come from a fill, or be left unset.
inline labkit::Expectation<labkit::UntypedArray> HasAKernelsResultAt(std::size_t index) {
    return {"has a kernel's result", [index](const labkit::UntypedArray& array) -> labkit::Verdict {
                const auto& writers = array.history().writers;
                if (writers.empty() || writers.at(index)) return std::nullopt;
                return labkit::Failure{"No thread wrote " + array.name() + "[" +
                                       labkit::show(index) +
                                       "]. The work must be done on the GPU, not by the host."};
            }};
}

/// Whether a call copies data to the host, or makes memory that both sides can reach.
inline bool gives_the_host_data(const labkit::ApiCall& call) {
    return call.is_download() || call.name == "cudaMallocManaged" ||
           call.name == "cudaMallocHost" || call.name == "cudaHostAlloc" ||
           call.name == "cudaHostRegister";
}

/// Matches if the host could see no more than a few counts. HasAKernelsResultAt alone would accept
/// results that the host works out, and a kernel only copies.
inline labkit::Expectation<labkit::Run> LeavesTheWorkToTheGpu() {
    return {"leaves the work to the GPU", [](const labkit::Run& run) -> labkit::Verdict {
                std::uint64_t bytes = 0;
                for (const auto* call : labkit::answers_calls(run, gives_the_host_data)) {
                    bytes += call->bytes;
                    if (bytes <= 256) continue;
                    return labkit::Failure{
                        "With this line, the call has given " + labkit::show(bytes) +
                            " bytes to the host, and the limit is 256.\n" +
                            (call->is_download()
                                 ? ""
                                 : "Managed and pinned memory count, since the host can read "
                                   "them.\n") +
                            "The data must stay on the GPU, and the work must be done there.",
                        {call->location}};
                }
                return std::nullopt;
            }};
}
