/// @file
/// Collects findings, so that one bug hit by a thousand threads is one finding with a count.
#pragma once

#include <functional>
#include <unordered_map>

#include "simulator/machine/events.hpp"

namespace cudalab::sim {

class FindingLog {
public:
    /// Reports with equal keys are the same bug.
    struct Key {
        Kind kind;
        LineId line = 0;
        std::uint64_t detail = 0;
        Severity severity = Severity::error;

        auto operator<=>(const Key&) const = default;
    };

    /// What a checker says of a bug. See Finding.
    struct Description {
        Phrase summary;
        std::vector<LineId> lines;  ///< The line of the key comes first, and is not repeated here.
        Phrase advice;
        Evidence evidence;
        std::optional<ThreadId> thread;  ///< The one to blame, if not the one that is counted.
    };

    /// One bug. With a count of 0, it is only a reserved place.
    struct Entry {
        FindingId id = 0;
        Key key;
        Description description;
        std::uint64_t count = 0;
        std::uint64_t launch_number = 0;  ///< The first launch with it. Later ones are not counted.
        ThreadId example = 0;
        /// Those counted, as a bit for each of 64 neighbours. There may be hundreds of millions.
        std::unordered_map<ThreadId, std::uint64_t> threads;
        /// The Evidence::work of the first few different reports. One line can queue many kernels.
        std::vector<std::vector<WorkId>> unordered_work;

        void add(const Description& latest) {
            if (++count == 1) description = latest;
        }
    };

    explicit FindingLog(const SourceLines& lines) : lines_(lines) {}

    /// Counts a mistake of the host's. A kernel's goes through LaunchFindings.
    void report(const Key& key, const Description& description) {
        entry_for(key, 0).add(description);
    }

    /// The same for a missing wait, which is not judged if the host may have waited by other means.
    /// See QueuedWork::signalled.
    void report_unordered(bool was_signalled, Key key, Description description);

    /// Takes back the reports of some entries, as if they had never been made.
    void withdraw(const std::function<bool(const Entry&)>& is_doubtful);

    Finding finding_from(const Entry& entry) const;
    /// The findings in the order in which they first happened. The log is left empty.
    std::vector<Finding> take();

    const std::vector<Entry>& entries() const { return entries_; }
    const SourceLines& lines() const { return lines_; }

private:
    friend class LaunchFindings;

    Entry& entry_for(const Key& key, std::uint64_t launch_number);

    const SourceLines& lines_;
    std::vector<Entry> entries_;
    std::map<Key, std::size_t> positions_;
};

/// The log, as the observers of one launch write to it.
class LaunchFindings {
public:
    using Key = FindingLog::Key;
    using Description = FindingLog::Description;

    LaunchFindings(FindingLog& log, const Launch& launch) : log_(log), launch_(launch) {}

    /// Counts one thread's mistake. The lowest thread is the one described, whichever ran first.
    void report(const Key& key, ThreadId thread, const std::function<Description()>& describe);
    /// Counts a mistake that is not one thread's.
    void report(const Key& key, const Description& description) {
        log_.entry_for(key, launch_.number).add(description);
    }
    /// Holds a place in the order for a mistake that may be reported later, or never.
    void reserve(const Key& key) { log_.entry_for(key, launch_.number); }

    const Launch& launch() const { return launch_; }
    const SourceLines& lines() const { return log_.lines(); }
    /// "thread 3 of block 0".
    std::string thread_name(ThreadId thread) const { return launch_.shape.thread_name(thread); }

private:
    FindingLog& log_;
    const Launch& launch_;
};

}  // namespace cudalab::sim
