/// @file
/// Makes a download out of a list of files, and finds the submissions in it.
#pragma once

#include <zip.h>

#include "examples.hpp"
#include "grading/intake/download.hpp"

namespace cudalab::testing {

struct File {
    std::string path;
    std::string text;
    bool is_link = false;
};
using Files = std::vector<File>;

inline std::string zipped(const Files& files, const char* password = nullptr) {
    const ScratchFolder scratch;
    const fs::path path = scratch.path() / "files.zip";
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, text, is_link] : files) {
        const zip_int64_t index =
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
        zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
        if (is_link)
            zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, 0120777U << 16);
        if (password != nullptr) zip_file_set_encryption(zip, index, ZIP_EM_TRAD_PKWARE, password);
    }
    REQUIRE(zip_close(zip) == 0);
    return read_file(path);
}

struct Intake {
    /// Reads files as a folder, or as the zip that a platform gives.
    const grading::Download& read(const Files& files, bool as_zip = false) {
        source = scratch.path() / std::to_string(++reads) / (as_zip ? "class.zip" : "class");
        if (as_zip) {
            replace_file(source, zipped(files));
        } else {
            for (const auto& [path, text, is_link] : files) {
                fs::create_directories((source / path).parent_path());
                is_link ? fs::create_symlink(text, source / path)
                        : replace_file(source / path, text);
            }
        }
        download = grading::find_submissions(source, assignment, source.parent_path() / "answers");
        return download;
    }

    /// "NAME (ID) SQUARES ROUND_TRIP" for each student, with - for missing and ? for not graded.
    std::string found(const Files& files, bool as_zip = false) {
        std::string text;
        for (const grading::Submission& each : read(files, as_zip).submissions) {
            text +=
                each.student.name + " (" + each.student.id + (each.flagged_late ? ", late)" : ")");
            for (const char* exercise : {"squares", "round_trip"}) {
                const auto answer = each.answers.find(exercise);
                text += answer == each.answers.end()      ? (each.problem.empty() ? " -" : " ?")
                        : !answer->second.problem.empty() ? " ?"
                        : answer->second.file.empty()     ? " -"
                                                          : " " + read_file(answer->second.file);
            }
            text += "\n";
        }
        return text;
    }

    ScratchFolder scratch;
    grading::Assignment assignment = small_assignment();
    int reads = 0;
    fs::path source;
    grading::Download download;
};

inline Files below(const std::string& folder, Files files) {
    for (File& file : files) file.path.insert(0, folder);
    return files;
}

}  // namespace cudalab::testing
