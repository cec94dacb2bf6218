/// @file
/// An array as long as a buffer, that takes memory only where it is written.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace cudalab::sim {

template <typename T>
class PagedArray {
public:
    T& operator[](std::uint64_t index) {
        const std::uint64_t page = index / page_size;
        if (page >= pages_.size()) pages_.resize(page + 1);
        if (!pages_[page]) pages_[page] = std::make_unique<Page>();
        return (*pages_[page])[index % page_size];
    }

    /// The element, or a default one if its page was never written.
    T get(std::uint64_t index) const {
        const std::uint64_t page = index / page_size;
        return page < pages_.size() && pages_[page] ? (*pages_[page])[index % page_size] : T{};
    }

    /// Calls `visit(index, element)` for every element of every written page.
    template <typename Visit>
    void for_each(Visit visit) const {
        for (std::uint64_t page = 0; page < pages_.size(); ++page) {
            if (!pages_[page]) continue;
            for (std::uint64_t at = 0; at < page_size; ++at)
                visit(page * page_size + at, (*pages_[page])[at]);
        }
    }

private:
    static constexpr std::uint64_t page_size = 256;
    using Page = std::array<T, page_size>;

    std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace cudalab::sim
