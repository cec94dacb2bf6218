/// @file
/// An instructor's folder of submissions, graded by the real program.
#pragma once

#include <fmt/format.h>

#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>
#include <thread>

#include "grading/sheets/csv.hpp"
#include "support/support.hpp"

namespace cudalab::testing {

/// A program that runs while the test does something else. It is killed with the object.
class Background {
public:
    explicit Background(const std::vector<std::string>& words) {
        reproc::options options;
        options.redirect.err.type = reproc::redirect::pipe;
        options.stop.first = {reproc::stop::kill, reproc::infinite};
        // So that a test whose program waits for ever fails, and says why.
        options.deadline = std::chrono::minutes(5);
        REQUIRE(!process_.start(words, options));
    }

    Finished finish() {
        Finished finished;
        const std::error_code timed_out = reproc::drain(
            process_, reproc::sink::string(finished.output), reproc::sink::string(finished.errors));
        INFO(finished.output << finished.errors);
        REQUIRE(!timed_out);
        finished.status = process_.wait(reproc::infinite).first;
        return finished;
    }

private:
    reproc::process process_;
};

inline void wait_until(const std::function<bool()>& condition) {
    for (int tries = 0; !condition(); ++tries) {
        if (tries == 6000) FAIL("What the test waited for never happened.");
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

class Classroom {
public:
    using Words = std::vector<std::string>;
    using Marks = std::map<std::string, std::string>;

    /// Grades `squares` on the simulator, unless the arguments say otherwise.
    Words command(const Words& arguments = {}) const {
        Words words{program, "grade", submissions, "--out", out};
        const auto lacks = [&](const char* word) {
            return std::ranges::count(arguments, word) == 0;
        };
        if (lacks("--device")) words.insert(words.end(), {"--device", "cpu"});
        if (lacks("--lab") && lacks("--assignment"))
            words.insert(words.end(), {"--lab", "squares"});
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

    /// Returns what it printed, unwrapped.
    std::string grade(const Words& arguments = {}, int status = 0) const {
        const Finished finished = run({command(arguments)});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == status);
        return single_spaced(finished.output + finished.errors);
    }

    void hands_in(const std::string& student, const std::string& text) const {
        replace_file(submissions / student / "squares.cu",
                     fmt::format("// By {}\n{}", student, text));
    }

    /// One column of grades.csv, by student.
    Marks marks(const std::string& heading = "score") const {
        const grading::Sheet sheet(out / "grades.csv");
        const grading::Row& header = sheet.rows().front();
        Marks marks;
        for (const grading::Row& row : sheet.rows()) {
            if (&row != &header) marks[row[0]] = row[header.columns_named(heading).at(0)];
        }
        return marks;
    }

    std::set<fs::path> verdicts() const {
        std::error_code none_yet;
        std::set<fs::path> files(fs::directory_iterator(out / ".cudalab/verdicts", none_yet), {});
        std::erase_if(files, [](const fs::path& file) { return file.extension() != ".json"; });
        return files;
    }

    /// Answers to `squares`, worth 3 and 2.
    const std::string right =
        "__global__ void squares(int* data) { data[threadIdx.x] *= data[threadIdx.x]; }\n";
    const std::string one_thread =
        "__global__ void squares(int* data) {\n"
        "    for (int i = 0; i < 128 && threadIdx.x == 0; ++i) data[i] *= data[i];\n}\n";

    ScratchFolder scratch;
    fs::path program = program_path();
    const fs::path submissions = scratch.path() / "handed in";
    /// Its name would break a command that reached a shell, or a pattern of Slurm's.
    fs::path out = scratch.path() / "märks $HOME `id` 100%j";
};

}  // namespace cudalab::testing
