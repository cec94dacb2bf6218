#include "labkit/judge/debugged_call.hpp"

#include <cstdlib>

#include "base/files.hpp"
#include "labkit/judge/session.hpp"
#include "worker/kept_call.hpp"

namespace labkit::judge {

using namespace cudalab::worker;

namespace {

std::vector<KeptCall> kept_calls;

void hand_over(KeptCall call) {
    ByteCodec codec;
    codec(call);
    if (const char* file = std::getenv(kept_call_variable))
        cudalab::replace_file(file, codec.output);
}

bool was_given(const KeptCall& call, const UntypedArray& array) {
    return std::ranges::any_of(decode_request(call.request).arguments, [&](const Argument& given) {
        return given.array.name == array.name() && given.bytes == array.as_argument().bytes;
    });
}

}  // namespace

void keep_call(const Request& request, const Scenario& scenario, const InputFiles& inputs) {
    if (std::getenv(kept_call_variable) == nullptr) return;
    // A call that runs no kernel has nothing to step through.
    if (scenario.skips_kernels && !kept_calls.empty()) return;
    kept_calls.push_back({encode(request), session().test.call,
                          scenario.counts_traffic ? "" : scenario.build, inputs});
    hand_over(kept_calls.back());
}

void keep_wrong_element(const UntypedArray& array, std::size_t index,
                        cudalab::sim::Toucher writer) {
    const auto found = std::find_if(kept_calls.rbegin(), kept_calls.rend(),
                                    [&](const KeptCall& call) { return was_given(call, array); });
    if (found == kept_calls.rend()) return;
    KeptCall call = *found;
    if (writer) {
        const auto& [file, line] = array.place_of(writer);
        call.wrong_write = {writer.launch_number,
                            writer.thread,
                            file,
                            line,
                            array.name(),
                            index * array.as_argument().array.element_size};
    }
    hand_over(call);
}

}  // namespace labkit::judge
