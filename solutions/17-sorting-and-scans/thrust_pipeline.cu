#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

int total_by_account(const int* accounts, const int* amounts, int n, int* ids, int* totals) {
    // The sort works in place, and the inputs are the caller's, so sort copies of them. The
    // wrappers tell Thrust that these are copies from device to device.
    thrust::device_ptr<const int> first_account(accounts);
    thrust::device_ptr<const int> first_amount(amounts);
    thrust::device_vector<int> keys(first_account, first_account + n);
    thrust::device_vector<int> values(first_amount, first_amount + n);

    // reduce_by_key joins only neighbours, so each account's payments must first come together.
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());

    // The outputs are raw pointers, so the policy must say where they point.
    auto ends = thrust::reduce_by_key(thrust::device, keys.begin(), keys.end(), values.begin(), ids,
                                      totals);
    return ends.first - ids;
}
