/// @file
/// The labs and their exercises, as their `lab.toml` files describe them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/files.hpp"
#include "simulator/card.hpp"

namespace cudalab {

struct Exercise {
    /// The assignment that a handout has it for.
    struct Setting {
        std::string assignment;
        std::string deadline;  ///< For people to read; empty if there is none.
        double marks = 0;
        double assignment_marks = 0;
    };

    std::string name;
    std::string title;
    std::string lab;
    std::string lab_title;
    int points = 0;
    std::vector<std::string> hints;
    /// Further builds by name, each a list of `NAME` or `NAME=VALUE` macros to define.
    std::map<std::string, std::vector<std::string>> builds;
    bool counts_traffic = false;  ///< Whether its tests also need an optimised build.
    const sim::Card* card = &sim::default_card;
    fs::path lesson;
    fs::path starter;        ///< A file, or a folder that also holds the given files.
    fs::path solution;       ///< A file, or a folder.
    fs::path tests;          ///< Its Catch2 file, or its cases file.
    fs::path known_answers;  ///< Right and wrong answers that prove the tests. It need not exist.
    fs::path driver;         ///< Empty if it has none.
    fs::path timing;         ///< The code that times it on a GPU; empty if it has none.
    bool is_instructors = false;  ///< Whether it comes from outside the workbook.
    /// The learner's files, if its answer is a folder. If not, that is one file, `NAME.cu`.
    std::vector<std::string> files;
    /// The other files below the starter's folder. They always come from there.
    std::vector<std::string> given;
    bool is_program = false;             ///< Whether its tests run its own `main`.
    std::vector<std::string> arguments;  ///< For a program that is run by hand, and given none.
    std::vector<std::string> sources;    ///< Those that are compiled, if the lab file says.
    std::vector<std::string> nvcc_flags;
    /// The files of the cases that are not hidden, from their data folder. A workspace gets copies.
    std::vector<std::string> samples;
    std::optional<Setting> setting;

    bool is_folder() const { return !files.empty(); }
    /// What its answer is called in a lab's folder.
    std::string file_name() const { return is_folder() ? name : name + ".cu"; }
    /// The names of the learner's files.
    std::vector<std::string> own_files() const {
        return is_folder() ? files : std::vector{file_name()};
    }
    /// Where one of those lies, in an answer that is named by its folder or by any of its files.
    fs::path file_in(const fs::path& answer, const std::string& file) const;
};

class Catalogue {
public:
    /// Reads every folder of `labs` that has a `lab.toml`, in order of name.
    /// @throws UsageError naming the file and line of a mistake.
    Catalogue(const fs::path& labs, const fs::path& solutions);

    /// Adds an instructor's folder of labs after the others. Adding it again changes nothing.
    /// References to exercises do not survive this.
    /// @throws UsageError naming the file and line of a mistake.
    void add_own_labs(const fs::path& labs);

    /// Gives every exercise this card, whatever its lab says.
    void use_card(const sim::Card& card) {
        for (Exercise& exercise : exercises_) exercise.card = &card;
    }

    /// In the order of the course.
    const std::vector<Exercise>& exercises() const { return exercises_; }

    /// @throws UsageError, suggesting the nearest name.
    const Exercise& exercise(const std::string& name) const;

    /// The exercise, or those of the lab, that a name means. A lab's number or word is enough.
    /// @throws UsageError, suggesting the nearest name.
    std::vector<const Exercise*> select(const std::string& name) const;

private:
    void add(std::vector<Exercise> lab);

    std::vector<Exercise> exercises_;
};

/// What `--card` and `lab.toml` take.
std::vector<std::string> card_ids();

/// The headers in a test file's folder, which it may include, in order of name.
std::vector<fs::path> headers_beside(const fs::path& tests);
/// Those of them that it includes, and that those include in turn.
std::vector<fs::path> headers_used_by(const fs::path& tests);

}  // namespace cudalab
