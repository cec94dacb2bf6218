/// @file
/// The exception that a failed check throws.
///
/// Its text lives in a fixed buffer: `<string>` would slow down every file that includes this,
/// and reporting an error should not need to allocate.
#pragma once

#include <cstdio>
#include <exception>

#include "causes.hpp"

namespace cudalab {

/// A checked piece of source. The strings are literals, so a site stays valid for ever.
struct CallSite {
    const char* text = nullptr;  ///< The code as written.
    const char* file = nullptr;  ///< The file that holds it.
    int line = 0;                ///< Its line in that file.
};

/// The step at which a check saw an error.
enum class Stage {
    call,           ///< A runtime call returned it.
    before_launch,  ///< It was already waiting, so the kernel was not launched.
    launch,         ///< The launch was refused.
    execution,      ///< The kernel started, and then faulted.
};

/// A failed CUDA call or launch.
class CudaError : public std::exception {
public:
    /// @param code What CUDA returned.
    /// @param stage When it was seen.
    /// @param site The check that saw it.
    /// @param last_launch The last launch that passed its check; empty if there was none.
    CudaError(cudaError_t code, Stage stage, CallSite site, CallSite last_launch = {}) noexcept
        : code_(code), stage_(stage), site_(site), last_launch_(last_launch) {
        describe();
    }

    /// The whole report: what failed and where, the likely cause, and whether CUDA still works.
    const char* what() const noexcept override { return message_; }
    /// What CUDA returned.
    cudaError_t code() const noexcept { return code_; }
    /// The step at which the error was seen.
    Stage stage() const noexcept { return stage_; }
    /// The checked code, as written.
    const char* call() const noexcept { return site_.text; }
    /// The file that holds the check.
    const char* file() const noexcept { return site_.file; }
    /// The line of the check.
    int line() const noexcept { return site_.line; }
    /// Whether CUDA is unusable for the rest of this process. See cudalab::is_sticky.
    bool sticky() const noexcept { return is_sticky(code_); }
    /// Whether the fault may be an earlier kernel's, and not the checked code's.
    bool may_be_earlier_launch() const noexcept { return sticky() && stage_ != Stage::execution; }
    /// The last launch that passed its check on this host thread. Its `text` is null if none has.
    CallSite last_launch() const noexcept { return last_launch_; }

private:
    template <typename... Values>
    void append(const char* format, Values... values) noexcept {
        const int room = static_cast<int>(sizeof message_) - length_;
        const int wanted = std::snprintf(message_ + length_, room, format, values...);
        length_ += wanted < room ? wanted : room - 1;
    }

    void add_line(const char* text) noexcept { append("\n  %s", text); }

    const char* verb() const noexcept {
        switch (stage_) {
            case Stage::before_launch: return "was not launched";
            case Stage::launch: return "was refused";
            case Stage::execution: return "failed while running";
            default: return "failed";
        }
    }

    // Source text and paths are cut short, so that the advice always fits after them.
    void describe() noexcept {
        append("%.300s:%d: %.300s %s: %s (%s)", site_.file, site_.line, site_.text, verb(),
               cudaGetErrorName(code_), cudaGetErrorString(code_));
        if (may_be_earlier_launch()) {
            add_line("Kernels run in the background, so this may be an earlier launch's fault.");
            if (last_launch_.text != nullptr) {
                append("\n  The last checked launch was %.300s at %.300s:%d.", last_launch_.text,
                       last_launch_.file, last_launch_.line);
            }
            add_line("To find the kernel, launch each one with CUDA_CHECK_LAUNCH_SYNC.");
        } else if (stage_ == Stage::before_launch && !is_setup_error(code_)) {
            add_line("The error was left by an earlier call or launch that nobody checked.");
        }
        if (const char* cause = likely_cause(code_, stage_ == Stage::launch)) {
            append("\n  Likely cause: %s", cause);
        }
        if (sticky()) {
            add_line("This error is sticky: CUDA calls will fail until the program restarts.");
        } else if (is_setup_error(code_)) {
            add_line("This is a set-up problem: trying again will not help.");
        } else {
            add_line("This error is recoverable: later CUDA calls can still succeed.");
        }
    }

    cudaError_t code_;
    Stage stage_;
    CallSite site_;
    CallSite last_launch_;
    char message_[2048] = {};
    int length_ = 0;
};

}  // namespace cudalab
