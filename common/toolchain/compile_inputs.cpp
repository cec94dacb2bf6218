#include "toolchain/compile_inputs.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "toolchain/messages.hpp"

namespace cudalab {
namespace {

/// The words of one line of a make rule, without their escapes.
std::vector<std::string> words_of_rule(std::string_view line) {
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            words.back() += line[++at];
        } else if (line[at] == ' ') {
            words.emplace_back();
        } else {
            words.back() += line[at];
        }
    }
    std::erase(words, "");
    return words;
}

void read_rules_and_links(const std::string& output, InputReport& report) {
    std::istringstream lines(output);
    bool is_continued = false;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t target_end = line.find(".o: ");
        if (const auto tried = messages::file_tried_by_linker.first_in(line)) {
            report.linked.emplace_back(tried->at(1));
        } else if (is_continued || (target_end != std::string::npos && report.linked.empty())) {
            if (!is_continued) {
                report.passes.emplace_back();
                line.erase(0, target_end + 3);
            }
            is_continued = line.ends_with('\\');
            if (is_continued) line.pop_back();
            std::ranges::move(words_of_rule(line), std::back_inserter(report.passes.back()));
        }
    }
}

/// Returns the lines that are about something else.
std::string read_search_path(const std::string& errors, InputReport& report) {
    std::string rest;
    std::istringstream lines(errors);
    bool is_in_list = false;
    const auto add = [&](const std::string& folder) {
        if (std::ranges::count(report.search_path, folder) == 0)
            report.search_path.push_back(folder);
    };
    for (std::string line; std::getline(lines, line);) {
        if (messages::search_list_start.is_in(line)) {
            is_in_list = true;
        } else if (messages::search_list_end.is_in(line)) {
            is_in_list = false;
        } else if (is_in_list && line.starts_with(' ')) {
            add(line.substr(1));
        } else if (const auto folder = messages::folder_not_searched.first_in(line)) {
            add(std::string(folder->at(1)));
        } else if (!messages::remark.is_in(line)) {
            rest += line + "\n";
        }
    }
    return rest;
}

std::string with_slash(const std::string& folder) {
    return folder.ends_with('/') ? folder : folder + "/";
}

/// Whether each folder that is searched is the user's. g++ may name a file by its real path, so
/// each is there under its own real path too.
std::map<std::string, bool> owners_of(const std::vector<std::string>& search_path,
                                      const std::set<std::string>& named) {
    std::map<std::string, bool> is_users;
    for (const std::string& folder : search_path) {
        const bool was_named = named.contains(folder) || named.contains(with_slash(folder));
        std::error_code missing;
        const fs::path real = fs::canonical(folder, missing);
        is_users[with_slash(folder)] |= was_named;
        if (!missing) is_users[with_slash(real)] |= was_named;
    }
    return is_users;
}

/// The path that would have to appear, or change, for `name` to be found in `folder`.
std::string place_for(const std::string& name, const std::string& folder) {
    const std::size_t slash = name.find('/');
    const std::string first = folder + name.substr(0, slash);
    std::error_code closed_to_us;
    return slash == std::string::npos || fs::exists(first, closed_to_us) ? folder + name : first;
}

}  // namespace

std::vector<std::string> reporting_flags() {
    return {"-MD", "-MF", "-", "-Xpreprocessor", "-v"};
}

InputReport take_input_report(Finished& finished) {
    InputReport report;
    read_rules_and_links(std::exchange(finished.output, ""), report);
    finished.errors = read_search_path(finished.errors, report);
    return report;
}

CompileInputs inputs_of(const InputReport& report, const std::set<std::string>& named,
                        std::chrono::nanoseconds started) {
    std::set<std::string> read;
    for (const auto& pass : report.passes) read.insert(pass.begin(), pass.end());
    std::map<std::string, bool> folders = owners_of(report.search_path, named);

    CompileInputs inputs;
    bool is_certain = !read.empty() && !folders.empty();
    const auto stamp = [&](const std::string& path) {
        is_certain &= inputs.stamps.add(path, started);
    };
    for (const std::string& file : read) {
        stamp(file);
        // The innermost folder that holds it comes last.
        bool is_users = true;
        for (const auto& [folder, is_users_folder] : folders) {
            if (file.starts_with(folder)) is_users = is_users_folder;
        }
        if (is_users) inputs.users_files.insert(file);
    }
    for (const std::string& file : inputs.users_files) {
        is_certain &= fs::is_regular_file(file) && !has_unreported_inputs(read_file(file));
        // A name in quotes is first looked for beside the file that includes it.
        folders.emplace(file.substr(0, file.rfind('/') + 1), true);
    }

    // A new header can hide one that was read. The toolchain's folders seldom change, so any change
    // in them counts. The user's change all the time, so there each name is watched.
    std::set<std::string> names;
    for (const std::string& file : read) {
        for (const auto& [folder, is_users] : folders) {
            if (file.starts_with(folder)) names.insert(file.substr(folder.size()));
        }
    }
    for (const auto& [folder, is_users] : folders) {
        if (!is_users) {
            stamp(folder);
            continue;
        }
        for (const std::string& name : names) stamp(place_for(name, folder));
    }

    for (const std::string& file : report.linked) stamp(file);
    for (const std::string& path : named) {
        std::error_code closed_to_us;
        if (fs::is_regular_file(path, closed_to_us)) stamp(path);
    }
    if (!is_certain) inputs.stamps = Stamps::never_current();
    return inputs;
}

bool has_unreported_inputs(const std::string& source) {
    return std::ranges::any_of(
        std::array{"__has_include", "__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin", ".include"},
        [&](const char* word) { return source.find(word) != std::string::npos; });
}

std::vector<std::string> device_only_headers(const InputReport& report) {
    if (report.passes.size() < 2) return {};
    // nvcc runs the two in either order, and the device's reads more.
    const auto& [host, device] = std::ranges::minmax(report.passes[0], report.passes[1], {},
                                                     &std::vector<std::string>::size);
    std::set<std::string> still_to_come(device.begin(), device.end());
    std::vector<std::string> headers;
    auto next_for_host = host.begin();
    for (const std::string& file : device) {
        while (next_for_host != host.end() && !still_to_come.contains(*next_for_host))
            ++next_for_host;
        const bool is_new = still_to_come.erase(file) != 0;
        if (is_new && (next_for_host == host.end() || *next_for_host != file))
            headers.push_back(file);
    }
    return headers;
}

}  // namespace cudalab
