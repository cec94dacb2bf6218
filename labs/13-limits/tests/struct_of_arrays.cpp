#include <labkit/labkit.hpp>

using namespace labkit;

// The kernels are found by their parameters' types, so this has the starter's name.
struct Particle {
    std::array<float, 6> fields;
};

namespace {

constexpr std::array field_names{"x", "y", "vx", "vy", "mass", "charge"};
constexpr int y_field = 1;
constexpr int vy_field = 3;

const Kernel<const Particle*, float*, int> pack("pack");
const Kernel<float*, int, float, float> fall("fall");
const Kernel<float*, Particle*, int> unpack("unpack");

std::vector<Particle> particles_from(const std::vector<float>& values) {
    std::vector<Particle> particles(values.size() / 6);
    for (std::size_t at = 0; at < values.size(); ++at)
        particles[at / 6].fields[at % 6] = values[at];
    return particles;
}

Expectation<Array<Particle>> AreTheParticles(const std::vector<Particle>& expected,
                                             const std::string& history, Tolerance rounding) {
    return {"are the expected particles", [=](const Array<Particle>& array) -> Verdict {
                const std::vector<Particle> actual = array.values();
                const float unset = array.initial_values().front().fields.front();
                for (std::size_t at = 0; at < actual.size() * 6; ++at) {
                    const float value = actual[at / 6].fields[at % 6];
                    const float wanted = expected[at / 6].fields[at % 6];
                    if (value == wanted || (value != unset && rounding.accepts(value, wanted)))
                        continue;
                    return Failure{"After " + history + ", particles[" + show(at / 6) + "]." +
                                   field_names.at(at % 6) +
                                   (value == unset ? " has no value" : " is " + show(value)) +
                                   ", but should be " + show(wanted) + ".\n" +
                                   (value == unset ? "pack must store all six fields, and unpack "
                                                     "must fetch all six."
                                                   : "Do all three kernels agree on where each "
                                                     "field is kept?")};
                }
                return std::nullopt;
            }};
}

/// Every call starts from an array's initial contents, so each kernel gets a new one.
std::vector<float> packed(const std::vector<Particle>& start, Shape shape) {
    const int n = static_cast<int>(start.size());
    DeviceArray particles("particles", start);
    DeviceArray<float> storage("storage", Unset{6 * n});
    pack.launch(shape, particles, storage, n);
    return storage.values();
}

void require_unpacked(const std::vector<float>& stored, Shape shape,
                      const Expectation<Array<Particle>>& are_right) {
    const int n = static_cast<int>(stored.size() / 6);
    DeviceArray storage("storage", stored);
    DeviceArray<Particle> particles("particles", Unset{n});
    unpack.launch(shape, storage, particles, n);
    REQUIRE_THAT(particles, are_right);
    REQUIRE_THAT(particles, IsWrittenInParallel(6));
}

void require_round_trip(const std::vector<float>& values, int threads) {
    const std::vector<Particle> start = particles_from(values);
    const Shape shape{blocks_for(static_cast<int>(start.size()), threads), threads};
    require_unpacked(packed(start, shape), shape, AreTheParticles(start, "pack and unpack", {}));
}

/// @param budgets For the traffic of fall alone.
void require_fallen(int n, int threads, float gravity, float dt,
                    const std::vector<Expectation<Run>>& budgets = {}) {
    std::vector<Particle> particles = particles_from(random_fractions(6 * n, -100, 100));
    const Shape shape{blocks_for(n, threads), threads};
    DeviceArray storage("storage", packed(particles, shape));
    const Run run =
        fall.with({.counts_traffic = !budgets.empty()}).launch(shape, storage, n, gravity, dt);
    for (const Expectation<Run>& budget : budgets) REQUIRE_THAT(run, budget);
    for (Particle& particle : particles) {
        particle.fields[vy_field] -= gravity * dt;
        particle.fields[y_field] += particle.fields[vy_field] * dt;
    }
    require_unpacked(storage.values(), shape,
                     AreTheParticles(particles, "pack, fall and unpack", {.absolute = 1e-4}));
}

Expectation<Run> MovesTwoFields(Counter counter, int n) {
    return StaysWithin(counter, 2 * n / 8,
                       "fall needs y and vy of " + show(n) + " particles. That is " + show(2 * n) +
                           " floats, or " + show(2 * n / 8) + " sectors.");
}

}  // namespace

TEST_CASE("unpack gives back every field that pack was given") {
    for (const int n : {100, 1, 33, 256}) require_round_trip(distinct_floats(6 * n), 64);
    INFO(after_easy_values);
    require_round_trip(full_range<float>(6 * 50), 33);
}

TEST_CASE("fall still changes y and vy, and nothing else") {
    require_fallen(100, 32, 9.81F, 0.5F);
    require_fallen(1, 64, -1.62F, 0.25F);
    INFO(after_small_sizes);
    require_fallen(large_size, 256, 3.71F, 0.125F);
}

TEST_CASE("fall uses every byte that it reads or writes", "[points=5][speed]") {
    for (const int n : {1024, 768}) {
        require_fallen(n, 256, 9.81F, 0.5F,
                       {MovesTwoFields(Counter::global_load_sectors, n),
                        MovesTwoFields(Counter::global_store_sectors, n)});
    }
}
