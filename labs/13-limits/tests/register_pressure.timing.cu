#include "register_pressure.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int players = 1 << 18;
    constexpr int rounds = 64;
    const auto scores = labkit::random_on_device<int>(players * rounds, 0, 60'000'000);
    const auto ratings = labkit::zeros_on_device<int>(players);
    const auto launch = [&] {
        rate<<<players / 256, 256>>>(scores.get(), ratings.get(), players, rounds);
    };
    return {"262,144 players and 64 rounds", labkit::median_milliseconds(launch),
            1.0 * players * rounds * sizeof(int), labkit::Measurement::Unit::bytes};
}
