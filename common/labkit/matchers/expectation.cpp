#include "labkit/matchers/expectation.hpp"

#include "labkit/judge/session.hpp"

namespace labkit {

bool passes(Verdict verdict) {
    judge::session().explanation = std::move(verdict);
    return !judge::session().explanation;
}

std::vector<Location> answer_line(int line) {
    if (line == 0) return {};
    return {{judge::session().job.exercise + ".cu", line}};
}

}  // namespace labkit
