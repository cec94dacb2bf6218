#include "simulator/recorder/coverage.hpp"

#include "simulator/checkers/naming.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::uint64_t most_grains = 1 << 20;
constexpr std::size_t most_strays = 256;
constexpr std::uint64_t widest_single_row = 128;
constexpr std::uint64_t most_cells_in_line = 1024;
constexpr std::uint64_t most_cells_on_side = 48;

/// The smallest power of two that divides `count` things into at most `parts` parts.
std::uint64_t part_size(std::uint64_t count, std::uint64_t parts) {
    return std::bit_ceil(divided_up(count, parts));
}

void choose_cells(Array& array) {
    const bool is_small = array.elements <= most_single_cells;
    if (is_small && array.row_length > widest_single_row) array.row_length = 0;
    if (is_small) return;
    if (array.row_length == 0) {
        array.cell_width = part_size(array.elements, most_cells_in_line);
        return;
    }
    array.cell_width = part_size(array.row_length, most_cells_on_side);
    array.cell_height = part_size(divided_up(array.elements, array.row_length), most_cells_on_side);
}

const char* name_of(ptx::Space space) {
    if (space == ptx::Space::shared) return "shared";
    if (space == ptx::Space::local) return "local";
    return space == ptx::Space::constant ? "constant" : "global";
}

}  // namespace

Coverage::Coverage(const Region& region, std::uint32_t access_size, const SourceLines& lines)
    : array_{.name = buffer_name(region, lines).text(),
             .space = name_of(region.space),
             .elements = region.size / element_size(region, access_size),
             .element_size = element_size(region, access_size),
             .dimensions = region.dimensions,
             .is_scalar = is_scalar(region, access_size)},
      grain_size_(part_size(array_.elements, most_grains)) {}

std::int64_t Coverage::element_at(std::int64_t offset) const {
    return sim::element_at(offset, array_.element_size);
}

void Coverage::add(const Access& access) {
    // Every block has shared arrays of its own, so they are drawn from that block's steps.
    if (access.region->space == ptx::Space::shared) return;
    const auto block = static_cast<std::uint32_t>(access.actors.block);
    const std::uint64_t grain_bytes = grain_size_ * array_.element_size;
    const bool stores_whole_grain = access.kind == AccessKind::write && access.size >= grain_bytes;
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        const std::uint64_t offset = (*access.offsets)[lane];
        const bool writes = access.kind != AccessKind::read && !has_lane(access.only_read, lane);
        const auto writer = static_cast<std::uint32_t>(access.actors.thread(lane) + 1);
        const std::uint64_t last = (offset + access.size - 1) / grain_bytes;
        for (std::uint64_t at = offset / grain_bytes; at <= last; ++at) {
            Grain& grain = grains_[at];
            (writes ? grain.cell.writers : grain.cell.readers).add({block, block});
            if (access.kind == AccessKind::atomic) grain.cell.flags |= Cell::atomic;
            if (!stores_whole_grain) continue;
            if (grain.writer != 0 && grain.writer != writer) grain.cell.flags |= Cell::twice;
            grain.writer = writer;
        }
    }
}

void Coverage::add_stray(std::int64_t offset) {
    strays_.insert(element_at(offset));
    if (strays_.size() <= most_strays) return;
    const std::int64_t before = -*strays_.begin();
    const std::int64_t after = *strays_.rbegin() - static_cast<std::int64_t>(array_.elements);
    strays_.erase(before > after ? strays_.begin() : std::prev(strays_.end()));
}

Array Coverage::summary(std::uint64_t row_length) const {
    Array array = array_;
    array.strays.assign(strays_.begin(), strays_.end());
    if (array.dimensions.size() > 1) row_length = array.dimensions.back();
    array.row_length = row_length % grain_size_ == 0 ? row_length : 0;
    choose_cells(array);
    if (array.cell_width < grain_size_) {
        array.row_length = 0;
        array.cell_height = 1;
        choose_cells(array);
    }
    if (array.space == "shared" || array.space == "local" || array.elements == 0) return array;

    const std::uint64_t length = array.row_length != 0 ? array.row_length : array.elements;
    const std::uint64_t columns = divided_up(length, array.cell_width);
    std::vector<Cell> cells(columns *
                            divided_up(divided_up(array.elements, length), array.cell_height));
    for (std::uint64_t element = 0; element < array.elements; element += grain_size_) {
        const Cell part = grains_.get(element / grain_size_).cell;
        Cell& cell = cells[element / length / array.cell_height * columns +
                           element % length / array.cell_width];
        cell.readers.add(part.readers);
        cell.writers.add(part.writers);
        cell.flags |= part.flags | (part.readers.empty() ? Cell::not_all_read : 0) |
                      (part.writers.empty() ? Cell::not_all_written : 0);
    }
    for (const Cell& cell : cells) {
        if (array.cells.empty() || array.cells.back().second != cell)
            array.cells.emplace_back(0, cell);
        ++array.cells.back().first;
    }
    return array;
}

}  // namespace cudalab::sim::picture
