#include "simulator/recorder/memory_log.hpp"

#include <cstring>

namespace cudalab::sim::picture {
namespace {

constexpr std::uint64_t most_bytes = 1 << 16;

bool is_small(const Region& region, std::uint32_t element_size) {
    return region.bytes.get() != nullptr && !region.freed && region.size <= most_bytes &&
           region.size / element_size <= most_single_cells;
}

ptx::Type type_of(const Access& access) {
    if (access.instruction != nullptr && !access.instruction->types.empty())
        return access.instruction->types.front();
    return {.bits = 8 * std::min(access.size, 4U)};
}

/// An atomic is announced after it has landed.
void undo_atomic(const Access& access, unsigned lane, Snapshot& memory) {
    std::memcpy(&memory.bytes[(*access.offsets)[lane] - memory.offset], &(*access.old_values)[lane],
                std::min<std::size_t>(access.size, sizeof(std::uint64_t)));
}

/// A cell is as wide as an access, which may be to one member of a struct, or to several elements.
void name_cells(Array& array, const variables::Type& declared, bool is_variable) {
    constexpr std::uint64_t most_members = 64;
    const std::uint64_t size = declared.size();
    // An array of bytes is often only room for something else.
    if (size == array.element_size || size == 1 || !array.dimensions.empty()) return;
    array.declared_size = size;
    array.is_scalar = is_variable && array.elements * array.element_size == size;
    const variables::Type cell{variables::Type::Kind::nothing};
    for (std::uint64_t at = 0; at < std::min(size / array.element_size, most_members); ++at)
        array.members.push_back(path_to(declared, at * array.element_size, cell).value_or(""));
}

}  // namespace

void MemoryLog::note(const Access& access, int array, std::uint32_t element_size, bool is_planned) {
    const bool is_read = access.kind == AccessKind::read;
    if (const auto found = arrays_.find(array); found != arrays_.end()) {
        found->second.is_written |= !is_read;
        return;
    }
    const Region& region = *access.region;
    const bool is_shared = region.space == ptx::Space::shared;
    Known& known = arrays_[array] = {is_shared ? nullptr : &region,
                                     region.base,
                                     element_size,
                                     !is_read,
                                     {.accessed_as = type_of(access)}};
    known.is_variable = region.is_variable;
    if (is_shared || !is_planned || !is_small(region, element_size)) return;
    Snapshot& before = known.before.emplace(region, 0, region.size);
    // Where lanes share an element, the first of them found what it held at the start.
    for (unsigned lane = warp_size; access.old_values != nullptr && lane-- != 0;) {
        if (has_lane(access.actors.lanes, lane)) undo_atomic(access, lane, before);
    }
}

const ArrayReader& MemoryLog::reader_of(Known& array, const Region& region) const {
    const variables::Type*& type = array.reader.declared;
    if (type != nullptr) return array.reader;
    if (region.is_variable)
        type = symbols_.type_of_variable(*launch_.program, *launch_.function, region.name);
    if (type == nullptr) type = lines_.element_type_of(region);
    while (type != nullptr && type->bare().kind == variables::Type::Kind::array)
        type = type->bare().target;
    if (type != nullptr && type->size() == 0) type = nullptr;
    return array.reader;
}

ValuesId MemoryLog::values_of(const Access& access, int array, LaneMask unset) {
    const ArrayReader reader{reader_of(arrays_.at(array), *access.region).declared,
                             type_of(access)};
    if (access.kind == AccessKind::write && access.new_bytes == nullptr) return 0;
    std::vector<std::string> texts;
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        Snapshot memory(*access.region, (*access.offsets)[lane], access.size);
        if (access.old_values != nullptr) undo_atomic(access, lane, memory);
        if (access.kind == AccessKind::write) {
            std::copy_n(access.new_bytes + std::size_t{lane} * access.size, access.size,
                        memory.bytes.begin());
            memory.is_set.assign(access.size, !has_lane(unset, lane));
        }
        texts.push_back(reader.text_of(memory, 0, access.size));
    }
    return table_.add(texts);
}

ValuesId MemoryLog::contents_of(Known& array, const Region& region, const Snapshot& memory) {
    const std::int64_t start = table_.bytes();
    const ValuesId contents =
        table_.add(reader_of(array, region).elements_of(memory, array.element_size));
    budget_ -= table_.bytes() - start;
    return contents;
}

void MemoryLog::block_finished(std::uint64_t block, std::span<const Region> shared) {
    // Most of the budget is left for the arrays that all blocks share.
    if (!lines_.has_followed(block) || shared_bytes_ >= budget_ / 2) return;
    for (auto& [number, array] : arrays_) {
        const auto region = std::ranges::find(shared, array.base, &Region::base);
        if (region == shared.end() || !is_small(*region, array.element_size)) continue;
        const std::int64_t before = budget_;
        shared_[block][number] = contents_of(array, *region, {*region, 0, region->size});
        shared_bytes_ += before - budget_;
    }
}

void MemoryLog::add_to(Launch& launch) {
    // If there is no room for all, a launch's results matter more than its inputs.
    std::vector<int> numbers;
    for (const auto& [number, array] : arrays_)
        numbers.insert(array.is_written ? numbers.begin() : numbers.end(), number);
    for (const int number : numbers) {
        Known& array = arrays_.at(number);
        const Region* region = array.region;
        if (region == nullptr || budget_ <= 0 || !is_small(*region, array.element_size)) continue;
        launch.arrays[number].after = contents_of(array, *region, {*region, 0, region->size});
        if (array.before) launch.arrays[number].before = contents_of(array, *region, *array.before);
    }
    for (auto& [number, array] : arrays_) {
        const variables::Type* declared = array.region != nullptr
                                              ? reader_of(array, *array.region).declared
                                              : array.reader.declared;
        if (declared != nullptr) name_cells(launch.arrays[number], *declared, array.is_variable);
    }
    for (Block& block : launch.blocks) block.shared = shared_[block.index];
}

}  // namespace cudalab::sim::picture
