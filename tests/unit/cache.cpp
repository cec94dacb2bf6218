#include "base/cache.hpp"

#include "support/support.hpp"

using namespace cudalab;
using namespace std::chrono_literals;

namespace {

std::set<fs::path> files_below(const fs::path& folder) {
    std::set<fs::path> files(fs::recursive_directory_iterator(folder), {});
    std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
    return files;
}

}  // namespace

TEST_CASE("a damaged cache entry is not found, and can be stored again") {
    const ScratchFolder scratch;
    const Cache cache(scratch.path());
    cache.store("key", "product", "notes");
    for (const fs::path& file : files_below(scratch.path())) {
        const std::string whole = read_file(file);
        if (file.filename() == "pruned") continue;
        std::string garbled = whole;
        garbled[garbled.size() / 2] ^= 1;
        for (const std::string& damaged :
             {std::string(), whole.substr(0, whole.size() - 1), garbled, whole + "!"}) {
            INFO(file << " holds " << damaged);
            replace_file(file, damaged);
            CHECK_FALSE(cache.find("key"));
            cache.store("key", "product", "notes");
            const Cache::Entry entry = cache.find("key").value_or(Cache::Entry{});
            CHECK(read_file(entry.product) == "product");
            CHECK(entry.notes == "notes");
        }
    }
}

TEST_CASE("a cache entry lasts until an input changes or appears, whatever its date says") {
    const ScratchFolder scratch;
    const Cache cache(scratch.path() / "cache");
    const fs::path header = scratch.path() / "header";
    const auto store = [&] {
        Stamps inputs;
        inputs.add(header, file_clock_now());
        cache.store("key", "", "", inputs);
        CHECK(cache.find("key"));
    };
    store();
    replace_file(header, "1");
    CHECK_FALSE(cache.find("key"));
    store();
    const auto date = fs::last_write_time(header);
    replace_file(header, "2");
    fs::last_write_time(header, date);
    CHECK_FALSE(cache.find("key"));
    store();
    replace_file(header, "2");
    CHECK(cache.find("key"));

    const auto before_the_edit = file_clock_now();
    replace_file(header, "3");
    CHECK_FALSE(Stamps().add(header, before_the_edit));
}

TEST_CASE("a cache that is too large loses what was used longest ago, and nothing beside it") {
    const ScratchFolder scratch;
    constexpr std::size_t megabyte = 1 << 20;
    const Cache cache(scratch.path() / "compiled", 5 * megabyte / 2);
    replace_file(scratch.path() / "environment/nvcc", std::string(3 * megabyte, ' '));
    for (const char* key : {"a", "b", "c"}) cache.store(key, std::string(megabyte, *key), "");
    for (const fs::path& file : files_below(scratch.path()))
        fs::last_write_time(file, fs::last_write_time(file) - 1h);
    CHECK((cache.find("a") && cache.find("c")));
    const std::size_t files = files_below(scratch.path()).size();

    // A small entry is not worth a look at all the others.
    cache.store("small", "", "");
    CHECK(files_below(scratch.path()).size() == files + 1);
    cache.store("d", std::string(megabyte / 10, 'd'), "");
    CHECK((cache.find("a") && cache.find("c") && cache.find("d")));
    CHECK_FALSE(cache.find("b"));
    CHECK(fs::exists(scratch.path() / "environment/nvcc"));
}

TEST_CASE("a cache that cannot be written still serves this process") {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "file", "");
    const Cache cache(scratch.path() / "file/compiled");
    CHECK(read_file(cache.store("key", "product", "").product) == "product");
    CHECK(cache.find("key"));
    CHECK_FALSE(Cache(scratch.path() / "file/other").find("key"));
}
