#include "labkit/matchers/expectation.hpp"

#include "labkit/judge/session.hpp"

namespace labkit {

bool passes(Verdict verdict) {
    judge::Session& session = judge::session();
    if (verdict && verdict->times_budget && session.job.measures_overruns &&
        session.test.is_about_speed) {
        if (!session.worst_overrun || session.worst_overrun->times_budget < verdict->times_budget) {
            session.worst_overrun = verdict;
            session.overrunning_call = session.test.call;
        }
        verdict.reset();
    }
    // A test that stops here leaves its other checks unmade, so its cost proves nothing.
    if (verdict) verdict->times_budget.reset();
    session.explanation = std::move(verdict);
    return !session.explanation;
}

Failure over_budget(Failure failure, double count, double budget) {
    if (budget > 0) failure.times_budget = count / budget;
    return failure;
}

}  // namespace labkit
