#include "debugger/editor_link.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>

#include "base/errors.hpp"

namespace cudalab::debugger {
namespace {

/// Takes the first message's body off the front, if all of it has arrived.
std::optional<std::string> take_body(std::string& bytes) {
    constexpr std::string_view label = "Content-Length: ";
    constexpr std::size_t longest_header = 1024;
    const std::size_t end = bytes.find("\r\n\r\n");
    if (end == std::string::npos && bytes.size() < longest_header) return std::nullopt;
    const std::size_t start = bytes.find(label);
    std::uint32_t length = 0;
    if (end > longest_header || start > end ||
        std::from_chars(&bytes[start + label.size()], &bytes[end], length).ec != std::errc())
        throw UsageError(
            "a message of the Debug Adapter Protocol must start with its Content-Length.");
    if (bytes.size() - (end + 4) < length) return std::nullopt;
    std::string body = bytes.substr(end + 4, length);
    bytes.erase(0, end + 4 + length);
    return body;
}

}  // namespace

EditorLink::EditorLink()
    : input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)),
      output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    dup2(Connection(open("/dev/null", O_RDONLY | O_CLOEXEC)).socket(), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void EditorLink::read_some() {
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(input_.socket(), chunk.data(), chunk.size());
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) has_ended_ = true;
    unread_.append(chunk.data(), std::max<ssize_t>(count, 0));
    while (const std::optional<std::string> body = take_body(unread_)) {
        Json message = Json::parse(*body, nullptr, false);
        if (!message.is_object() || !message["command"].is_string() || !message["seq"].is_number())
            throw UsageError(
                "a message of the Debug Adapter Protocol must be JSON, with a seq and a command.");
        if (message["arguments"].is_null()) message["arguments"] = Json::object();
        requests_.push_back(std::move(message));
    }
}

std::optional<Json> EditorLink::next_request() {
    while (requests_.empty()) {
        if (has_ended_) return std::nullopt;
        pollfd state{input_.socket(), POLLIN, 0};
        poll(&state, 1, -1);
        read_some();
    }
    Json request = std::move(requests_.front());
    requests_.pop_front();
    return request;
}

bool EditorLink::wants_to_interrupt() {
    if (input_.has_input()) read_some();
    return has_ended_ || std::ranges::any_of(requests_, [](const Json& request) {
               const Json& command = request.at("command");
               return command == "pause" || command == "disconnect" || command == "terminate";
           });
}

void EditorLink::respond(const Json& request, Json body) {
    send({{"type", "response"},
          {"request_seq", request.at("seq")},
          {"command", request.at("command")},
          {"success", true},
          {"body", std::move(body)}});
}

void EditorLink::refuse(const Json& request, const std::string& reason, bool shows_user) {
    // In `format` itself, a brace of the user's code would be taken for a variable.
    const Json error{{"id", 1},
                     {"format", "{_reason}"},
                     {"variables", {{"_reason", reason}}},
                     {"showUser", shows_user}};
    Json response{{"type", "response"},
                  {"request_seq", request.at("seq")},
                  {"command", request.at("command")},
                  {"success", false},
                  {"message", reason}};
    if (shows_user) response["body"] = {{"error", error}};
    send(std::move(response));
}

void EditorLink::announce(const char* event, Json body) {
    send({{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

void EditorLink::send(Json message) {
    message["seq"] = ++sent_;
    const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    const std::string framed = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    for (std::string_view rest = framed; !rest.empty();) {
        pollfd state{output_.socket(), POLLOUT, 0};
        poll(&state, 1, -1);
        const ssize_t count = write(output_.socket(), rest.data(), rest.size());
        if (count < 0 && errno != EINTR && errno != EAGAIN) return;
        rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

}  // namespace cudalab::debugger
