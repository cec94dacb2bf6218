#include "debugger/adapter.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "debugger/console.hpp"
#include "debugger/editor_view.hpp"

namespace cudalab::debugger {
namespace {

const char* reason_for_editors(Stop::Reason reason) {
    switch (reason) {
        case Stop::Reason::entry: return "entry";
        case Stop::Reason::breakpoint: return "breakpoint";
        case Stop::Reason::watch: return "data breakpoint";
        case Stop::Reason::mistake: return "exception";
        case Stop::Reason::pause: return "pause";
        default: return "step";
    }
}

Json capabilities() {
    Json all{{"exceptionBreakpointFilters",
              Json::array(
                  {{{"filter", "nan"}, {"label", "A new NaN or infinity"}, {"default", false}}})}};
    for (const char* name :
         {"supportsConfigurationDoneRequest", "supportsConditionalBreakpoints",
          "supportsFunctionBreakpoints", "supportsDataBreakpoints", "supportsStepBack",
          "supportsEvaluateForHovers", "supportsExceptionInfoRequest", "supportsTerminateRequest"})
        all[name] = true;
    return all;
}

/// A session, and its two fronts within an editor.
struct Launched {
    Launched(Subject subject, Audience audience)
        : session(std::move(subject), std::move(audience)) {}

    Session session;
    EditorView view{session};
    Console console{session, {}};
};

class Adapter {
public:
    explicit Adapter(const SubjectMaker& make_subject) : make_subject_(make_subject) {}

    void serve() {
        while (const std::optional<Json> request = link_.next_request()) {
            const bool is_last = request->at("command") == "disconnect";
            if (is_last) launched_.reset();
            answer(*request);
            if (is_last) return;
        }
    }

private:
    using Motion = std::function<Stop()>;

    void answer(const Json& request) {
        const std::string command = request.at("command");
        try {
            link_.respond(request, body_for(command, request.at("arguments")));
        } catch (const Unbuilt& unbuilt) {
            print(unbuilt.report, "stderr");
            link_.refuse(request, "There is nothing to debug. The debug console says why.", true);
        } catch (const Json::exception& error) {
            link_.refuse(request,
                         fmt::format("The arguments of {} are wrong: {}", command, error.what()),
                         true);
        } catch (const std::runtime_error& error) {
            link_.refuse(request, error.what(), command == "launch");
        } catch (const Interrupted&) {
            link_.refuse(request, "cancelled");
        }
        // An editor expects the response before the events that follow from it.
        if (const auto sequel = std::exchange(sequel_, nullptr)) sequel();
    }

    Json body_for(const std::string& command, const Json& arguments) {
        using enum Search::Stride;
        static const std::map<std::string, Search::Stride> strides{
            {"next", over}, {"stepIn", into}, {"stepOut", out}};
        if (command == "initialize") return initialize(arguments);
        if (command == "launch") return launch(arguments);
        if (command == "disconnect" || command == "pause") return Json::object();
        if (command == "terminate") return terminate();
        if (command == "attach")
            throw UsageError("cudalab starts the program itself. Use a launch request.");
        if (!launched_ && command == "threads") return {{"threads", Json::array()}};
        if (!launched_) throw UsageError("No program has been launched.");

        Session& session = launched_->session;
        EditorView& view = launched_->view;
        if (command == "threads") return view.threads();
        if (command == "stackTrace") return view.stack_trace(arguments);
        if (command == "scopes") return view.scopes(arguments);
        if (command == "variables") return view.variables(arguments);
        if (command == "evaluate") return evaluate(arguments);
        if (command == "exceptionInfo")
            return {
                {"exceptionId", "cudalab"}, {"description", latest_text_}, {"breakMode", "always"}};
        if (command == "setBreakpoints") return set_line_breakpoints(arguments);
        if (command == "setFunctionBreakpoints") {
            return replace_points("functions", arguments.at("breakpoints"), [&](const Json& one) {
                return session.add_breakpoint(one.at("name"), one.value("condition", ""));
            });
        }
        if (command == "setExceptionBreakpoints") {
            return replace_points("exceptions", arguments.at("filters"),
                                  [&](const Json&) { return session.points().add_nan_catch(); });
        }
        if (command == "dataBreakpointInfo") return data_breakpoint_info(arguments);
        if (command == "setDataBreakpoints") return set_data_breakpoints(arguments);
        if (command == "configurationDone")
            return then_move(
                [this, &session] { return stops_on_entry_ ? session.start() : session.run(); });
        if (command == "continue") {
            then_move([&session] { return session.resume(); });
            return {{"allThreadsContinued", true}};
        }
        if (command == "reverseContinue")
            return then_move([&session] { return session.resume_backwards(); });
        if (command == "stepBack" || strides.contains(command)) {
            view.choose_thread(arguments);
            return then_move([&session, command] {
                return command == "stepBack" ? session.step_backwards(over)
                                             : session.step(strides.at(command));
            });
        }
        throw UsageError(fmt::format("cudalab has no request {:?}.", command));
    }

    static Json initialize(const Json& arguments) {
        if (!arguments.value("linesStartAt1", true) ||
            arguments.value("pathFormat", "path") != "path")
            throw UsageError("cudalab needs lines that count from 1, and plain paths.");
        return capabilities();
    }

    Json launch(const Json& arguments) {
        const auto list = [&](const char* name) {
            return arguments.value(name, std::vector<std::string>{});
        };
        launched_.reset();
        points_.clear();
        if (arguments.contains("cwd")) fs::current_path(arguments.at("cwd").get<std::string>());
        stops_on_entry_ = arguments.value("stopOnEntry", false);
        Subject subject =
            make_subject_({arguments.value("program", ""), list("files"), list("args"),
                           arguments.value("build", ""), list("nvcc"), arguments.value("test", ""),
                           arguments.value("input", "")});
        print(subject.introduction +
              "Host code is not stepped. The terminal's commands work here too: type `help`.\n");
        launched_ = std::make_unique<Launched>(
            std::move(subject),
            Audience{[this](const std::string& text) { print(text); },
                     [this](std::string_view text) { print(std::string(text), "stdout"); },
                     link_.descriptor(), [this] { return link_.wants_to_interrupt(); }});
        // Only now can a breakpoint be placed.
        sequel_ = [this] { link_.announce("initialized"); };
        return Json::object();
    }

    Json terminate() {
        sequel_ = [this] { link_.announce("terminated"); };
        launched_.reset();
        return Json::object();
    }

    void print(const std::string& text, const char* category = "console") {
        if (!text.empty()) link_.announce("output", {{"category", category}, {"output", text}});
    }

    Json then_move(Motion motion) {
        sequel_ = [this, motion = std::move(motion)] {
            Stop stop;
            try {
                stop = motion();
            } catch (const std::runtime_error& error) {
                stop.text = std::string(error.what()) + "\n";
                if (!launched_->session.has_focus()) stop.reason = Stop::Reason::end;
            } catch (const Interrupted&) {
                stop.reason = Stop::Reason::pause;
            }
            print(stop.text);
            announce(stop);
        };
        return Json::object();
    }

    void announce(const Stop& stop) {
        launched_->view.forget();
        if (stop.reason == Stop::Reason::end) {
            link_.announce("exited", {{"exitCode", launched_->session.exit_status().value_or(1)}});
            return link_.announce("terminated");
        }
        latest_text_ = trimmed(stop.text);
        link_.announce("stopped", {{"reason", reason_for_editors(stop.reason)},
                                   {"threadId", launched_->view.thread_id()},
                                   {"text", latest_text_},
                                   {"hitBreakpointIds", stop.points},
                                   {"allThreadsStopped", true}});
    }

    /// In the debug console, what has no value as an expression may be a command.
    Json evaluate(const Json& arguments) {
        const std::string text = trimmed(arguments.at("expression").get<std::string>());
        const bool is_hex = arguments.value("format", Json::object()).value("hex", false);
        if (launched_->session.has_focus()) launched_->view.choose_frame(arguments);
        try {
            return launched_->view.evaluate(text, is_hex ? 'x' : '\0');
        } catch (const UsageError&) {
            const std::string word = text.substr(0, text.find_first_of(" /"));
            if (arguments.value("context", "") != "repl" || !Console::is_command(word) ||
                (word == text && word.size() == 1))
                throw;
        }
        const Console::Outcome outcome = launched_->console.execute(text);
        if (outcome.quits) terminate();
        if (outcome.stop && outcome.stop->has_moved)
            sequel_ = [this, stop = *outcome.stop] { announce(stop); };
        return {{"result", outcome.text.substr(0, outcome.text.find_last_not_of('\n') + 1)},
                {"variablesReference", 0}};
    }

    /// Each such request lists all the points of its group.
    Json replace_points(const std::string& group, const Json& wanted,
                        const std::function<Point(const Json&)>& add) {
        Points& points = launched_->session.points();
        for (const int id : std::exchange(points_[group], {})) {
            // The debug console may have deleted it.
            if (std::ranges::count(points.all(), id, &Point::id) != 0) points.remove(id);
        }
        Json placed = Json::array();
        for (const Json& one : wanted) {
            try {
                const Point point = add(one);
                points_[group].push_back(point.id);
                placed.push_back({{"id", point.id}, {"verified", true}});
                if (point.breakpoint) placed.back()["line"] = point.breakpoint->lines.at(0).number;
            } catch (const UsageError& error) {
                placed.push_back({{"verified", false}, {"message", error.what()}});
            }
        }
        return {{"breakpoints", placed}};
    }

    Json set_line_breakpoints(const Json& arguments) {
        const std::string path = arguments.at("source").at("path");
        return replace_points("lines of " + path, arguments.value("breakpoints", Json::array()),
                              [&](const Json& one) {
                                  return launched_->session.add_breakpoint(
                                      fmt::format("{}:{}", path, one.at("line").get<int>()),
                                      one.value("condition", ""));
                              });
    }

    Json data_breakpoint_info(const Json& arguments) try {
        const std::string expression = launched_->view.expression_for(arguments);
        const std::string id = std::to_string(watches_.size());
        watches_[id] = {0, expression,
                        launched_->session.ask(Question::Kind::place, expression).place};
        return {{"dataId", id}, {"description", expression}, {"accessTypes", {"write"}}};
    } catch (const UsageError& error) {
        return {{"dataId", nullptr}, {"description", error.what()}};
    }

    Json set_data_breakpoints(const Json& arguments) {
        return replace_points("data", arguments.at("breakpoints"), [&](const Json& one) {
            const auto watch = watches_.find(one.at("dataId"));
            if (watch == watches_.end())
                throw UsageError("That watchpoint belongs to an earlier session.");
            return launched_->session.points().add_watch(watch->second.expression,
                                                         watch->second.place);
        });
    }

    const SubjectMaker& make_subject_;
    EditorLink link_;
    std::unique_ptr<Launched> launched_;
    bool stops_on_entry_ = false;
    std::function<void()> sequel_;  ///< What follows the response that is being made.
    std::string latest_text_;       ///< Why it last stopped.
    std::map<std::string, std::vector<int>> points_;  ///< Their ids, by group.
    std::map<std::string, Search::Watch> watches_;    ///< By the ids that the editor knows.
};

}  // namespace

void serve_editor(const SubjectMaker& make_subject) {
    Adapter(make_subject).serve();
}

}  // namespace cudalab::debugger
