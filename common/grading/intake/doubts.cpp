#include "grading/intake/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grading/intake/file_names.hpp"
#include "grading/names.hpp"
#include "toolchain/flag_paths.hpp"
#include "toolchain/outline.hpp"

namespace cudalab::grading {
namespace {

Outline starter_of(const Exercise& exercise) {
    return outline_of(read_answer(exercise, exercise.starter).text);
}

/// Weighs each of a student's other files against one exercise.
class Comparison {
public:
    Comparison(const Exercise& exercise, const std::optional<Outline>& answer,
               const Assignment& assignment)
        : exercise_(exercise), answer_(answer), assignment_(assignment) {}

    bool is_attempted() const {
        return answer_ && !answer_->code.empty() && answer_->code != starter_.code;
    }

    bool might_be_answer(const Inspected& file) const {
        if (file.exercise == &exercise_ || file.part_of.contains(&exercise_)) return false;
        if (file.exercise != nullptr) return holds_two_answers(file, file.exercise->name);
        // A header that other answers include has a purpose already.
        if (!file.part_of.empty() && !has_near_name(file))
            return !is_attempted() && has_new_version(file.outline);
        if (!is_attempted()) return !is_accounted_for(file);
        if (is_for_other_exercise(file.name, assignment_))
            return is_misfiled(file, fs::path(file.name).stem());
        // A backup is older than the file beside it.
        return !file.is_tools_copy && !is_editors_backup(file.name) &&
               (file.is_unread || is_rival(file));
    }

    /// Whether a file has one of the starter's functions, and is not known to be a mere copy.
    bool might_be_correction(const Inspected& file) const {
        if (!answer_ || !is_attempted() || file.exercise == &exercise_ ||
            file.part_of.contains(&exercise_) || file.is_tools_copy || is_editors_backup(file.name))
            return false;
        if (file.exercise != nullptr) return !stray_versions(file, file.exercise->name).empty();
        if (is_for_other_exercise(file.name, assignment_))
            return !stray_versions(file, fs::path(file.name).stem()).empty();
        const Outline& outline = file.outline;
        if (is_other_work(file) || outline.code == answer_->code || outline.code == starter_.code ||
            starters_functions_in(outline) == 0)
            return false;
        // A notebook, a report or a test program has more than the answer, even if it only quotes
        // it.
        const bool may_quote = kind_of_file(file.name) == FileKind::other ||
                               (outline.has_main && !exercise_.is_program);
        return !may_quote || differs_from_answer(outline, *answer_);
    }

private:
    std::size_t starters_functions_in(const Outline& outline) const {
        return std::ranges::count_if(starter_.functions, [&](const auto& function) {
            return outline.functions.contains(function.first);
        });
    }

    /// This exercise's functions of which another exercise's file has a new version. A helper that
    /// its own functions use is not one, though it may have the same name.
    std::vector<std::string> stray_versions(const Inspected& file, const std::string& other) const {
        const std::set<std::string> its_own =
            file.outline.reached_from(assignment_.course_exercises.at(other));
        std::vector<std::string> names;
        for (const auto& [name, body] : file.outline.functions)
            if (is_new_version(name, body) && !its_own.contains(name)) names.push_back(name);
        return names;
    }

    /// Whether a text defines something in another way, or gives the answer something that it
    /// lacks.
    bool differs_from_answer(const Outline& outline, const Outline& answer) const {
        const std::set<std::string> needed =
            outline.reached_from(assignment_.course_exercises.at(exercise_.name));
        return std::ranges::any_of(outline.definitions, [&](const auto& definition) {
            const auto own = answer.definitions.find(definition.first);
            return own == answer.definitions.end() ? needed.contains(definition.first)
                                                   : own->second != definition.second;
        });
    }

    static bool has(const Outline& outline, const std::string& name, const std::string& body) {
        const auto found = outline.functions.find(name);
        return found != outline.functions.end() && found->second == body;
    }

    /// Whether a file's name holds the exercise's, or that of one of the learner's files.
    bool has_near_name(const Inspected& file) const {
        return resembles(file.name, exercise_.name) ||
               std::ranges::any_of(exercise_.files, [&](const fs::path& own) {
                   return resembles(file.name, own.stem());
               });
    }

    /// Whether a function is the starter's, with a body that is in neither starter nor answer.
    bool is_new_version(const std::string& name, const std::string& body) const {
        return starter_.functions.contains(name) && !has(starter_, name, body) &&
               !(answer_ && has(*answer_, name, body));
    }

    bool has_new_version(const Outline& outline) const {
        return std::ranges::any_of(outline.functions, [&](const auto& function) {
            return is_new_version(function.first, function.second);
        });
    }

    /// Whether another exercise's file has a function that is missing from this exercise's.
    bool holds_two_answers(const Inspected& file, const std::string& other) const {
        return std::ranges::any_of(stray_versions(file, other), [&](const std::string& name) {
            return !is_attempted() || !answer_->functions.contains(name);
        });
    }

    /// The same for a file that is not graded. One that does its own job may borrow a helper from
    /// this exercise, so it must have all of the starter's functions.
    bool is_misfiled(const Inspected& file, const std::string& other) const {
        return holds_two_answers(file, other) &&
               (!has_function_of(other, file, assignment_) ||
                starters_functions_in(file.outline) == starter_.functions.size());
    }

    /// Whether a file is the work for another exercise, going by both its name and its functions.
    bool is_other_work(const Inspected& file) const {
        return std::ranges::any_of(assignment_.course_exercises, [&](const auto& exercise) {
            const auto& [other, functions] = exercise;
            return other != exercise_.name &&
                   (functions.empty() ? file.name.find(".cu") != std::string::npos
                                      : has_function_of(other, file, assignment_)) &&
                   resembles(file.name, other) && !is_misfiled(file, other);
        });
    }

    /// With no attempt to go by, any file may be the answer unless we know what else it is.
    bool is_accounted_for(const Inspected& file) const {
        if (!file.has_content) return true;
        if (file.is_unread || file.is_opaque) return false;
        const Outline& outline = file.outline;
        // Exercises share the names of functions, and a workspace holds every exercise.
        if (is_other_work(file)) return answer_ || !has_new_version(outline);
        if (file.is_tools_copy && !has_near_name(file)) return !has_new_version(outline);
        const auto is_starter_of = [&](const Task& task) {
            return outline.code == starter_of(task.exercise).code;
        };
        return !outline.code.empty() && std::ranges::any_of(assignment_.tasks, is_starter_of);
    }

    /// Whether a file is another version of an answer that was attempted.
    bool is_rival(const Inspected& file) const {
        if (has_new_version(file.outline)) return true;
        const Outline& outline = file.outline;
        const bool is_test_program =
            std::ranges::any_of(exercise_.own_files(), [&](const std::string& name) {
                return name.ends_with(".cu") && outline.includes.contains(folded(name));
            });
        const bool is_copy =
            outline.code == starter_.code || (answer_ && outline.code == answer_->code);
        // An outline leaves out `main`, which may be all that a program has.
        const bool has_code =
            exercise_.is_program ? !outline.code.empty() : !outline.functions.empty();
        // As in `shapes.cuh.new`.
        const bool is_named_as_source =
            is_source(file.name) || (!file.is_opaque && is_source(fs::path(file.name).stem()));
        return has_near_name(file) && is_named_as_source && !is_test_program && !is_copy &&
               (file.is_opaque || has_code);
    }

    const Exercise& exercise_;
    const std::optional<Outline>& answer_;
    const Assignment& assignment_;
    Outline starter_ = starter_of(exercise_);
};

/// How many folders up and down lead from one file to the other.
std::ptrdiff_t steps_between(const Inspected& from, const Inspected& to) {
    const fs::path way = fs::path(to.path).lexically_relative(fs::path(from.path).parent_path());
    return std::distance(way.begin(), way.end());
}

/// The student's other programs that include `file`, and neither `header` nor one beside them.
/// @param paths Those of all the files.
std::vector<const Inspected*> other_users_of(const Inspected& file, const Inspected& header,
                                             const Exercise& exercise,
                                             const std::vector<Inspected>& files,
                                             const std::set<std::string>& paths) {
    std::vector<const Inspected*> users;
    for (const Inspected& user : files) {
        if (&user == &file || user.is_tools_copy || user.part_of.contains(&exercise)) continue;
        const auto means_file = [&](const std::string& name) {
            if (!is_named_as(file.name, name)) return false;
            const std::string beside = fs::path(user.path).replace_filename(file.name);
            return (beside == file.path || !paths.contains(beside)) &&
                   (!is_named_as(header.name, name) ||
                    steps_between(user, file) < steps_between(user, header));
        };
        if (std::ranges::any_of(user.outline.includes, means_file)) users.push_back(&user);
    }
    return users;
}

}  // namespace

bool has_function_of(const std::string& exercise, const Inspected& file,
                     const Assignment& assignment) {
    return std::ranges::any_of(
        assignment.course_exercises.at(exercise),
        [&](const std::string& function) { return file.outline.functions.contains(function); });
}

std::string doubt_about_headers(const Exercise& exercise, const Answer& answer,
                                const std::vector<Inspected>& files) {
    Outline defined = outline_of(answer.text);
    for (const auto& [name, given] : sources_of(exercise, answer, {}).files)
        defined.functions.merge(outline_of(given.text).functions);
    for (const auto& [name, header] : answer.files) {
        if (std::ranges::count(exercise.own_files(), name) != 0) continue;
        const std::vector<std::string_view> words = words_of(header.text);
        for (const Inspected& file : files) {
            if (file.is_tools_copy || !is_source(file.name)) continue;
            for (const auto& [function, body] : file.outline.functions) {
                if (defined.functions.contains(function) ||
                    std::ranges::count(words, function) == 0)
                    continue;
                // A header may also declare what only another answer needs.
                if (std::ranges::count(words_of(answer.text), function) < 2) continue;
                return fmt::format(
                    "{} declares {}, which is in {}, but only files that an answer "
                    "includes are compiled.",
                    name, function, file.path);
            }
        }
    }
    return "";
}

bool may_replace(const std::string& name, const Outline& outline, const std::string& included_as,
                 const Outline& header) {
    if (is_named_as(name, included_as)) return true;
    // A program that tries the header out is no version of it.
    if (is_editors_backup(name) || outline.has_main ||
        outline.includes.contains(folded(included_as)))
        return false;
    bool shares_a_name = false;
    for (const auto& [defined, value] : outline.definitions) {
        const auto old = header.definitions.find(defined);
        if (old == header.definitions.end()) continue;
        if (old->second != value) return true;
        shares_a_name = true;
    }
    const bool only_names_can_tell = outline.definitions.empty() || header.definitions.empty();
    return name.starts_with(included_as + ".") ||
           (kind_of_file(name) == FileKind::header && (shares_a_name || only_names_can_tell) &&
            resembles(fs::path(name).stem(), fs::path(included_as).stem()));
}

VersionDoubts doubts_about_versions(const Exercise& exercise,
                                    const std::map<std::string, std::string>& headers,
                                    const std::vector<Inspected>& files,
                                    const Assignment& assignment) {
    if (headers.empty()) return {};
    std::set<std::string> paths;
    for (const Inspected& file : files) paths.insert(file.path);
    VersionDoubts doubts;
    for (const auto& [path, included_as] : headers) {
        const auto header = std::ranges::find(files, path, &Inspected::path);
        if (header == files.end()) continue;
        for (const Inspected& file : files) {
            if (file.part_of.contains(&exercise) || file.exercise != nullptr ||
                file.is_tools_copy || !file.has_content ||
                (file.is_opaque && !is_source(file.name)) ||
                is_for_other_exercise(file.name, assignment) ||
                file.outline.code == header->outline.code)
                continue;
            const bool is_alike =
                may_replace(file.name, file.outline, included_as, header->outline);
            // A correction can change anything, so no comparison rules out an unused header.
            if (!is_alike && (kind_of_file(file.name) != FileKind::header ||
                              is_editors_backup(file.name) || !doubts.possible.empty()))
                continue;
            const auto users = other_users_of(file, *header, exercise, files, paths);
            // It belongs to a version of the answer that was passed over.
            if (std::ranges::count(users, &exercise, &Inspected::exercise) != 0) continue;
            const bool is_unused = users.empty();
            if (is_alike && is_unused) {
                doubts.likely =
                    fmt::format("It is not clear which header is meant by {}: {} and {} differ.",
                                included_as, shortened(path, 200), shortened(file.path, 200));
                return doubts;
            }
            if (!is_alike && !is_unused) continue;
            doubts.possible = fmt::format(
                "It is not clear which header is meant: the answer loses marks with {}, and {} may "
                "be a corrected one. Hand in only the header that is meant, or ask staff to choose "
                "it.",
                shortened(path, 200), shortened(file.path, 200));
        }
    }
    return doubts;
}

std::string doubt_if_marks_lost(const Exercise& exercise, const std::optional<Outline>& answer,
                                const std::vector<Inspected>& files, const Assignment& assignment) {
    const Comparison comparison(exercise, answer, assignment);
    for (const Inspected& file : files) {
        if (!comparison.might_be_correction(file)) continue;
        return fmt::format(
            "It is not clear which file is the answer: {} loses marks, and {} may be a corrected "
            "one. Hand in only the file that is meant, or ask staff to choose it.",
            in_a_list(exercise.own_files()), shortened(file.path, 200));
    }
    return "";
}

std::string doubt_about(const Exercise& exercise, const std::optional<Outline>& answer,
                        const std::vector<Inspected>& files, const Assignment& assignment) {
    const Comparison comparison(exercise, answer, assignment);
    const std::string name = in_a_list(exercise.own_files());
    std::vector<std::string> paths;
    for (const Inspected& file : files) {
        if (comparison.might_be_answer(file)) paths.push_back(shortened(file.path, 200));
    }
    if (paths.empty()) return "";
    const std::string others = in_a_list(paths, 5);
    if (comparison.is_attempted()) {
        return fmt::format(
            "It is not clear which file is the answer: {} may hold another version of "
            "{}.",
            others, name);
    }
    return fmt::format("{}, but {} may hold the answer. It must be a plain text file named {}.",
                       answer ? name + " has no new code" : "There is no " + name, others, name);
}

}  // namespace cudalab::grading
