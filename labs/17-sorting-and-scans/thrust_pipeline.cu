// Payment i adds amounts[i] to the account whose id is accounts[i]. The payments are in no order.
// Store each different id in `ids`, in ascending order, and that account's total at the same index
// of `totals`. Return the number of accounts. Use Thrust, and write no kernel.
//
// All four pointers lead to device memory. Leave the two inputs unchanged. The outputs start unset,
// and have room for n ints each. n is at least 0, an id can be any int, and no sum overflows.
//
// The data must stay on the GPU: the whole call may make at most 16 copies between the host and the
// device, and may copy at most 256 bytes to the host. Managed and pinned memory count as copied.
//
// The lesson lists Thrust's headers. They are large, so a check can take 20 seconds to compile.

int total_by_account(const int* accounts, const int* amounts, int n, int* ids, int* totals) {
    // TODO: include the headers that you need, and join two of Thrust's algorithms.
    return 0;
}
