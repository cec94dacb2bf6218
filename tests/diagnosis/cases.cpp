// Each program here holds many cases, and each case is run by itself. Its marks are those in it and
// in the kernels above it. One whose name starts with `right_` looks like a mistake, but is none.
#include <sstream>

#include "support/marks.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// By name: the program's text, with the lines of all other cases left empty.
std::map<std::string, std::string> cases_in(const fs::path& source) {
    std::map<std::string, std::string> cases;
    std::istringstream lines(read_file(source));
    std::string text;
    std::optional<std::string> name;
    for (std::string line; std::getline(lines, line);) {
        text += line + "\n";
        if (const auto start = Pattern(R"(^CASE\((\w+)\))").first_in(line)) name = start->at(1);
        if (!name || line.empty() || line[0] == ' ' || !line.ends_with('}')) continue;
        cases[*name] = text;
        name.reset();
        text.assign(std::ranges::count(text, '\n'), '\n');
    }
    return cases;
}

void check_cases(const std::string& device) {
    for (const fs::path& source : files_in("diagnosis", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            for (const auto& [name, text] : cases_in(source)) {
                const bool is_right = name.starts_with("right_");
                if (device == "gpu" && !is_right) continue;
                const ProgramRun run = run_file(source, device, {"--", name});
                INFO(name << "\n" << run.errors);
                check_marks(text, run.report.at("findings"));
                check_shown_lines(text, run.report.at("findings"));
                CHECK(run.report.at("findings").empty() == is_right);
                if (is_right) CHECK(run.status == 0);
            }
        }
    }
}

}  // namespace

TEST_CASE("each mistake is given its true cause, and what only looks like it is silent",
          "[diagnosis][cpu]") {
    check_cases("cpu");
}

TEST_CASE("what only looks like a mistake is right on a GPU too", "[diagnosis][gpu]") {
    check_cases("gpu");
}

TEST_CASE("an answer whose launch needs too many registers fails for that", "[registers]") {
    const ScratchFolder scratch;
    const fs::path answer = scratch.path() / "round_trip.cu";
    const auto check_with_blocks_of = [&](const std::string& threads) {
        replace_file(answer, "#define THREADS " + threads + R"(
__global__ void square(int* data, int n, int rounds) {
    int state[80], sum = 0;
#pragma unroll
    for (int k = 0; k < 80; k++) state[k] = threadIdx.x * k;
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < 80; k++) state[k] *= state[(k + 37) % 80] + round;
#pragma unroll
        for (int k = 0; k < 80; k++) sum ^= state[k];
    }
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = data[i] * data[i] + sum;
}
void square_on_gpu(const int* input, int* output, int n) {
    int* data;
    cudaMalloc(&data, n * sizeof(int));
    cudaMemcpy(data, input, n * sizeof(int), cudaMemcpyHostToDevice);
    square<<<(n + THREADS - 1) / THREADS, THREADS>>>(data, n, 0);
    cudaMemcpy(output, data, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(data);
})");
        return run({{program_path(), "check", "round_trip", "--file", answer, "--device", "cpu"}});
    };
    const Finished refused = check_with_blocks_of("1024");
    CHECK(refused.status == 1);
    CHECK_THAT(refused.output, ContainsSubstring("registers for each thread"));
    CHECK(check_with_blocks_of("256").status == 0);
}
