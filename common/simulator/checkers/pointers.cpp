#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/naming.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {
namespace {

/// An address below this is a null pointer plus an index.
constexpr Address near_null = Address{1} << 22;

class PointerChecker : public Observer {
public:
    explicit PointerChecker(FindingLog& log) : log_(log) {}

    void strayed(const StrayAccess& access) override {
        const Region* region = access.nearest;
        if (local_window.contains(access.address) || (region != nullptr && !region->freed)) return;

        const ThreadId thread = access.actors.thread(first_lane(access.actors.lanes));
        const LineId launched_at = log_.launch().line;
        const auto report = [&](Kind kind, const auto& describe_object, std::vector<LineId> lines,
                                const char* advice) {
            log_.report({kind, access.actors.line}, thread, [&] {
                return FindingLog::Description{
                    fmt::format("{} {} {}.", capitalised(log_.thread_name(thread)),
                                verb_for(access.kind), describe_object()),
                    lines, advice};
            });
        };

        if (region != nullptr) {
            const auto freed_element = [&] {
                const auto offset = static_cast<std::int64_t>(access.address - region->base);
                return element_name(*region, offset, access.size, log_.lines()) +
                       " after it was freed" + on_line(region->freed_at, log_.lines());
            };
            report(Kind::use_after_free, freed_element, {region->freed_at, launched_at}, "");
        } else if (access.stood_for != nullptr) {
            report(
                Kind::symbol_misuse,
                [&] {
                    return "through the address that " + access.stood_for->name +
                           " has in host code";
                },
                {launched_at},
                "That is not where the variable is. Name it in the kernel itself, or pass the "
                "pointer that cudaGetSymbolAddress gives.");
        } else if (access.address < near_null) {
            report(
                Kind::global_out_of_bounds, [] { return "through a null pointer"; }, {launched_at},
                "The pointer was never allocated, or its allocation failed.");
        } else if (is_host_address(access.address)) {
            report(
                Kind::host_pointer_on_device, [] { return "through a pointer to host memory"; },
                {launched_at},
                "A kernel cannot reach the host's arrays. It needs memory from cudaMalloc.");
        } else {
            const auto wild = [&] {
                return fmt::format("address {:#x}, where there is no memory", access.address);
            };
            report(Kind::global_out_of_bounds, wild, {launched_at},
                   "The pointer was never set, or the index is wildly out of range.");
        }
    }

    void freed_badly(const Actors& actors, const Region* nearest) override {
        const ThreadId thread = actors.thread(first_lane(actors.lanes));
        const LineId freed_at = nearest != nullptr ? nearest->freed_at : 0;
        log_.report({Kind::invalid_free, actors.line}, thread, [&] {
            const std::string what =
                freed_at != 0 ? "memory that was already freed" + on_line(freed_at, log_.lines())
                              : "a pointer that did not come from malloc or new in a kernel";
            return FindingLog::Description{
                fmt::format("{} freed {}.", capitalised(log_.thread_name(thread)), what),
                {freed_at}};
        });
    }

private:
    static bool is_host_address(Address address) { return address < (Address{1} << 48); }

    FindingLog& log_;
};

}  // namespace

std::unique_ptr<Observer> make_pointer_checker(FindingLog& log) {
    return std::make_unique<PointerChecker>(log);
}

}  // namespace cudalab::sim
