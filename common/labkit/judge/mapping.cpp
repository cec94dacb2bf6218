#include "labkit/judge/mapping.hpp"

#include <bit>
#include <set>
#include <span>

namespace labkit::judge {

using namespace cudalab::worker;

namespace {

using cudalab::sim::Toucher;

constexpr std::uint64_t fewest_elements = 8;
constexpr std::uint64_t most_marks_in_line = 48;
constexpr std::uint64_t most_marks_in_row = 64;
constexpr std::uint64_t most_rows = 8;
constexpr std::uint64_t most_overrun_marks = 4;

using cudalab::sim::divided_up;

ElementMap::Mark mark_of(const MapSubject& subject, std::size_t index) {
    const Toucher writer = subject.history.writers[index];
    if (writer.overwrote) return ElementMap::twice;
    if (subject.wrong == nullptr) {
        if (writer) return ElementMap::written;
        return subject.history.readers[index] ? ElementMap::read : ElementMap::idle;
    }
    if (!std::ranges::binary_search(*subject.wrong, index)) return ElementMap::right;
    return writer ? ElementMap::wrong : ElementMap::missed;
}

/// Adds the block that wrote an element, or else read it, to those that its mark has so far.
std::int64_t with_block_of(const MapSubject& subject, std::size_t index, std::int64_t so_far) {
    const Toucher writer = subject.history.writers[index];
    const Toucher toucher =
        writer || subject.wrong != nullptr ? writer : subject.history.readers[index];
    if (!toucher) return so_far;
    const std::int64_t block =
        toucher.thread / static_cast<std::int64_t>(
                             subject.launches.at(toucher.launch_number - 1).shape.block.count());
    const bool agrees = so_far == ElementMap::no_block || so_far == block;
    return agrees && !toucher.overwrote ? block : ElementMap::many_blocks;
}

ElementMap::Overrun overrun_of(const ElementMap& map, std::span<const std::int64_t> strays) {
    if (strays.empty()) return {};
    ElementMap::Overrun overrun{"", strays.front(), strays.back()};
    if (map.row_length == 0) {
        overrun.marks.assign(std::min(divided_up(strays.size(), map.width), most_overrun_marks),
                             ElementMap::outside);
        return overrun;
    }
    const auto length = static_cast<std::int64_t>(map.row_length);
    overrun.marks.assign(divided_up(map.row_length, map.width), ElementMap::absent);
    for (const std::int64_t index : strays)
        overrun.marks[(index % length + length) % length / map.width] = ElementMap::outside;
    return overrun;
}

bool is_telling(const ElementMap& map, std::uint64_t elements) {
    if (!map.before.marks.empty() || !map.after.marks.empty()) return elements > 1;
    std::set<char> marks;
    for (const std::string& row : map.rows) marks.insert(row.begin(), row.end());
    marks.erase(ElementMap::absent);
    return elements >= fewest_elements && marks.size() > 1;
}

}  // namespace

ElementMap map_of(const MapSubject& subject) {
    const std::uint64_t elements = subject.history.writers.size();
    if (elements == 0) return {};
    ElementMap map{subject.history.name};
    map.row_length = subject.row_length < elements ? subject.row_length : 0;
    const std::uint64_t length = map.row_length != 0 ? map.row_length : elements;
    const std::uint64_t rows = divided_up(elements, length);
    // Powers of two keep the edges of blocks between marks.
    map.width =
        std::bit_ceil(divided_up(length, rows == 1 ? most_marks_in_line : most_marks_in_row));
    map.height = std::bit_ceil(divided_up(rows, most_rows));
    map.rows.assign(divided_up(rows, map.height),
                    std::string(divided_up(length, map.width), ElementMap::absent));
    if (rows == 1) map.blocks.assign(map.rows[0].size(), ElementMap::no_block);

    for (std::size_t index = 0; index < elements; ++index) {
        const std::size_t column = index % length / map.width;
        char& mark = map.rows[index / length / map.height][column];
        mark = std::max<char>(mark, mark_of(subject, index));
        if (rows == 1) map.blocks[column] = with_block_of(subject, index, map.blocks[column]);
    }
    const std::vector<std::int64_t>& strays = subject.history.strays;
    const auto past_the_end = std::ranges::lower_bound(strays, 0);
    map.before = overrun_of(map, {strays.begin(), past_the_end});
    map.after = overrun_of(map, {past_the_end, strays.end()});
    return is_telling(map, elements) ? map : ElementMap{};
}

}  // namespace labkit::judge
