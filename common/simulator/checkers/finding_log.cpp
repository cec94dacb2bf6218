#include "simulator/checkers/finding_log.hpp"

namespace cudalab::sim {
namespace {

constexpr std::size_t most_locations = 4;
constexpr std::size_t most_unordered_work = 32;

/// A thread that overtakes the one that fills its slot finds the slot unset. That shows first, but
/// the missing barrier is its cause.
void put_races_before_early_reads(auto& entries) {
    for (auto read = entries.begin(); read != entries.end(); ++read) {
        if (read->key.kind != Kind::uninitialized_shared) continue;
        const auto race = std::find_if(read, entries.end(), [&](const auto& entry) {
            const FindingLog::Key& key = entry.key;
            return (key.kind == Kind::shared_race || key.kind == Kind::unwaited_copy) &&
                   key.severity == Severity::error && entry.launch_number == read->launch_number &&
                   (key.line == read->key.line || key.detail == read->key.line);
        });
        if (race != entries.end()) std::rotate(read++, race, race + 1);
    }
}

/// An ignored pitch shows only when its launch has ended, after the padding has been read.
void put_pitches_before_unset_reads(auto& entries) {
    const auto kind = [](const auto& entry) { return entry.key.kind; };
    std::stable_partition(std::ranges::find(entries, Kind::uninitialized_global, kind),
                          entries.end(),
                          [&](const auto& entry) { return kind(entry) == Kind::pitch_ignored; });
}

}  // namespace

FindingLog::Entry& FindingLog::entry_for(const Key& key, std::uint64_t launch_number) {
    const auto [position, is_new] = positions_.try_emplace(key, entries_.size());
    if (is_new) entries_.push_back({.id = static_cast<FindingId>(entries_.size() + 1), .key = key});
    Entry& entry = entries_[position->second];
    if (entry.count == 0) entry.launch_number = launch_number;
    return entry;
}

void LaunchFindings::report(const Key& key, ThreadId thread,
                            const std::function<Description()>& describe) {
    FindingLog::Entry& entry = log_.entry_for(key, launch_.number);
    if (entry.launch_number != launch_.number) return;
    std::uint64_t& neighbours = entry.threads[thread / 64];
    const std::uint64_t bit = std::uint64_t{1} << (thread % 64);
    if ((neighbours & bit) != 0) return;
    neighbours |= bit;
    if (++entry.count == 1 || thread < entry.example) {
        entry.example = thread;
        entry.description = describe();
    }
}

void FindingLog::report_unordered(bool was_signalled, Key key, Description description) {
    if (was_signalled) {
        key.kind = Kind::unsupported;
        description.advice =
            "That is right only if the host first waited for a signal from a host function or a "
            "kernel. The simulator cannot see such a wait, but it can check a synchronise call.";
    }
    report(key, description);
    auto& known = entry_for(key, 0).unordered_work;
    const std::vector<WorkId>& work = description.evidence.work;
    if (!work.empty() && known.size() < most_unordered_work && std::ranges::count(known, work) == 0)
        known.push_back(work);
}

void FindingLog::withdraw(const std::function<bool(const Entry&)>& is_doubtful) {
    for (Entry& entry : entries_) {
        if (is_doubtful(entry)) entry = {.id = entry.id, .key = entry.key};
    }
}

Finding FindingLog::finding_from(const Entry& entry) const {
    const Description& description = entry.description;
    Finding finding{.kind = entry.key.kind,
                    .severity = entry.key.severity,
                    .summary = description.summary,
                    .advice = description.advice,
                    .id = entry.id,
                    .evidence = description.evidence,
                    .count = entry.count,
                    .counts_threads = !entry.threads.empty()};
    if (description.thread || finding.counts_threads)
        finding.thread =
            LaunchThread{entry.launch_number - 1, description.thread.value_or(entry.example)};

    const auto add_location = [&](LineId line) {
        const bool known = std::ranges::count(finding.locations, lines_[line]) != 0;
        if (line != 0 && !known && finding.locations.size() < most_locations) {
            finding.locations.push_back(lines_[line]);
        }
    };
    add_location(entry.key.line);
    std::ranges::for_each(description.lines, add_location);
    return finding;
}

std::vector<Finding> FindingLog::take() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.count == 0; });
    put_races_before_early_reads(entries_);
    put_pitches_before_unset_reads(entries_);
    std::vector<Finding> findings;
    for (const Entry& entry : entries_) {
        // The mild form of a mistake adds nothing beside the grave form on the same line.
        const bool overshadowed = entry.key.severity == Severity::warning &&
                                  std::ranges::any_of(entries_, [&](const Entry& other) {
                                      return other.key.severity == Severity::error &&
                                             other.key.kind == entry.key.kind &&
                                             other.key.line == entry.key.line;
                                  });
        if (!overshadowed) findings.push_back(finding_from(entry));
    }
    entries_.clear();
    positions_.clear();
    return findings;
}

}  // namespace cudalab::sim
