#include "grading/intake/headers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "grading/intake/file_names.hpp"
#include "grading/names.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/includes.hpp"

namespace cudalab::grading {
namespace {

class HeaderSearch {
public:
    HeaderSearch(const Exercise& exercise, const std::vector<Piece>& others,
                 const std::vector<Piece>& chosen)
        : exercise_(exercise), others_(others), chosen_(chosen) {}

    WithHeaders follow(const std::map<std::string, Piece>& own) {
        for (const auto& [name, file] : own)
            waiting_.push_back({name, file.item.path(), file.item.read(limits::answer_bytes)});
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const Found& file = waiting_.front();
            result_.texts[file.name] = with_includes_renamed(file, !own.contains(file.name));
        }
        return result_;
    }

private:
    struct Found {
        std::string name;
        std::string path;
        std::string text;
    };

    std::string with_includes_renamed(const Found& file, bool is_header) {
        std::string text;
        std::size_t copied = 0;
        const std::vector<Include> includes = includes_in(file.text);
        for (const Include& include : includes) written_.insert(fs::path(include.name).filename());
        for (const auto& [written, is_quoted] : includes) {
            if (!is_quoted) continue;
            std::string include(written);
            std::ranges::replace(include, '\\', '/');
            std::optional<std::string> name = exercises_file(include);
            // An answer that reaches for a file of its own name elsewhere is after the solution.
            if (name && !is_header) continue;
            if (!name) name = header_for(include, file.path);
            if (!name) continue;
            const std::size_t at = written.data() - file.text.data();
            text.append(file.text, copied, at - copied).append(*name);
            copied = at + written.size();
        }
        return text.append(file.text, copied);
    }

    /// The learner's file or the given one that has this name.
    std::optional<std::string> exercises_file(const fs::path& include) const {
        for (const std::vector<std::string>& names : {exercise_.own_files(), exercise_.given}) {
            for (const std::string& name : names)
                if (fs::path(name).filename() == include.filename()) return name;
        }
        return std::nullopt;
    }

    /// A platform may drop the folders, so the path is only the first choice. It may also add a
    /// suffix to a newer version, so the exact name is no better than a near one.
    std::vector<const Piece*> candidates_for(const fs::path& include, const fs::path& from) const {
        const std::string name = include.filename();
        const auto named_in = [&](const std::vector<Piece>& files) {
            std::vector<const Piece*> named;
            for (const Piece& file : files) {
                const bool is_another = file.name != name && written_.contains(file.name);
                if (is_named_as(file.name, name) && !is_another && file.item.path() != from)
                    named.push_back(&file);
            }
            return named;
        };
        if (std::vector<const Piece*> chosen = named_in(chosen_); !chosen.empty()) return chosen;

        const fs::path folder = (from.parent_path() / include).lexically_normal().parent_path();
        const std::string ending = "/" + include.lexically_normal().parent_path().string();
        const std::vector<std::function<bool(const fs::path&)>> tests{
            [&](const fs::path& place) { return place == folder; },
            [&](const fs::path& place) { return place.string().ends_with(ending); }};
        std::vector<const Piece*> named = named_in(others_);
        for (const auto& fits : tests) {
            const auto is_elsewhere = [&](const Piece* file) {
                return !fits(fs::path(file->item.path()).parent_path());
            };
            if (std::ranges::all_of(named, is_elsewhere)) continue;
            std::erase_if(named, is_elsewhere);
            return named;
        }
        // Each exercise may have a folder of its own, with `src` and `include` in it.
        const auto folders_shared = [&](const Piece* file) {
            const fs::path place = file->item.path();
            return std::distance(place.begin(), std::ranges::mismatch(place, from).in1);
        };
        std::ptrdiff_t most = 0;
        for (const Piece* file : named) most = std::max(most, folders_shared(file));
        std::erase_if(named, [&](const Piece* file) { return folders_shared(file) < most; });
        return named;
    }

    std::optional<std::string> header_for(const std::string& include, const std::string& from) {
        // The error-check library and the test kit always come from the course.
        if (include.starts_with("cudalab/") || include.starts_with("labkit_")) return std::nullopt;
        if (++searches_ > limits::includes)
            throw Refused(fmt::format("it has more than {} #include lines", limits::includes));
        const std::vector<const Piece*> files = candidates_for(tidy_name(include), from);
        if (files.empty()) return std::nullopt;
        const std::string& path = files.front()->item.path();
        if (files.size() == 1 && names_.contains(path)) return names_[path];

        const std::string text = read_header(*files.front());
        for (const Piece* file : files) {
            result_.included_as[file->item.path()] = fs::path(tidy_name(include)).filename();
            if (file == files.front() || is_same_text(read_header(*file), text)) continue;
            throw Refused(fmt::format("it includes {}, which may be {} or {}", tidy_name(include),
                                      path, file->item.path()));
        }
        if (!names_.contains(path)) {
            bytes_ += text.size();
            if (bytes_ > limits::answer_bytes)
                throw Refused(fmt::format("its headers pass the limit of {} MiB together",
                                          limits::answer_bytes >> 20));
            names_[path] = plain_name(fs::path(include).filename());
            waiting_.push_back({names_[path], path, text});
        }
        return names_[path];
    }

    static std::string read_header(const Piece& file) try {
        return file.item.read(limits::answer_bytes);
    } catch (const Refused& refusal) {
        throw Refused(fmt::format("it includes {}, and {}", file.item.path(), refusal.what()));
    }

    /// It ends as a header's does, so that it is never compiled by itself.
    std::string plain_name(std::string name) {
        constexpr std::size_t longest = 60;
        if (name.size() > longest) name.erase(0, name.size() - longest);
        const auto is_odd = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; };
        std::ranges::replace_if(name, is_odd, '_');
        if (kind_of_file(name) != FileKind::header) name += ".h";
        if (name.starts_with('.') || name.starts_with("labkit_")) name.insert(0, "_");
        std::string unique = name;
        for (int number = 2; exercises_file(unique) || !taken_.insert(unique).second; ++number)
            unique = fmt::format("{}_{}", number, name);
        return unique;
    }

    const Exercise& exercise_;
    const std::vector<Piece>& others_;
    const std::vector<Piece>& chosen_;
    std::set<std::string> written_;  ///< The file name of each include so far.
    std::deque<Found> waiting_;
    std::map<std::string, std::string> names_;  ///< By path in the download.
    std::set<std::string> taken_;
    std::size_t searches_ = 0;
    std::uint64_t bytes_ = 0;
    WithHeaders result_;
};

}  // namespace

WithHeaders with_headers(const Exercise& exercise, const std::map<std::string, Piece>& own,
                         const std::vector<Piece>& others, const Chosen& chosen) {
    constexpr int most_copies = 20;
    WithHeaders found = HeaderSearch(exercise, others, chosen.headers).follow(own);
    if (found.included_as.empty()) return found;
    // Files with the same code are different answers if they lie beside different headers.
    for (int copies = 0; const auto& [name, file] : own) {
        const std::string code = outline_of(file).code;
        for (const Piece& copy : chosen.own.contains(name) ? chosen.own.at(name) : others) {
            if (copy.item.path() == file.item.path() || outline_of(copy).code != code ||
                code.empty())
                continue;
            if (++copies > most_copies)
                throw Refused(fmt::format("there are more than {} copies of it", most_copies));
            std::map<std::string, Piece> swapped = own;
            swapped.at(name) = copy;
            Texts texts = HeaderSearch(exercise, others, chosen.headers).follow(swapped).texts;
            texts[name] = found.texts[name];
            if (are_same_texts(texts, found.texts)) continue;
            throw Refused(fmt::format("{} has the same code as {}, but other headers",
                                      copy.item.path(), file.item.path()));
        }
    }
    return found;
}

}  // namespace cudalab::grading
