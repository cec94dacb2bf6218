#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, int*, int, int*, int*, int)> transform_in_chunks(
    "transform_in_chunks");

Run require_transformed(const std::vector<int>& values, int chunk) {
    const int n = static_cast<int>(values.size());
    PinnedArray input("input", values);
    PinnedArray<int> output("output", Unset{n});
    DeviceArray<int> buffer_a("buffer_a", Unset{chunk});
    DeviceArray<int> buffer_b("buffer_b", Unset{chunk});
    Run run = transform_in_chunks(input, output, n, buffer_a, buffer_b, chunk);
    REQUIRE_THAT(output, Holds(each(values, [](int value) { return 3 * value + 1; })).given(input));
    REQUIRE_THAT(output, IsWrittenInParallel());
    REQUIRE_THAT(input, Holds(values));
    REQUIRE_THAT(run, WaitsForItsWork());
    for (const ApiCall* call : answers_calls(run, &ApiCall::is_upload)) {
        if (call->to.name != buffer_a.name() && call->to.name != buffer_b.name())
            FAIL("A chunk was copied to device memory other than buffer_a and buffer_b.");
    }
    return run;
}

Run require_transformed(int n, int chunk) {
    return require_transformed(random_values(n, 2, 40'000), chunk);
}

/// One kind of step for each chunk, in the order queued.
struct Stages {
    Calls uploads;
    Calls kernels;
    Calls downloads;

    Stages(const Run& run, std::size_t chunks)
        : uploads(answers_calls(run, &ApiCall::is_upload)),
          kernels(launches_of(run)),
          downloads(answers_calls(run, &ApiCall::is_download)) {
        if (uploads.size() == chunks && kernels.size() == chunks && downloads.size() == chunks)
            return;
        FAIL("There are " << chunks << " chunks, and each needs one copy in, one launch and one "
                          << "copy out. Your code made " << uploads.size() << ", " << kernels.size()
                          << " and " << downloads.size() << ".");
    }
};

/// @param offset 1 for the next chunk's copy in, or -1 for the copy out of the one before.
void require_overlap(int n, int chunk, int offset) {
    const Run run = require_transformed(n, chunk);
    if (!run.simulated) return;
    const int chunks = blocks_for(n, chunk);
    const Stages stages(run, chunks);
    for (int busy = 0; busy < chunks; ++busy) {
        const int other = busy + offset;
        if (other < 0 || other == chunks) continue;
        const ApiCall& copy = *(offset > 0 ? stages.uploads : stages.downloads)[other];
        REQUIRE_THAT(run, LetsOverlap(*stages.kernels[busy], copy,
                                      "Chunk " + show(other) + " cannot " +
                                          (offset > 0 ? "come in" : "go out") + " while chunk " +
                                          show(busy) + " is in the kernel."));
    }
}

}  // namespace

TEST_CASE("every chunk is transformed, and has arrived when the function returns") {
    require_transformed(1000, 300);
    for (const int n : {0, 1, 256, 257, 512, 1280}) require_transformed(n, 256);
    require_transformed(10, 1);
    {
        INFO(after_easy_values);
        require_transformed(full_range(500, INT_MIN / 3, INT_MAX / 3), 200);
    }
    INFO(after_small_sizes);
    require_transformed(259, 2);
    require_transformed(2 * large_size + 9, large_size);
}

TEST_CASE("the next chunk can come in while one is in the kernel", "[points=3][speed]") {
    require_overlap(1000, 150, 1);
    require_overlap(600, 100, 1);
}

TEST_CASE("the chunk before can go out while one is in the kernel", "[points=2][speed]") {
    require_overlap(1000, 150, -1);
}

TEST_CASE("every stream and event is destroyed", "[points=1]") {
    require_overlap(200, 100, 1);
    const Run run = require_transformed(500, 100);
    REQUIRE_THAT(run, DestroysWhatItCreates());
    REQUIRE_THAT(run, HasNo(Kind::leak));
}
