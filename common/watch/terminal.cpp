#include "watch/terminal.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <map>

namespace cudalab::watch {
namespace {

using report::Lines;

// The alternate screen, no cursor, no wrapping at the edge, and marks around pasted text.
constexpr const char* screen_on = "\033[?1049h\033[?25l\033[?7l\033[?2004h";
constexpr const char* screen_off = "\033[?2004l\033[?7h\033[?25h\033[?1049l";

sigset_t handled_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH})
        sigaddset(&signals, signal);
    return signals;
}

/// A failure is ignored: it means that the terminal has gone, which wait() reports.
void send(const std::string& text) {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
}

/// Takes one key off the front of what was typed.
Key next_key(std::string_view& typed) {
    static const std::map<std::string, Key> names{
        {"[A", "up"},       {"[B", "down"},       {"[C", "right"},    {"[D", "left"},
        {"[H", "home"},     {"[F", "end"},        {"[1~", "home"},    {"[4~", "end"},
        {"[5~", "page up"}, {"[6~", "page down"}, {"[200~", "paste"}, {"[201~", "end of paste"},
        {"\033", "escape"}, {"\177", "escape"},   {"\n", "enter"},    {"\r", "enter"},
        {"\4", "quit"},     {"\f", "redraw"}};
    const bool is_sequence = typed.starts_with("\033[") || typed.starts_with("\033O");
    const std::size_t last =
        is_sequence ? std::min(typed.find_first_not_of("0123456789;", 2), typed.size() - 1) : 0;
    const std::string code =
        is_sequence ? "[" + std::string(typed.substr(2, last - 1)) : std::string(1, typed[0]);
    typed.remove_prefix(last + 1);
    return names.contains(code) ? names.at(code) : code;
}

}  // namespace

Terminal::Terminal() {
    const sigset_t signals = handled_signals();
    signals_ = signalfd(-1, &signals, SFD_CLOEXEC);
    take();
}

Terminal::~Terminal() {
    give_back();
    close(signals_);
}

void Terminal::take() {
    // A background job stops here until it is in the foreground, and can be killed meanwhile.
    tcdrain(STDIN_FILENO);
    const sigset_t signals = handled_signals();
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    tcgetattr(STDIN_FILENO, &original_);
    termios single_keys = original_;
    single_keys.c_lflag &= ~(ICANON | ECHO);
    // A Ctrl-S that was meant for the editor would freeze the screen.
    single_keys.c_iflag &= ~IXON;
    single_keys.c_cc[VMIN] = 1;
    single_keys.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &single_keys);
    send(screen_on);
}

void Terminal::give_back() {
    send(screen_off);
    tcsetattr(STDIN_FILENO, TCSANOW, &original_);
    const sigset_t signals = handled_signals();
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

void Terminal::lend_to(const std::function<void()>& borrower) {
    give_back();
    borrower();
    take();
    drawn_.clear();
}

Size Terminal::size() {
    winsize window{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_col == 0 || window.ws_row == 0 ? Size{} : Size{window.ws_col, window.ws_row};
}

void Terminal::draw(const Lines& rows) {
    std::string changes;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.size() != drawn_.size() || rows[row] != drawn_[row])
            changes += fmt::format("\033[{};1H\033[K{}", row + 1, rows[row]);
    }
    send(changes);
    drawn_ = rows;
}

std::vector<Key> Terminal::wait(const std::vector<int>& others,
                                std::chrono::milliseconds patience) {
    std::vector<pollfd> sources{{signals_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    for (const int other : others) sources.push_back({other, POLLIN, 0});
    poll(sources.data(), sources.size(), static_cast<int>(patience.count()));

    std::vector<Key> keys;
    if (sources[0].revents != 0) {
        keys = {take_signal()};
    } else if (sources[1].revents != 0) {
        keys = take_keys();
    }
    if (std::ranges::count(keys, "redraw") != 0) drawn_.clear();
    return keys;
}

Key Terminal::take_signal() {
    signalfd_siginfo signal{};
    if (read(signals_, &signal, sizeof signal) < 0 || signal.ssi_signo == SIGWINCH) return "redraw";
    if (signal.ssi_signo != SIGTSTP) return "quit";
    give_back();
    raise(SIGTSTP);
    take();
    return "redraw";
}

std::vector<Key> Terminal::take_keys() {
    std::array<char, 4096> buffer;
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count <= 0) return {"quit"};
    std::vector<Key> keys;
    for (std::string_view typed(buffer.data(), count); !typed.empty();) {
        // Code that is pasted into the wrong window must not be taken for commands.
        const Key key = next_key(typed);
        if (key == "paste" || key == "end of paste") {
            in_paste_ = key == "paste";
        } else if (!in_paste_) {
            keys.push_back(key);
        }
    }
    return keys;
}

}  // namespace cudalab::watch
