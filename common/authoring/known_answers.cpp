#include "authoring/known_answers.hpp"

#include "base/toml_reading.hpp"

namespace cudalab {
namespace {

using namespace toml_reading;

constexpr int answers_format = 1;
constexpr int unmarked_format = 1;

Texts edited(Texts files, const toml::node& edits) {
    if (!edits.is_array()) refuse(edits.source(), "'replace' must be a list of [old, new] pairs");
    for (const toml::node& edit : *edits.as_array()) {
        const std::vector<std::string> pair = strings(edit);
        if (pair.size() != 2) refuse(edit.source(), "an edit is a pair: [old, new]");
        int places = 0;
        for (auto& [name, text] : files) {
            const std::size_t at = text.find(pair[0]);
            if (at == std::string::npos) continue;
            places += at == text.rfind(pair[0]) ? 1 : 2;
            text.replace(at, pair[0].size(), pair[1]);
        }
        if (places != 1) {
            refuse(edit.source(),
                   fmt::format("{:?} must occur exactly once in the solution, but {}", pair[0],
                               places == 0 ? "is not there" : "recurs"));
        }
    }
    return files;
}

/// `source` is the text of the only file, or a table of texts by their files' names.
Texts rewritten(Texts files, const toml::table& answer) {
    const toml::node& source = *answer.get("source");
    if (const toml::table* texts = source.as_table()) {
        std::vector<std::string> names;
        for (auto& [name, text] : files) {
            names.push_back(name);
            if (texts->contains(name)) text = required<std::string>(*texts, name);
        }
        allow_only(*texts, names);
    } else if (files.size() == 1) {
        files.begin()->second = required<std::string>(answer, "source");
    } else {
        refuse(source.source(), fmt::format("there are several files, so say which this is, as in "
                                            "source.\"{}\" = ...",
                                            files.begin()->first));
    }
    return files;
}

KnownAnswer known_answer_in(const toml::table& table, const Texts& solution, bool is_wrong) {
    allow_only(table, {"name", "source", "replace", "says", "test", "finding"});
    if (table.contains("source") == table.contains("replace"))
        refuse(table.source(), "an answer needs either 'source' or 'replace'");
    const auto text_of = [&](const char* key, bool is_required) {
        return is_required || table.contains(key) ? required<std::string>(table, key) : "";
    };
    return {text_of("name", true),
            table.contains("source") ? rewritten(solution, table)
                                     : edited(solution, *table.get("replace")),
            text_of("says", is_wrong), text_of("test", false), text_of("finding", false)};
}

std::vector<const toml::table*> entries(const toml::table& file, const char* key) {
    std::vector<const toml::table*> tables;
    const toml::node* list = file.get(key);
    if (list == nullptr) return tables;
    if (!list->is_array_of_tables())
        refuse(list->source(), fmt::format("each of these starts with [[{}]]", key));
    for (const toml::node& entry : *list->as_array()) tables.push_back(entry.as_table());
    return tables;
}

}  // namespace

KnownAnswers read_known_answers(const Exercise& exercise) {
    if (!fs::exists(exercise.known_answers)) return {};
    const toml::table file =
        read_versioned(exercise.known_answers, answers_format, unmarked_format);
    allow_only(file, {"format", "right", "wrong", "harmless", "proved_elsewhere"});
    const Texts solution = read_answer(exercise, exercise.solution).texts();
    KnownAnswers answers;
    for (const toml::table* entry : entries(file, "right"))
        answers.right.push_back(known_answer_in(*entry, solution, false));
    for (const toml::table* entry : entries(file, "wrong"))
        answers.wrong.push_back(known_answer_in(*entry, solution, true));
    for (const toml::table* entry : entries(file, "harmless")) {
        allow_only(*entry, {"damage", "why"});
        required<std::string>(*entry, "why");
        answers.harmless.push_back(required<std::string>(*entry, "damage"));
    }
    if (const toml::node* names = file.get("proved_elsewhere")) {
        answers.proved_elsewhere = strings(*names);
        for (const std::string& name : answers.proved_elsewhere) {
            if (!solution.contains(name))
                refuse(names->source(), fmt::format("the solution has no file {:?}", name));
        }
    }
    return answers;
}

Texts files_to_damage(Texts solution, const KnownAnswers& known) {
    for (const std::string& name : known.proved_elsewhere) solution.erase(name);
    return solution;
}

}  // namespace cudalab
