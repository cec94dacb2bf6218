#include "simulator/checkers/array_watcher.hpp"

#include "simulator/checkers/naming.hpp"

namespace cudalab::sim {

class ArrayWatcher::LaunchObserver final : public Observer {
public:
    LaunchObserver(ArrayWatcher& watcher, std::uint32_t launch_number)
        : watcher_(watcher), launch_number_(launch_number) {}

    void accessed(const Access& access) override { watcher_.accessed(access, launch_number_); }
    void strayed(const StrayAccess& access) override { watcher_.strayed(access); }
    void copied_unset(const Access& store, const UnsetOrigin& origin) override {
        watcher_.copied_unset(store, origin);
    }

private:
    ArrayWatcher& watcher_;
    std::uint32_t launch_number_;
};

void ArrayWatcher::add_to(Grid& grid) {
    if (!arrays_.empty()) grid.add(std::make_unique<LaunchObserver>(*this, grid.launch().number));
}

void ArrayWatcher::watch(std::vector<WatchedArray> arrays) {
    arrays_ = std::move(arrays);
    bytes_.clear();
    unset_copies_.clear();
}

const WatchedArray* ArrayWatcher::watched_at(Address address) const {
    const auto found = std::ranges::find_if(arrays_, [&](const WatchedArray& array) {
        return address - array.address < array.elements * array.element_size;
    });
    return found == arrays_.end() ? nullptr : &*found;
}

Address ArrayWatcher::owner_of(Address address) const {
    if (const Region* region = memory_.nearest(address)) return region->base;
    const WatchedArray* array = watched_at(address);
    return array == nullptr ? 0 : array->address;
}

void ArrayWatcher::accessed(const Access& access, std::uint32_t launch_number) {
    if (access.region->space != ptx::Space::global) return;
    Bytes& bytes = bytes_[access.region->base];
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        const bool writes = access.kind != AccessKind::read && !has_lane(access.only_read, lane);
        Toucher toucher{launch_number, static_cast<std::uint32_t>(access.actors.thread(lane)),
                        access.actors.line};
        for (std::uint32_t byte = 0; byte < access.size; ++byte) {
            const std::uint64_t at = (*access.offsets)[lane] + byte;
            if (writes) {
                const Toucher& last = bytes.writers[at];
                toucher.overwrote = access.kind == AccessKind::write &&
                                    !access.ordering.is_atomic &&
                                    last.launch_number == launch_number &&
                                    (last.overwrote || last.thread != toucher.thread);
                bytes.writers[at] = {toucher};
            } else {
                bytes.readers[at] = toucher;
            }
        }
    }
}

void ArrayWatcher::copied_unset(const Access& store, const UnsetOrigin& origin) {
    if (store.region->space != ptx::Space::global) return;
    PagedArray<Writer>& writers = bytes_[store.region->base].writers;
    for (const unsigned lane : LanesOf{store.actors.lanes}) {
        Phrase story =
            compose("It copied {}{}, which nothing had set.",
                    unset_source(origin, store.actors, lane, lines_), on_line(origin.line, lines_));
        if (origin.array != nullptr) story += compose("\n{}", local_array_advice);
        unset_copies_.push_back(std::move(story));
        for (std::uint32_t byte = 0; byte < store.size; ++byte) {
            writers[(*store.offsets)[lane] + byte].unset_copy =
                static_cast<std::uint32_t>(unset_copies_.size());
        }
    }
}

void ArrayWatcher::strayed(const StrayAccess& access) {
    constexpr std::size_t most_strays = 4096;
    const Region* region = access.nearest;
    if (region == nullptr || region->freed || watched_at(region->base) == nullptr ||
        region->contains(access.address, access.size))
        return;
    std::set<std::int64_t>& strays = bytes_[region->base].strays;
    const auto offset = static_cast<std::int64_t>(access.address - region->base);
    // A wide access may begin inside the array, and only end outside it.
    const std::int64_t outside =
        offset < 0 ? offset : std::max(offset, static_cast<std::int64_t>(region->size));
    strays.insert(element_at(outside, element_size(*region, access.size)));
    // The lowest and the highest are the ones that are named.
    if (strays.size() > most_strays) strays.erase(std::prev(strays.end(), 2));
}

void ArrayWatcher::copied(Address to, Address from, std::uint64_t size) {
    const Address to_owner = owner_of(to);
    const Address from_owner = owner_of(from);
    if (arrays_.empty() || to_owner == 0 ||
        !(bytes_.contains(to_owner) || bytes_.contains(from_owner)))
        return;
    const PagedArray<Writer>& source = bytes_[from_owner].writers;
    PagedArray<Writer>& destination = bytes_[to_owner].writers;
    for (std::uint64_t byte = 0; byte < size; ++byte) {
        const Writer writer = source.get(from - from_owner + byte);
        const std::uint64_t at = to - to_owner + byte;
        if (writer || destination.get(at)) destination[at] = writer;
    }
}

std::vector<ArrayHistory> ArrayWatcher::histories() const {
    static const Bytes untouched;
    std::vector<ArrayHistory> histories;
    for (const WatchedArray& array : arrays_) {
        const auto found = bytes_.find(array.address);
        const Bytes& bytes = found == bytes_.end() ? untouched : found->second;
        ArrayHistory& history = histories.emplace_back(array.name, array.row_length);
        history.strays.assign(bytes.strays.begin(), bytes.strays.end());
        for (std::uint64_t element = 0; element < array.elements; ++element) {
            const Writer writer = bytes.writers.get(element * array.element_size);
            history.writers.push_back(writer);
            if (writer.unset_copy != 0)
                history.unset_copies[element] = unset_copies_[writer.unset_copy - 1];
            history.readers.push_back(bytes.readers.get(element * array.element_size));
        }
    }
    return histories;
}

}  // namespace cudalab::sim
