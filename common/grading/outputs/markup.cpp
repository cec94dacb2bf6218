#include "grading/outputs/markup.hpp"

namespace cudalab::grading {
namespace {

constexpr std::string_view style = R"(
body { overflow-wrap: anywhere; }
table { width: 100%; }
th { color: var(--faint); font-weight: 600; }
th, .number, .word { white-space: nowrap; }
td:first-child, .subject { min-width: 7rem; }
.subject { overflow-wrap: break-word; }
tr + tr > td { border-top: 1px solid var(--rule); }
summary { cursor: pointer; }
.scroll { overflow-x: auto; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.split { display: flex; gap: 1rem; justify-content: space-between; align-items: baseline; }
.split > :last-child { flex: none; }
.figures { display: flex; flex-wrap: wrap; gap: 0.5rem 2.5rem; }
.figures b, .mark { display: block; font-size: 1.7rem; font-weight: 700; line-height: 1.25; }
.test { padding: 0.25rem 0; border-top: 1px solid var(--rule); }
.line { padding: 0.3rem 0.6rem; border-radius: 4px; background: var(--card); }
.message { white-space: pre-line; }
.small { font-size: 0.8rem; }
.bars { display: flex; gap: 3px; margin-top: 0.75rem; text-align: center; }
.bar { display: flex; flex: 1; flex-direction: column; justify-content: flex-end; min-width: 0; }
.bar i { min-height: 1px; border-radius: 4px 4px 0 0; background: var(--link); }
.bar small { color: var(--faint); font-size: min(0.8rem, 2vw); white-space: nowrap; }
@media print { .bar i { print-color-adjust: exact; } .card { break-inside: avoid; } }
)";

}  // namespace

std::string page(const std::string& title, const Markup& body) {
    return markup(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
{}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>
{}</style>
<main>
{}</main>
</html>
)",
                  Markup{std::string(page_signature)}, title,
                  Markup{fmt::format("{}{}", report::base_style(), style)}, body)
        .text;
}

}  // namespace cudalab::grading
