#include "labkit/matchers/expectation.hpp"

#include "labkit/judge/session.hpp"

namespace labkit {

bool passes(Verdict verdict) {
    judge::session().explanation = std::move(verdict);
    return !judge::session().explanation;
}

}  // namespace labkit
