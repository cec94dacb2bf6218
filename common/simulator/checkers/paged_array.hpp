/// @file
/// An array as long as a buffer, that takes memory only where it is written.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace cudalab::sim {

template <typename T, std::uint64_t PageSize = 256>
class PagedArray {
public:
    T& operator[](std::uint64_t index) {
        const std::uint64_t page = index / PageSize;
        if (page >= pages_.size() || !pages_[page]) [[unlikely]]
            add_page(page);
        return (*pages_[page])[index % PageSize];
    }

    /// The element, or a default one if its page was never written.
    T get(std::uint64_t index) const {
        const std::uint64_t page = index / PageSize;
        return page < pages_.size() && pages_[page] ? (*pages_[page])[index % PageSize] : T{};
    }

    /// Calls `visit(index, element)` for every element of every written page.
    template <typename Visit>
    void for_each(Visit visit) const {
        for (std::uint64_t page = 0; page < pages_.size(); ++page) {
            if (!pages_[page]) continue;
            for (std::uint64_t at = 0; at < PageSize; ++at)
                visit(page * PageSize + at, (*pages_[page])[at]);
        }
    }

private:
    using Page = std::array<T, PageSize>;

    [[gnu::noinline]] void add_page(std::uint64_t page) {
        if (page >= pages_.size()) pages_.resize(page + 1);
        pages_[page] = std::make_unique<Page>();
    }

    std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace cudalab::sim
