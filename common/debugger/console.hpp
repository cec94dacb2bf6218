/// @file
/// The commands that are typed, in a terminal or in an editor's debug console.
#pragma once

#include "debugger/session.hpp"
#include "report/text.hpp"

namespace cudalab::debugger {

class Console {
public:
    struct Outcome {
        std::string text;          ///< Whole lines.
        std::optional<Stop> stop;  ///< If the focus may have moved.
        bool quits = false;
        bool repeats = false;  ///< Whether Enter alone should do it again.
    };

    Console(Session& session, report::Style style) : session_(session), style_(std::move(style)) {}

    /// @throws UsageError, and Interrupted.
    Outcome execute(const std::string& line);

    /// In its long form or a short one.
    static bool is_command(const std::string& name) { return entry_named(name) != nullptr; }
    /// What a word that is being typed could become.
    std::vector<std::string> completions(const std::string& word, bool is_first);

private:
    struct Entry;
    static const std::vector<Entry>& entries();
    static const Entry* entry_named(const std::string& name);
    static std::vector<std::string> command_names();

    Outcome moved(const Stop& stop);
    Outcome repeated(const std::string& count, const std::function<Stop()>& step);
    std::string whereabouts(bool with_heading) const;
    std::string source_line(const Line& line, bool is_current) const;
    std::string frame_text(std::size_t number) const;
    std::string value_text(const std::string& expression, char base);

    Outcome set_breakpoint(const std::string& words);
    Outcome remove_points(const std::string& words);
    Outcome change_focus(const std::string& words);
    Outcome choose_frame(std::int64_t number);
    Outcome info(const std::string& topic);
    Outcome list(const std::string& words) const;
    static Outcome help(const std::string& topic);

    Session& session_;
    report::Style style_;
    char base_ = 0;  ///< Of the command that is running.
    std::vector<std::pair<std::string, char>> displays_;
    std::string heading_;  ///< The thread and function that were last named.
};

}  // namespace cudalab::debugger
