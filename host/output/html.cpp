#include "host/output/html.hpp"

#include <algorithm>
#include <format>

#include "host/output/number_format.hpp"
#include "host/output/report_style.hpp"
#include "host/support/format.hpp"
#include "host/support/text.hpp"

namespace hastings::output {
namespace {

std::string render_name_heading(std::string_view heading) {
  return std::format(R"(<th scope="col" class="name">{}</th>)", escape_html(heading));
}

std::string render_number_heading(std::string_view heading) {
  return std::format(R"(<th scope="col">{}</th>)", escape_and_truncate(heading, max_label_length));
}

std::string render_scrolling_table(std::string_view header_html, std::string_view html) {
  return std::format(
      "<div class=\"scroll\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>",
      header_html, html);
}

}  // namespace

std::string escape_html(std::string_view text) {
  constexpr std::string_view special_characters = "&<>\"'";
  std::string html;
  for (const char character : make_printable(text)) {
    if (!special_characters.contains(character)) {
      html += character;
    } else {
      html += std::format("&#{};", static_cast<int>(character));
    }
  }
  return html;
}

std::string escape_and_truncate(std::string_view text, std::size_t max_length) {
  const std::string printable = make_printable(text);
  if (get_first_characters(printable, max_length) == printable) return escape_html(printable);
  return escape_html(get_first_characters(printable, max_length - 1)) + "…";
}

std::string render_page(std::string_view title, std::string_view subtitle, std::string_view html) {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0} · Hastings</title>
<style>{1}</style>
</head>
<body>
<header><p class="brand">Hastings</p><h1>{0}</h1><p>{2}</p></header>
<main>
{3}</main>
</body>
</html>
)",
                     escape_html(title), report_style, escape_html(subtitle), html);
}

std::string render_section(std::string_view heading, std::string_view caption,
                           std::string_view html) {
  if (html.empty()) return "";
  return std::format("<section><h2>{}</h2><p>{}</p>\n{}</section>\n", escape_html(heading),
                     escape_html(caption), html);
}

std::string render_list(std::span<const std::string> items) {
  constexpr std::size_t max_item_count = 40;
  constexpr std::size_t max_item_length = 1000;
  if (items.empty()) return "";
  std::string html = "<ul>";
  for (const std::string& item : items.first(std::min(items.size(), max_item_count))) {
    html += std::format("<li>{}</li>", escape_and_truncate(item, max_item_length));
  }
  if (items.size() > max_item_count) {
    html += std::format("<li>And {} more.</li>", format_with_commas(items.size() - max_item_count));
  }
  return html + "</ul>\n";
}

std::string render_run_status(const RunStatus& status, bool is_success,
                              std::span<const std::string> reasons) {
  return std::format(R"(<div class="verdict {}"><strong>{}.</strong> {}{}</div>)",
                     is_success ? "good" : "bad", escape_html(status.headline),
                     escape_html(status.advice), render_list(reasons));
}

std::string render_summary_statistics(std::span<const SummaryStatistic> statistics) {
  std::string html = R"(<dl class="facts">)";
  for (const SummaryStatistic& statistic : statistics) {
    html += std::format("<div><dt>{}</dt><dd>{}</dd></div>", escape_html(statistic.label),
                        escape_html(statistic.value));
  }
  return html + "</dl>\n";
}

std::string render_figure(std::string_view caption, std::string_view html) {
  if (html.empty()) return "";
  return std::format("<figure><figcaption>{}</figcaption>{}</figure>\n",
                     escape_and_truncate(caption, max_label_length), html);
}

std::string render_summary_table(std::span<const std::string_view> headings, std::string_view html,
                                 bool has_heavy_tails) {
  if (html.empty()) return "";
  std::string header_cells;
  for (const std::string_view heading : headings) header_cells += render_name_heading(heading);
  for (const std::string_view heading : statistic_headings)
    header_cells += render_number_heading(heading);
  return render_scrolling_table(header_cells + render_number_heading(tail_ess_heading), html) +
         (has_heavy_tails ? std::format("<p>{}</p>", heavy_tail_note) : "");
}

std::string render_text_table(std::span<const std::vector<std::string>> rows) {
  std::string header_cells = render_name_heading(rows.front().front());
  for (const std::string& heading : std::span(rows.front()).subspan(1))
    header_cells += render_number_heading(heading);
  std::string html;
  for (const std::vector<std::string>& cells : rows.subspan(1)) {
    html += "<tr>" + render_name_cell(cells.front());
    for (const std::string& cell : std::span(cells).subspan(1))
      html += std::format("<td>{}</td>", escape_html(cell));
    html += "</tr>\n";
  }
  return render_scrolling_table(header_cells, html);
}

std::string render_name_cell(std::string_view name) {
  return std::format(R"(<th scope="row" class="name">{}</th>)",
                     escape_and_truncate(name, max_label_length));
}

std::string render_statistic_cells(const Summary& summary) {
  return std::format("<td>{}</td><td>{}</td>", join(format_statistics(summary), "</td><td>"),
                     format_ess(summary.ess_tail));
}

}  // namespace hastings::output
