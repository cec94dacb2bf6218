#include "simulator/checkers/races/shadow_memory.hpp"

namespace cudalab::sim {

void Overflow::add(const AccessRecord& record) {
    records.push_back(record);
    if (records.size() < tidy_at_) return;
    std::ranges::sort(records, {}, [](const AccessRecord& one) {
        return std::pair(one.thread, UINT32_MAX - one.time);
    });
    records.erase(std::ranges::unique(records, {}, &AccessRecord::thread).begin(), records.end());
    tidy_at_ = std::max(tidy_at_, static_cast<std::uint32_t>(2 * records.size()));
}

void ShadowLine::spell_out() {
    first_ = std::make_unique<Slots>();
    if (run_.cells == 0) return;
    for (unsigned cell = 0; cell < length; ++cell) (*first_)[cell] = run_.at(cell);
}

void ShadowLine::add_rest() {
    if (!first_) spell_out();
    rest_ = std::make_unique<Rest>();
}

std::vector<Overflow>& ShadowLine::overflow_to_change(unsigned cell) {
    if (!rest_) add_rest();
    if (!rest_->overflow)
        rest_->overflow = std::make_unique<std::array<std::vector<Overflow>, length>>();
    return (*rest_->overflow)[cell];
}

void ShadowLine::add(const Run& run) {
    if ((run_.cells & ~run.cells) == 0) {
        run_ = run;
    } else if (run_.record == run.record && run_.width_shift == run.width_shift) {
        run_.cells |= run.cells;
    } else {
        for (const unsigned cell : LanesOf{run.cells}) first_to_change(cell) = run.at(cell);
    }
}

void ShadowMemory::split_into_bytes() {
    ShadowMemory bytes;
    lines.for_each([&](std::uint64_t index, const Lines& words) {
        for (ShadowLine Lines::* const kind : {&Lines::reads, &Lines::writes}) {
            const ShadowLine& from = words.*kind;
            if (from.is_empty()) continue;
            for (unsigned byte = 0; byte < ShadowLine::length * 4; ++byte) {
                ShadowLine& to = bytes.around(index * ShadowLine::length * 4 + byte).*kind;
                const unsigned cell = byte % ShadowLine::length;
                if (const AccessRecord first = from.first(byte / 4))
                    to.first_to_change(cell) = first;
                if (const AccessRecord second = from.second(byte / 4))
                    to.second_to_change(cell) = second;
                if (const std::span overflow = from.overflow(byte / 4); !overflow.empty())
                    to.overflow_to_change(cell).assign(overflow.begin(), overflow.end());
            }
        }
    });
    lines = std::move(bytes.lines);
    cell_shift = 0;
}

}  // namespace cudalab::sim
