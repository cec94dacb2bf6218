/// @file
/// What the tests of the two attentions share.
#pragma once

#include "rows.hpp"

/// The inputs of one call.
struct AttentionCase {
    int queries;
    int keys;
    int heads;
    int head_size;
    std::vector<float> q = labkit::random_fractions(queries * heads * head_size, -2, 2);
    std::vector<float> k = labkit::random_fractions(keys * heads * head_size, -2, 2);
    std::vector<float> v = labkit::random_fractions(keys * heads * head_size, -1, 1);
};

inline constexpr labkit::Tolerance attention_rounding{.absolute = 2e-4};

/// Scores that differ by hundreds within a row.
inline AttentionCase with_steep_scores(AttentionCase inputs) {
    for (float& value : inputs.q) value *= 60;
    return inputs;
}

/// Scores that are all close to `level`.
inline AttentionCase with_scores_near(float level, AttentionCase inputs) {
    const float root = std::sqrt(static_cast<float>(inputs.head_size));
    for (std::size_t at = 0; at < inputs.q.size(); at += inputs.head_size) inputs.q[at] = root;
    for (std::size_t at = 0; at < inputs.k.size(); at += inputs.head_size) inputs.k[at] = level;
    return inputs;
}

/// Says what an element of out is, and names a usual mistake that gives its head's wrong results.
inline std::string describe_attention(const AttentionCase& inputs, const labkit::Array<float>& out,
                                      std::size_t at) {
    using labkit::show;
    const reference::Heads heads(inputs.heads, inputs.head_size);
    const std::size_t width = heads.count * heads.size;
    const std::size_t start = at - at % heads.size;
    const std::size_t keys = inputs.keys;
    const std::size_t position = keys - inputs.queries + at / width;
    const reference::Values q = widened(inputs.q);
    const reference::Values k = widened(inputs.k);
    const reference::Values v = widened(inputs.v);
    const auto matches = [&](std::size_t visible, double scale) {
        const reference::Values guess = reference::attend(&q[start], &k[start % width],
                                                          &v[start % width], heads, visible, scale);
        for (std::size_t i = 0; i < heads.size; ++i) {
            if (!attention_rounding.accepts(out[start + i], guess[i])) return false;
        }
        return true;
    };
    const auto keys_to = [](std::size_t last) {
        return last == 0 ? "only key 0" : "keys 0 to " + show(last);
    };

    std::string reason = "that is in head " + show(start % width / heads.size) + " of query " +
                         show(at / width) + ", which sees " + keys_to(position);
    const double scale = 1 / std::sqrt(inputs.head_size);
    if (matches(position + 1, 1)) return reason + ".\nYour result fits scores that are not scaled";
    for (const std::size_t visible : {position, position + 2, at / width + 1, keys}) {
        if (visible >= 1 && visible <= keys && matches(visible, scale))
            return reason + ".\nYour result fits a query that sees " + keys_to(visible - 1);
    }
    return reason;
}

/// @param call Calls the answer with q, k, v and out.
template <typename Call>
labkit::Run require_attention(const AttentionCase& inputs, Call call) {
    using namespace labkit;
    DeviceArray q("q", inputs.q);
    DeviceArray k("k", inputs.k);
    DeviceArray v("v", inputs.v);
    DeviceArray<float> out("out", Unset{static_cast<int>(inputs.q.size())});
    Run run = call(q, k, v, out);
    const reference::Values expected =
        reference::attention(widened(inputs.q), widened(inputs.k), widened(inputs.v),
                             reference::Heads(inputs.heads, inputs.head_size));
    REQUIRE_THAT(out,
                 Holds(narrowed(expected))
                     .within(attention_rounding)
                     .in_rows_of(inputs.q.size() / inputs.queries)
                     .given([&](std::size_t at) { return describe_attention(inputs, out, at); }));
    for (const auto* input : {&q, &k, &v}) require_unchanged(*input);
    if (!run.counted_traffic) REQUIRE_THAT(out, IsWrittenInParallel(inputs.head_size));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}
