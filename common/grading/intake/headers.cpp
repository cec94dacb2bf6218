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
    HeaderSearch(const Exercise& exercise, const std::vector<Piece>& others)
        : exercise_(exercise), others_(others) {}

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
        for (const auto& [written, is_quoted] : includes_in(file.text)) {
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

    /// A platform may drop the folders and add a suffix, so the path is only the first choice.
    std::vector<const Piece*> candidates_for(const fs::path& include, const fs::path& from) const {
        const std::string path = (from.parent_path() / include).lexically_normal();
        const std::string ending = "/" + include.lexically_normal().string();
        const std::string name = include.filename();
        const std::vector<std::function<bool(const Piece&)>> tests{
            [&](const Piece& file) { return file.item.path() == path; },
            [&](const Piece& file) { return file.item.path().ends_with(ending); },
            [&](const Piece& file) { return is_named_as(file.name, name); }};
        std::vector<const Piece*> fitting;
        for (const auto& fits : tests) {
            for (const Piece& file : others_)
                if (fits(file) && file.item.path() != from) fitting.push_back(&file);
            if (!fitting.empty()) break;
        }
        const auto has_other_name = [&](const Piece* file) { return file->name != name; };
        if (!std::ranges::all_of(fitting, has_other_name)) std::erase_if(fitting, has_other_name);
        return fitting;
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
            result_.paths.insert(file->item.path());
            if (file == files.front() || read_header(*file) == text) continue;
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
    std::deque<Found> waiting_;
    std::map<std::string, std::string> names_;  ///< By path in the download.
    std::set<std::string> taken_;
    std::size_t searches_ = 0;
    std::uint64_t bytes_ = 0;
    WithHeaders result_;
};

}  // namespace

WithHeaders with_headers(const Exercise& exercise, const std::map<std::string, Piece>& own,
                         const std::vector<Piece>& others) {
    return HeaderSearch(exercise, others).follow(own);
}

}  // namespace cudalab::grading
