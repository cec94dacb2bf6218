// What the profiler counts, against numbers that are worked out by hand or counted in full.
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "profile/cost_model.hpp"
#include "profile/profiling.hpp"
#include "running/programs/program_runner.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using Catch::Matchers::WithinRel;

namespace {

/// The page must exist, and so must the heading that follows a `#`.
void check_leads_somewhere(const std::string& lesson) {
    const std::size_t mark = lesson.find('#');
    const std::string page = read_file(installation().checkout() / lesson.substr(0, mark));
    if (mark == std::string::npos) return;
    std::string heading = lesson.substr(mark + 1);
    std::ranges::replace(heading, '-', ' ');
    CHECK_THAT(page, ContainsSubstring("# " + heading + "\n", Catch::CaseSensitive::No));
}

}  // namespace

TEST_CASE_METHOD(Profiler, "arithmetic and traffic are counted by type, and for each line") {
    const ProgramRun run = profile_text(R"(#include <cuda_fp16.h>
__constant__ float weights[32];
__global__ void mix(const float* in, double* wide, half2* pairs, int pick) {
    __shared__ float tile[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    tile[t] = fmaf(in[i], weights[t % 4], 1.0f);
    __syncthreads();
    wide[i] = wide[i] * 3.0;
    pairs[i] = __hfma2(pairs[i], pairs[i], __float2half2_rn(tile[63 - t]));
    float own[16];
    for (int k = 0; k < 16; ++k) own[k] = k;
    tile[63 - t] = own[pick];
}
int main() {
    char* memory;
    cudaMalloc(&memory, 3 << 16);
    cudaMemset(memory, 0, 3 << 16);
    mix<<<10, 64>>>((float*)memory, (double*)(memory + (1 << 16)), (half2*)(memory + (2 << 16)), 3);
})");
    INFO(run.errors);
    CHECK(run.status == 0);
    const nlohmann::json profile = profiles_in(run).at("mix");
    const nlohmann::json& counts = profile.at("counts");
    constexpr int threads = 640;
    CHECK(counts.at("float_flops") == 2 * threads);
    CHECK(counts.at("double_flops") == threads);
    CHECK(counts.at("half_flops") == 4 * threads);
    CHECK(profile.at("flops") == 7 * threads);
    CHECK(counts.at("barriers") == threads / 32);
    CHECK(counts.at("global_bytes") == (4 + 2 * 8 + 2 * 4) * threads);
    CHECK(profile.at("dram_bytes") == counts.at("global_bytes"));
    CHECK(counts.at("shared_bytes") == 3 * 4 * threads);
    CHECK(counts.at("constant_bytes") == 16 * threads / 32);
    CHECK(counts.at("local_bytes") == 17 * 4 * threads);
    CHECK(profile.at("shared_bytes") == 256);
    CHECK(profile.at("sampled") == false);
    for (const auto& line : profile.at("lines"))
        CHECK(line.at("counts").at("double_flops") == (line.at("line") == 8 ? threads : 0));
}

TEST_CASE_METHOD(Profiler, "occupancy names the resource that caps it") {
    const ProgramRun run = profile_text(R"(
__global__ void full() {}
__global__ void small_blocks() {}
__global__ void odd_blocks() {}
__global__ void much_shared() {}
__global__ void many_registers(float* data) {
    float values[100];
    for (int k = 0; k < 100; ++k) values[k] = ((volatile float*)data)[k];
    for (int k = 0; k < 100; ++k) ((volatile float*)data)[100 + k] = values[99 - k];
}
int main() {
    float* data;
    cudaMalloc(&data, 800);
    full<<<132 * 8, 256>>>();
    small_blocks<<<1, 32>>>();
    odd_blocks<<<1, 768>>>();
    much_shared<<<1, 256, 48 << 10>>>();
    many_registers<<<1, 256>>>(data);
})",
                                        {"--card", "h100"});
    auto profiles = profiles_in(run);
    const auto occupancy = [&](const char* kernel) {
        return profiles[kernel].at("occupancy").dump() + " " +
               profiles[kernel].at("occupancy_cap").get<std::string>();
    };
    CHECK(occupancy("full") == "1.0 threads");
    CHECK(profiles["full"].at("waves") == 1);
    CHECK(occupancy("small_blocks") == "0.5 blocks");
    CHECK(occupancy("odd_blocks") == "0.75 threads");
    CHECK(occupancy("much_shared") == "0.5 shared-memory");
    CHECK(occupancy("many_registers") == "0.25 registers");
}

TEST_CASE_METHOD(Profiler, "each limiter is named, with its line") {
    const fs::path source = tests_folder() / "profile/limiters.cu";
    const ProgramRun run = profile({source});
    std::vector<std::string> lines{""};
    std::istringstream text(read_file(source));
    while (std::getline(text, lines.emplace_back())) continue;
    CHECK(run.report.at("launches").size() == 13);
    for (const auto& [kernel, profile] : profiles_in(run)) {
        INFO(kernel);
        const std::string limiter = profile.at("limiter");
        check_leads_somewhere(profile.at("lesson"));
        if (kernel == "tiny") {
            CHECK(limiter == "launch-overhead");
        } else {
            CHECK_THAT(lines.at(profile.at("costliest_line").at("line")),
                       Catch::Matchers::EndsWith("// " + limiter));
        }
    }
}

TEST_CASE("a sample gives nearly what counting every block does") {
    const ScratchFolder scratch;
    ProgramOptions options{.file = scratch.path() / "program.cu", .devices = Devices::cpu};
    replace_file(options.file, R"(
constexpr int side = 640;
__global__ void blur(const float* in, float* out) {
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
    const float* at = in + y * side + x;
    out[y * side + x] = at[-side] + at[-1] + at[0] + at[1] + at[side];
}
__global__ void triangle(float* out) {
    float sum = 0;
    for (int k = 0; k < blockIdx.x / 16; ++k) sum = sum * 0.5f + k;
    atomicAdd(out + threadIdx.x % 2, sum);
}
__global__ void one_long_block(float* out, int turns) {
    float sum = 0;
    for (int k = 0; k < turns; ++k) sum = sum * 0.5f + out[k % 64 * 32 + threadIdx.x];
    if (sum < 0) out[threadIdx.x] = sum;
}
int main() {
    float *in, *out;
    cudaMalloc(&in, side * side * 4);
    cudaMalloc(&out, side * side * 4);
    cudaMemset(in, 0, side * side * 4);
    cudaMemset(out, 0, side * side * 4);
    blur<<<dim3(side / 16, side / 8), dim3(16, 8)>>>(in, out);
    triangle<<<4096, 32>>>(out);
    float* small;
    cudaMalloc(&small, 64 * 32 * 4);
    cudaMemset(small, 0, 64 * 32 * 4);
    one_long_block<<<1, 32>>>(small, 1'800'000);
})");
    ProgramOptions whole = options;
    whole.counts_traffic = whole.draws = true;
    options.profiles = true;
    const std::vector<sim::LaunchRecord> sampled =
        run_program(installation(), options).trace.launches;
    const std::vector<sim::LaunchRecord> counted =
        run_program(installation(), whole).trace.launches;
    REQUIRE(sampled.size() == 3);
    REQUIRE(counted.size() == 3);
    for (std::size_t at = 0; at < sampled.size(); ++at) {
        INFO(sampled[at].kernel);
        const sim::LaunchCosts part = sampled[at].costs.value_or(sim::LaunchCosts{});
        const sim::LaunchCosts all = counted[at].costs.value_or(sim::LaunchCosts{});
        CHECK(part.is_sampled);
        CHECK(!all.is_sampled);
        using enum sim::Count;
        for (const sim::Count count :
             {instructions, float_flops, global_bytes, dram_bytes, contention_cycles})
            CHECK_THAT(part.total()[count], WithinRel(all.total()[count], 0.1));
        const auto milliseconds = [&](const sim::LaunchCosts& costs) {
            return profile::estimate(costs, sampled[at].shape, sim::default_card).milliseconds;
        };
        CHECK_THAT(milliseconds(part), WithinRel(milliseconds(all), 0.1));
    }
}

TEST_CASE_METHOD(Profiler,
                 "launches and blocks that are unlike the others are not taken for them") {
    const ProgramRun run = profile_text(R"(
template <typename T> __global__ void twice(T* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;
}
__global__ void sum(float* data, int n) { for (int i = 0; i < n; ++i) *data += 1; }
int main() {
    double* data;
    cudaMalloc(&data, 80000);
    cudaMemset(data, 0, 80000);
    twice<<<10000, 256>>>(data, 10000);
    twice<<<1, 32>>>((float*)data, 32);
    for (int launch = 0; launch < 4200; ++launch) sum<<<1, 1>>>((float*)data, launch < 4199 ? 1 : 5000);
})");
    const nlohmann::json& launches = run.report.at("launches");
    CHECK(launches.front().at("profile").at("flops") == 10000);
    CHECK(launches.back().at("profile").at("flops") == 5000);
    CHECK_THAT(single_spaced(run.errors), ContainsSubstring("twice<double><<<") &&
                                              ContainsSubstring("twice<float><<<") &&
                                              ContainsSubstring("This is the slowest"));
}
