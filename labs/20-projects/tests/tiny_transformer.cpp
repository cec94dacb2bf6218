#include <labkit/labkit.hpp>
#include <labkit/matchers/costs.hpp>
#include <labkit/matchers/traffic.hpp>
#include <labkit/matchers/workload.hpp>
#include <labkit/programs/program.hpp>

#include "tiny_transformer_reference.hpp"

using namespace labkit;

namespace language {
namespace {

constexpr Tolerance rounding{.absolute = 1e-4, .relative = 1e-3};

/// Follows the answer's own choices. Rounding may decide a near tie either way, and both are right.
std::string text_chosen(const Model& model, std::string text, const std::vector<float>& results) {
    const std::size_t tokens = model.alphabet.size();
    for (std::size_t start = 0; start + tokens <= results.size(); start += tokens) {
        const float* row = &results[start];
        text += model.alphabet[std::max_element(row, row + tokens) - row];
    }
    return text;
}

/// A sentence on what the first wrong row of results suggests, if it suggests anything.
std::string diagnosis(const Model& model, const std::string& text, std::size_t prompt_length,
                      const float* row) {
    const auto fits = [&](Slip slip) {
        const Values guess = model.predict(text, prompt_length, slip);
        return std::equal(
            guess.end() - model.sizes.vocabulary, guess.end(), row,
            [](double expected, float actual) { return rounding.accepts(actual, expected); });
    };
    for (const auto& [slip, model_that] : {
             std::pair{Slip::no_attention_residual, "lacks the residual connection of attention"},
             {Slip::no_feed_forward_residual,
              "lacks the residual connection of the feed-forward step"},
             {Slip::no_residuals, "has no residual connections"},
             {Slip::no_positions, "never adds the row of the position"},
             {Slip::positions_restart, "counts positions from 0 again in each call"},
         }) {
        if (fits(slip)) return "Your results fit a model that " + std::string(model_that) + ".\n";
    }
    if (text.size() == prompt_length || model.sizes.layers == 0) return "";
    return "The earlier calls were right. Unlike the prompt, this call brings one token, and needs "
           "the cache.\nEach layer's key and value for it belong in row " +
           show(text.size() - 1) + " of that layer's cache.\n";
}

ProgramRun require_continued(const Model& model, const std::string& prompt, int count,
                             Scenario scenario = {}) {
    const Sizes& sizes = model.sizes;
    scenario.story = "with " + show(sizes.layers) + (sizes.layers == 1 ? " layer" : " layers") +
                     " of width " + show(sizes.width);
    // The limit lets an answer that gives single rows to matmul get as far as the budget.
    ProgramRun run =
        Program()
            .limited_to({.steps = 500'000'000})
            .with(scenario)
            .run({.arguments = {"model.bin", prompt, show(count), "0", "probabilities.bin"},
                  .files = {{"model.bin", model.file()}}});
    const Output file = run.file("probabilities.bin");
    const std::vector<float> results = values_in<float>(file.bytes);
    std::string text = text_chosen(model, prompt, results);
    text.resize(prompt.size() + count, prompt.back());
    const Values expected = model.predict(text.substr(0, text.size() - 1), prompt.size());

    const auto name = [&](std::size_t index) {
        const std::size_t call = index / sizes.vocabulary;
        const std::string so_far = text.substr(0, prompt.size() + call);
        return "Call " + show(call + 1) +
               " of forward, with first = " + show(call == 0 ? 0 : so_far.size() - 1) +
               " and count = " + show(call == 0 ? prompt.size() : 1) + ", is wrong.\n" +
               diagnosis(model, so_far, prompt.size(), &results[call * sizes.vocabulary]) +
               "probabilities[" + show(index % sizes.vocabulary) + "]";
    };
    REQUIRE_THAT(file, HasValues(std::vector<float>(expected.begin(), expected.end()))
                           .within(rounding)
                           .named(name));
    REQUIRE_THAT(run, Prints(text));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

/// An upper budget alone would pass an answer that multiplies on the host.
void require_read_by_kernels(const Run& run, std::uint64_t least_sectors) {
    if (!run.simulated) return;
    std::uint64_t sectors = 0;
    for (const auto& launch : run.trace.launches)
        sectors += launch.traffic[Counter::global_load_sectors];
    INFO("Your kernels read " << sectors
                              << " sectors, but reading every matrix for every token takes "
                              << least_sectors << ".\nKernels must do all the products.");
    REQUIRE(sectors >= least_sectors);
}

}  // namespace
}  // namespace language

using language::Model;
using language::require_continued;

TEST_CASE("with no layers, the last token and its position give the probabilities", "[points=2]") {
    const ProgramRun run = require_continued(Model::at_random({8, 6, 12, 1, 4, 0}), "xuz", 3);
    REQUIRE_THAT(run.file("probabilities.bin"), ComesFromKernels());
}

TEST_CASE("a prompt goes through attention and the feed-forward step", "[points=3]") {
    require_continued(Model::at_random({8, 6, 8, 2, 12, 1}), "wysv", 1);
    require_continued(Model::at_random({12, 9, 12, 3, 8, 2}), "pqzzrt", 1);
}

TEST_CASE("each new token finds the earlier ones in the cache", "[points=3]") {
    require_continued(Model::at_random({8, 7, 8, 2, 12, 2}), "tyw", 4);
    require_continued(Model::at_random({72, 7, 68, 1, 20, 2}), "a9", 5);
}

TEST_CASE("the trained model writes", "[points=1]") {
    const ProgramRun run =
        require_continued(Model::from_file(given_file("weights.bin")), "Each thread ", 4);
    REQUIRE_THAT(run, TakesAtMostSteps(20'000));
}

TEST_CASE("a new token costs about one pass over the weights", "[points=3][speed]") {
    constexpr std::uint64_t tokens = 12;
    constexpr std::uint64_t width = 96;
    constexpr std::uint64_t hidden = 384;
    constexpr std::uint64_t vocabulary = 16;
    const Model model = Model::at_random({vocabulary, tokens + 1, width, 4, hidden, 1});
    const std::uint64_t weights = model.weights.size();
    const ProgramRun run = require_continued(model, "q", tokens, {.counts_costs = true});
    const std::string facts = "There are " + show(tokens) + " calls with one token each, and " +
                              show(weights) + " weights.\n";
    REQUIRE_THAT(run, UploadsAtMost(sizeof(float) * (weights + tokens * width),
                                    "That is the weights once, and a row for each token."));
    REQUIRE_THAT(run, DownloadsAtMost(sizeof(float) * tokens * vocabulary,
                                      "That is the probabilities of each call."));
    REQUIRE_THAT(run,
                 StaysWithin(Count::float_flops, 8.0 * tokens * weights,
                             facts + "A call needs about 2 operations for each weight, and may "
                                     "use 8. Empty rows of a tile count too, and so does "
                                     "working on the earlier tokens again."));
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_sectors, 3 * tokens * weights / 8,
                                  facts + "A sector holds 8, and a call may take 3 passes."));
    language::require_read_by_kernels(run, tokens * (4 * width + 2 * hidden) * width / 8);
}
