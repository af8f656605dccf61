// The report's style sheet. Chain colours are distinguishable with colour vision deficiency.
#pragma once

#include <string_view>

namespace hastings::output {

inline constexpr std::string_view report_style = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2330; --muted: #5b6677; --rule: #dde1e8;
  --shade: #eef0f4; --accent: #2563b8; --soft: #aac6ec; --good: #17754a; --bad: #b93a26;
  --chain1: #e08a00; --chain2: #0b9a74; --chain3: #c565a0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --ink: #e5e9f0; --muted: #98a3b5; --rule: #303947;
    --shade: #242c38; --accent: #6aa8f7; --soft: #34517a; --good: #55c793; --bad: #ff8a75;
    --chain1: #f2b04b; --chain2: #43c9a3; --chain3: #e391c4;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 1140px; margin: 0 auto; padding: 32px 20px 64px; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 30px; line-height: 1.25; }
h2 { margin: 0; font-size: 19px; }
p { margin: 4px 0 14px; color: var(--muted); }
ul { margin: 10px 0 0; padding-left: 20px; }
.brand {
  margin: 0; color: var(--accent); font-size: 12px; font-weight: 700; letter-spacing: .12em;
  text-transform: uppercase;
}
section, .verdict, .facts div {
  margin-top: 16px; padding: 18px 22px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px;
}
.good { color: var(--good); --tone: var(--good); }
.bad { color: var(--bad); --tone: var(--bad); }
.verdict { color: var(--ink); border-left: 6px solid var(--tone); }
.verdict strong { color: var(--tone); font-size: 19px; }
.facts {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 0 12px;
  margin: 0;
}
.facts div { display: flex; flex-direction: column-reverse; padding: 10px 14px; }
dt { color: var(--muted); font-size: 13px; }
dd { margin: 0; font-size: 20px; font-weight: 600; }

.scroll { max-height: 720px; overflow: auto; }
table {
  width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums;
}
th, td { padding: 4px 8px; text-align: right; white-space: nowrap; }
thead th { position: sticky; top: 0; background: var(--card); color: var(--muted); }
tbody tr:nth-child(odd) { background: var(--shade); }
.name { min-width: 7.5em; text-align: left; white-space: normal; }

.panels { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 14px; }
.panels.wide { grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); }
figure { min-width: 0; margin: 0; }
section > figure { margin-top: 14px; }
figcaption {
  overflow: hidden; font-size: 14px; font-weight: 600; text-overflow: ellipsis; white-space: nowrap;
}
svg { display: block; max-width: 100%; height: auto; }
.panels svg { width: 100%; }
svg path { fill: none; stroke-linejoin: round; }
svg text { fill: var(--muted); font-size: 11px; text-anchor: middle; }
svg .start { text-anchor: start; }
svg .end { text-anchor: end; }
svg .label { fill: var(--ink); font-size: 13px; font-weight: 600; }
svg .axis { stroke: var(--muted); stroke-opacity: .55; }
svg .grid { stroke: var(--rule); }
svg .divider { stroke: var(--ink); stroke-dasharray: 4 3; }
svg .shade { fill: var(--shade); }
svg .bars { fill: var(--soft); }
svg .solid { fill: var(--accent); }
svg .interval { stroke: var(--tone, var(--accent)); stroke-width: 2; }
svg .point { stroke: var(--tone, var(--accent)); stroke-width: 7; stroke-linecap: round; }
svg .dense .point { stroke-width: 4; }
svg .dense .interval { stroke-opacity: .45; }
svg .cloud { stroke: var(--accent); stroke-width: 2.4; stroke-linecap: round; stroke-opacity: .26; }
svg .chain { stroke: var(--accent); stroke-width: .8; stroke-opacity: .8; }
svg .chain1 { stroke: var(--chain1); }
svg .chain2 { stroke: var(--chain2); }
svg .chain3 { stroke: var(--chain3); }
@media print {
  .scroll { max-height: none; }
  figure { break-inside: avoid; }
}
)css";

}  // namespace hastings::output
