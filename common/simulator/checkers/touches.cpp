#include "simulator/checkers/touches.hpp"

namespace cudalab::sim {

void Strip::spell_out() {
    first_ = std::make_unique<Cells>();
    if (run_.cells == 0) return;
    for (unsigned cell = 0; cell < length; ++cell) (*first_)[cell] = run_.at(cell);
}

void Strip::add_seconds() {
    second_ = std::make_unique<Cells>();
}

void Strip::add(const Run& run) {
    if ((run_.cells & ~run.cells) == 0) {
        run_ = run;
    } else if (run_.touch == run.touch && run_.width_shift == run.width_shift) {
        run_.cells |= run.cells;
    } else {
        for (const unsigned cell : LanesOf{run.cells}) first_to_change(cell) = run.at(cell);
    }
}

void Touches::split_into_bytes() {
    Touches bytes;
    strips.for_each([&](std::uint64_t index, const Strips& words) {
        for (Strip Strips::* const kind : {&Strips::reads, &Strips::writes}) {
            if ((words.*kind).is_empty()) continue;
            for (unsigned byte = 0; byte < Strip::length * 4; ++byte) {
                Strip& strip = bytes.around(index * Strip::length * 4 + byte).*kind;
                if (const Touch first = (words.*kind).first(byte / 4))
                    strip.first_to_change(byte % Strip::length) = first;
                if (const Touch second = (words.*kind).second(byte / 4))
                    strip.second_to_change(byte % Strip::length) = second;
            }
        }
    });
    strips = std::move(bytes.strips);
    cell_shift = 0;
}

}  // namespace cudalab::sim
