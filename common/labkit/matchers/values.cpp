#include "labkit/matchers/values.hpp"

#include <fmt/format.h>

#include "labkit/judge/debugged_call.hpp"
#include "labkit/judge/drawn_call.hpp"
#include "labkit/judge/mapping.hpp"
#include "simulator/wording.hpp"

namespace labkit {

using namespace cudalab::worker;

namespace {

using cudalab::capitalised;
using cudalab::sim::Toucher;

std::string element_name(const UntypedArray& array, std::size_t index, std::size_t row_length = 0) {
    const std::string name = fmt::format("{}[{}]", array.name(), index);
    return row_length == 0
               ? name
               : fmt::format("{} (x = {}, y = {})", name, index % row_length, index / row_length);
}

Verdict judge_share(const UntypedArray& array, const std::vector<Toucher>& touchers,
                    std::size_t share, const char* verb) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> counts;
    Toucher busiest;
    std::size_t most = 0;
    for (const Toucher& toucher : touchers) {
        const std::size_t count = toucher ? ++counts[{toucher.launch_number, toucher.thread}] : 0;
        if (count > most) std::tie(busiest, most) = std::pair(toucher, count);
    }
    if (most <= share) return std::nullopt;
    return Failure{
        fmt::format("{} {} {} of the {} elements of {} by itself, where its share is at most {}.\n"
                    "A GPU is fast only when many threads each do a little.",
                    capitalised(array.name_of(busiest)), verb, most, array.size(), array.name(),
                    share),
        {array.place_of(busiest)}};
}

bool was_never_set(const UntypedArray& array, std::size_t index) {
    const std::vector<Toucher>& writers = array.history().writers;
    return !array.has_initial_values() && (writers.empty() || !writers[index]) &&
           array.is_unchanged(index);
}

Judgement judgement_of(const UntypedArray& array, const std::vector<std::size_t>& wrong,
                       std::size_t row_length,
                       const std::function<Judgement::Example(std::size_t)>& describe) {
    constexpr std::size_t most_examples = 4096;
    constexpr std::size_t most_ranges = 16384;
    Judgement judgement{array.name(), array.size(), row_length};
    for (const std::size_t index : wrong) {
        // Past the limit, all that lies between wrong elements counts as wrong.
        if (judgement.wrong.empty() ||
            (judgement.wrong.back().second != index && judgement.wrong.size() < most_ranges))
            judgement.wrong.emplace_back(index, index);
        judgement.wrong.back().second = index + 1;
        if (judgement.examples.size() == most_examples) continue;
        judgement.examples.push_back(describe(index));
        if (was_never_set(array, index)) judgement.examples.back().actual.clear();
    }
    return judgement;
}

}  // namespace

Failure detail::explain(const UntypedArray& array, const WrongElement& wrong) {
    const bool traced = !array.history().writers.empty();
    const Toucher writer = traced ? array.history().writers[wrong.index] : Toucher{};
    const bool never_set = !array.has_initial_values() && wrong.unchanged && !writer;
    judge::keep_wrong_element(array, wrong.index, writer);

    std::string message = fmt::format(
        "{} {}, but should be {}{}.", element_name(array, wrong.index, wrong.row_length),
        never_set ? "was never set" : "is " + wrong.actual, wrong.expected,
        wrong.input.empty() ? "" : ", since " + wrong.input);
    if (!never_set) message += wrong.gap;
    if (writer) {
        message +=
            fmt::format("\n{} was the last to write it.", capitalised(array.name_of(writer)));
        const auto& unset_copies = array.history().unset_copies;
        if (unset_copies.contains(wrong.index))
            message += "\n" + unset_copies.at(wrong.index).text(array.place_of(writer));
    } else if (traced) {
        message +=
            array.on_host() ? "\nNo thread's result was copied into it." : "\nNo thread wrote it.";
        if (!array.on_host() && !wrong.unchanged)
            message += " Its value came from a copy, a fill or a library call.";
    }
    if (wrong.wrong_count > 1) {
        message += wrong.wrong_count == array.size()
                       ? fmt::format("\nAll {} elements are wrong.", array.size())
                       : fmt::format("\n{} of the {} elements are wrong.", wrong.wrong_count,
                                     array.size());
    }
    return writer ? Failure{message, {array.place_of(writer)}} : Failure{message};
}

ElementMap detail::illustrate(const UntypedArray& array, const std::vector<std::size_t>& wrong,
                              std::size_t row_length,
                              const std::function<Judgement::Example(std::size_t)>& describe) {
    judge::note_judgement([&] { return judgement_of(array, wrong, row_length, describe); });
    if (wrong.empty()) return {};
    return judge::map_of({array.history(), row_length, array.launches(), &wrong});
}

Expectation<UntypedArray> IsWrittenInParallel(std::size_t share) {
    return {"is written in parallel", [share](const UntypedArray& array) -> Verdict {
                const std::vector<Toucher>& writers = array.history().writers;
                const auto unwritten = std::ranges::find(writers, 0U, &Toucher::launch_number);
                if (unwritten == writers.end()) return judge_share(array, writers, share, "wrote");
                return Failure{fmt::format(
                    "No thread wrote {}. The work must be done by a kernel, not by the host.",
                    element_name(array, unwritten - writers.begin()))};
            }};
}

Expectation<UntypedArray> IsReadInParallel(std::size_t share) {
    return {"is read in parallel", [share](const UntypedArray& array) {
                return judge_share(array, array.history().readers, share, "read");
            }};
}

}  // namespace labkit
