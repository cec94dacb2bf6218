/// @file
/// What an editor shows of a session that stands still. Its threads are the lanes of the running
/// warp, so that the warp is always in view.
#pragma once

#include "debugger/editor_link.hpp"
#include "debugger/session.hpp"

namespace cudalab::debugger {

class EditorView {
public:
    explicit EditorView(Session& session) : session_(session) {}

    /// The focus has moved, so no reference that was given out means anything.
    void forget() { references_.clear(); }

    /// Makes the lane that a request names the session's own.
    void choose_thread(const Json& arguments);
    /// The same for a lane and a call. With no `frameId`, it keeps those that are chosen.
    void choose_frame(const Json& arguments);
    int thread_id() const { return static_cast<int>(session_.lane()) + 1; }

    /// The bodies of the responses of those names.
    /// @{
    Json threads() const;
    Json stack_trace(const Json& arguments);
    Json scopes(const Json& arguments);
    Json variables(const Json& arguments);
    Json evaluate(const std::string& expression, char base);
    /// @}

    /// The expression for a variable that was listed under a reference, in the frame that has it.
    std::string expression_for(const Json& arguments);

private:
    /// What an editor can open.
    struct Reference {
        enum class Kind { locals, built_in, warp, parts, lanes };

        Kind kind = Kind::locals;
        unsigned lane = 0;
        std::size_t frame = 0;
        std::string expression;
    };

    std::size_t reference_to(Reference::Kind kind, const std::string& expression = "");
    Reference open(const Json& arguments);
    Json variable(const Shown& shown);
    Json warp_variables();
    Json source_of(const Line& line) const;

    Session& session_;
    std::vector<Reference> references_;
};

}  // namespace cudalab::debugger
