/// @file
/// Carries the Debug Adapter Protocol's messages: JSON, each after a header with its length.
#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "debugger/connection.hpp"

namespace cudalab::debugger {

using Json = nlohmann::json;

class EditorLink {
public:
    /// Takes stdin and stdout for itself, so that nothing else can read or write a message's bytes.
    EditorLink();

    /// Waits for it. Nothing once the editor has gone.
    /// @throws UsageError for bytes that are not a request.
    std::optional<Json> next_request();

    int descriptor() const { return input_.socket(); }
    /// Reads what has arrived, and says whether the editor now wants a run to end.
    bool wants_to_interrupt();

    void respond(const Json& request, Json body = Json::object());
    void refuse(const Json& request, const std::string& reason, bool shows_user = false);
    void announce(const char* event, Json body = Json::object());

private:
    void read_some();
    void send(Json message);

    Connection input_;
    Connection output_;
    std::string unread_;
    std::deque<Json> requests_;
    bool has_ended_ = false;
    int sent_ = 0;
};

}  // namespace cudalab::debugger
