// A grid that is paused, at any point, must do just what one that is never paused does.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "simulator/checkers/checkers.hpp"
#include "unit/loaded_kernel.hpp"
#include "unit/random_kernels.hpp"

using namespace cudalab::sim;
using cudalab::testing::LoadedKernel;
using cudalab::testing::RandomKernel;

namespace {

/// Writes down the order of the accesses and the output. It may ask for pauses.
struct Diary : Observer {
    void accessed(const Access& access) override { note(access.actors, "accessed"); }
    void diverged(const Actors& actors) override { note(actors, "diverged"); }
    void printed(const Print& print) override { note(print.actors, print.text); }
    void block_finished(std::uint64_t /*block*/, std::span<const Region> /*shared*/) override {
        ++blocks;
    }
    void launch_finished() override { events.emplace_back("finished"); }

    void note(const Actors& actors, std::string_view what) {
        events.push_back(
            fmt::format("{} {:x} {} {}", actors.first_thread, actors.lanes, actors.line, what));
        if (pauses != nullptr) pauses->pause();
    }

    std::vector<std::string> events;
    std::uint64_t blocks = 0;
    Grid* pauses = nullptr;
};

/// All that a launch leaves behind.
struct Effects {
    Outcome outcome;
    std::uint64_t steps;
    std::vector<std::uint8_t> memory;
    std::vector<std::string> events;
    std::vector<std::string> findings;
    std::uint64_t pauses = 0;
};

/// @param longest_run In steps, between two pauses. With nothing, it is never paused.
Effects effects_of(const RandomKernel& source, std::uint32_t seed,
                   std::optional<std::uint64_t> longest_run, std::uint64_t step_limit) {
    LoadedKernel kernel(
        source.ptx, source.shape, RandomKernel::bytes,
        {.seed = seed, .step_limit = step_limit, .stall_after = source.stall_after});
    FindingLog log(kernel.lines);
    const Settings settings;
    Checkers checkers(log, [] { return false; });
    checkers.add_to(kernel.grid, settings);
    Diary diary;
    kernel.grid.add(diary);

    std::mt19937 random(seed);
    std::uint64_t pauses = 0;
    for (; longest_run; ++pauses) {
        diary.pauses = random() % 4 == 0 ? &kernel.grid : nullptr;
        if (kernel.grid.run({.steps = 1 + random() % *longest_run, .blocks = 1 + random() % 2}))
            break;
    }
    const Outcome outcome = kernel.grid.finish();
    const std::uint8_t* bytes = kernel.buffer.bytes.get();
    Effects effects{
        outcome, kernel.hardware.steps, {bytes, bytes + kernel.buffer.size}, diary.events, {},
        pauses};
    for (const Finding& finding : log.take()) {
        effects.findings.push_back(
            fmt::format("{} x{}: {}", name_of(finding.kind), finding.count, message_of(finding)));
    }
    return effects;
}

/// Returns the effects with pauses.
Effects compare_with_pauses(const RandomKernel& kernel, std::uint32_t seed,
                            std::uint64_t longest_run, std::uint64_t step_limit = UINT64_MAX) {
    INFO("seed " << seed << ", " << kernel.shape.text() << "\n" << kernel.ptx);
    const Effects straight = effects_of(kernel, seed, std::nullopt, step_limit);
    Effects paused = effects_of(kernel, seed, longest_run, step_limit);
    REQUIRE(paused.pauses > 0);
    REQUIRE(paused.outcome == straight.outcome);
    REQUIRE(paused.steps == straight.steps);
    REQUIRE(paused.memory == straight.memory);
    REQUIRE(paused.events == straight.events);
    REQUIRE(paused.findings == straight.findings);
    return paused;
}

/// Three blocks of 40 threads, with the buffer in %at and the thread's number in %t.
RandomKernel kernel_with(const std::string& body) {
    return {fmt::format(R"(.file 1 "/{}/paused.cu"
        .global .b8 format[3] = {{37, 100, 0}};
        .extern .func (.param .b32 count) vprintf(.param .b64 text, .param .b64 values);
        .func print(.param .b32 value) {{
            .reg .b32 %v; .reg .b64 %address; .local .align 8 .b8 values[8];
            ld.param.b32 %v, [value]; mov.u64 %address, values; st.u32 [%address], %v;
            {{ .param .b64 text; .param .b64 list; .param .b32 count;
            st.param.b64 [list], %address; mov.u64 %address, format; st.param.b64 [text], %address;
            call (count), vprintf, (text, list); }} ret; }}
        .entry test(.param .u64 data) {{
            .reg .b32 %t, %v, %u; .reg .b64 %at; .reg .pred %p;
            .loc 1 1 0
            ld.param.u64 %at, [data]; mad.lo.u32 %t, %ctaid.x, %ntid.x, %tid.x;
            {} ret; }})",
                        own_source_folder, body),
            {3, 40}};
}

bool has_text(const std::vector<std::string>& lines, std::string_view text) {
    return std::ranges::any_of(
        lines, [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

}  // namespace

TEST_CASE("pausing a grid changes nothing in random kernels") {
    constexpr std::uint32_t kernels = 200;
    std::uint32_t racy = 0;
    for (std::uint32_t seed = 0; seed < kernels; ++seed) {
        const RandomKernel kernel = cudalab::testing::random_kernel(seed);
        racy +=
            has_text(compare_with_pauses(kernel, seed, 1 + seed % 20).findings, "-race") ? 1 : 0;
    }
    CHECK(racy > kernels / 4);
}

TEST_CASE("pausing a grid changes nothing in threads that wait, call, print and fault") {
    // Each thread waits for the one before it, so warps and blocks must yield.
    const RandomKernel kernel = kernel_with(R"(
        mad.wide.u32 %at, %t, 4, %at; setp.eq.u32 %p, %t, 0; @%p bra go;
        wait: atom.exch.b32 %v, [%at], 0; setp.eq.u32 %p, %v, 0; @%p bra wait;
        go: { .param .b32 value; st.param.b32 [value], %t; call print, (value); }
        atom.exch.b32 %v, [%at+4], 1;
        shfl.sync.bfly.b32 %u, %t, 1, 31, -1; bar.sync 0;
        st.u32 [%at+512], %u; st.u32 [%at+1000], %t;
        setp.eq.u32 %p, %t, 77; @%p trap;)");
    for (const std::uint32_t longest_run : {1, 7, 300}) {
        const Effects effects = compare_with_pauses(kernel, longest_run, longest_run);
        CHECK(effects.outcome == Outcome::trap);
        CHECK(has_text(effects.events, " 119"));
        CHECK(has_text(effects.findings, "global-out-of-bounds"));
    }
}

TEST_CASE("pausing a grid changes nothing at the step limit") {
    // Only the last two million steps are watched, so the launch starts before them.
    const RandomKernel kernel = kernel_with(R"(mov.u32 %v, 1;
        again: add.u32 %v, %v, 2; setp.ne.u32 %p, %v, 0; @%p bra again;)");
    const Effects effects = compare_with_pauses(kernel, 1, 5000, 2'050'000);
    CHECK(effects.outcome == Outcome::abandoned);
    CHECK(has_text(effects.findings, "timeout"));
}

TEST_CASE("a grid pauses where it is asked to") {
    const RandomKernel source = kernel_with("st.u32 [%at], 1; st.u32 [%at], 2; st.u32 [%at], 3;");
    LoadedKernel kernel(source.ptx, source.shape, RandomKernel::bytes);
    Diary diary;
    kernel.grid.add(diary);

    SECTION("after the instruction during which an observer asks") {
        diary.pauses = &kernel.grid;
        for (const int stored : {1, 2, 3}) {
            REQUIRE(!kernel.grid.run({}));
            CHECK(kernel.buffer.bytes.get()[0] == stored);
        }
    }
    SECTION("at the end of a block") {
        REQUIRE(!kernel.grid.run({.blocks = 2}));
        CHECK(diary.blocks == 2);
        CHECK(diary.events.size() == 12);
        CHECK(kernel.grid.run({.blocks = 1}) == Outcome::finished);
    }
    SECTION("when its steps are spent") {
        REQUIRE(!kernel.grid.run({.steps = 100}));
        CHECK(kernel.hardware.steps >= 100);
        CHECK(kernel.hardware.steps <= 120);
    }
    CHECK(kernel.grid.finish() == Outcome::finished);
    CHECK(std::ranges::count(diary.events, "finished") == 1);
}
