#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>
#include <map>

#include "who_works.hpp"

using namespace labkit;

namespace {

const Function<int(const int*, const int*, int, int*, int*)> total_by_account("total_by_account");

Expectation<Run> MakesFewCopies() {
    return {"makes few copies", [](const Run& run) -> Verdict {
                const Calls copies = answers_calls(run, [](const ApiCall& call) {
                    return call.is_upload() || call.is_download();
                });
                if (copies.size() <= 16) return std::nullopt;
                const ApiCall& typical = *copies[copies.size() / 2];
                return Failure{"The call made " + show(copies.size()) +
                                   " copies between the host and the device, and the limit is 16. "
                                   "This line makes copies of " +
                                   show(typical.bytes) +
                                   " bytes.\nEach time that the host reads or writes one element "
                                   "of device memory, Thrust makes a whole copy, and waits for it.",
                               {typical.location}};
            }};
}

/// Requires the first elements of an output, whose others may hold anything.
void require_start(const DeviceArray<int>& output, std::vector<int> expected,
                   const std::function<std::string(std::size_t)>& reason) {
    const std::vector<int> actual = output.values();
    expected.insert(expected.end(), actual.begin() + std::ssize(expected), actual.end());
    REQUIRE_THAT(output, Holds(expected).given(reason));
}

void require_totals(const std::vector<int>& payees, const std::vector<int>& payments) {
    const int n = static_cast<int>(payees.size());
    std::map<int, int> balances;
    for (int i = 0; i < n; ++i) balances[payees[i]] += payments[i];
    std::vector<int> expected_ids;
    std::vector<int> expected_totals;
    for (const auto& [id, total] : balances) {
        expected_ids.push_back(id);
        expected_totals.push_back(total);
    }
    DeviceArray accounts("accounts", payees);
    DeviceArray amounts("amounts", payments);
    DeviceArray<int> ids("ids", Unset{n});
    DeviceArray<int> totals("totals", Unset{n});
    const auto run = total_by_account(accounts, amounts, n, ids, totals);

    REQUIRE_THAT(accounts, Holds(payees).given(because("the inputs belong to the caller")));
    REQUIRE_THAT(amounts, Holds(payments).given(because("the inputs belong to the caller")));
    require_start(ids, expected_ids, because("each id is listed once, in ascending order"));
    require_start(totals, expected_totals, [&](std::size_t at) {
        return "that is the sum of the payments to account " + show(expected_ids[at]);
    });
    {
        INFO("That is how many different ids there are.");
        REQUIRE_THAT(run, Returns(static_cast<int>(balances.size())));
    }
    REQUIRE_THAT(run, MakesFewCopies());
    REQUIRE_THAT(run, LeavesTheWorkToTheGpu());
    REQUIRE_THAT(run, HasNo(Kind::leak));
    if (n > 1) REQUIRE_THAT(totals, HasAKernelsResultAt(0));
    REQUIRE_THAT(accounts, IsReadInParallel(256));
}

}  // namespace

TEST_CASE("each account gets its total, and the data stays on the GPU", "[points=3]") {
    require_totals(random_values(300, 1, 40), random_values(300, 1, 100));
    INFO(after_easy_values);
    const auto accounts = full_range(400);
    require_totals(each(random_values(1000, 0, 399), [&](int at) { return accounts[at]; }),
                   full_range(1000, -50'000'000, 50'000'000));
}

TEST_CASE("there may be no payments, one account, or an account for each payment", "[points=1]") {
    require_totals({}, {});
    require_totals({7}, {-3});
    require_totals(std::vector(100, 5), distinct_ints(100));
    require_totals(distinct_ints(5000), random_values(5000, -1, 1));
}
