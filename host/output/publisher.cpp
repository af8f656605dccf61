#include "host/output/publisher.hpp"

#include <hastings/sampler.hpp>
#include <ranges>

#include "host/output/draws_csv.hpp"
#include "host/output/draws_netcdf.hpp"
#include "host/output/mode_table.hpp"
#include "host/output/report.hpp"
#include "host/output/summary_csv.hpp"
#include "host/support/atomic_file.hpp"
#include "host/support/profile_range.hpp"

namespace hastings {
namespace {

#ifdef HASTINGS_WITH_NETCDF
constexpr bool has_netcdf = true;
#else
constexpr bool has_netcdf = false;
#endif

/// Each process writes its own groups if `is_by_group`, and otherwise its own chains.
FilePartition get_file_partition(const StoredDraws& draws, const ProcessGroup& processes,
                                 bool is_by_group) {
  const auto partition = [&](std::size_t count) {
    return partition_range(count, 1, processes.rank(), processes.size());
  };
  if (is_by_group)
    return {partition(draws.group_labels.size()), {0, draws.chain_count}, processes.is_root()};
  return {{0, 1}, partition(draws.chain_count), processes.is_root()};
}

void write_draws(const Output& output, const ProcessGroup& processes,
                 const Publication& publication, FileTransaction& transaction) {
  const auto write_file = [&](const char* name, const auto& write) {
    if (publication.draws.draws_per_chain == 0) {
      transaction.remove_file(output.folder / name);
      return;
    }
    const std::filesystem::path partial_path = transaction.add_file(output.folder / name);
    processes.run_in_rank_order([&] { write(partial_path); });
  };
  if constexpr (has_netcdf) {
    write_file("draws.nc", [&](const std::filesystem::path& path) {
      write_draws_netcdf(
          path, publication.metadata, publication.draws,
          get_file_partition(publication.draws, processes, publication.group_count.has_value()),
          {{"inference_library_version", std::string(version())},
           {"model", publication.model_file.filename()}});
    });
  }
  if (output.csv || !has_netcdf) {
    write_file("draws.csv", [&](const std::filesystem::path& path) {
      write_draws_csv(path, publication.metadata, publication.draws,
                      get_file_partition(publication.draws, processes, false));
    });
  }
}

/// Keeps the results that the report shows, up to a limit: unconverged groups first, and then those
/// with several modes.
class ReportSelection {
 public:
  void add(const Result& result) {
    const bool is_multimodal = output::has_several_modes(result);
    ++counts_.finished_count;
    counts_.unconverged_count += result.converged ? 0 : 1;
    counts_.multimodal_count += is_multimodal ? 1 : 0;
    std::vector<Result>& results = !result.converged ? unconverged_
                                   : is_multimodal   ? multimodal_
                                                     : others_;
    if (results.size() < max_shown_count) results.push_back(result);
  }

  std::string render_report(std::size_t group_count, std::string_view title) && {
    std::vector<Result> shown = std::move(unconverged_);
    for (std::vector<Result>* results : {&multimodal_, &others_}) {
      shown.append_range(*results | std::views::take(max_shown_count - shown.size()) |
                         std::views::as_rvalue);
    }
    counts_.total_count = group_count;
    return render_groups_report(shown, counts_, title);
  }

 private:
  static constexpr std::size_t max_shown_count = 200;

  std::vector<Result> unconverged_;
  std::vector<Result> multimodal_;
  std::vector<Result> others_;
  GroupCounts counts_;
};

void write_summaries(const Output& output, const Publication& publication,
                     FileTransaction& transaction) {
  const bool is_grouped = publication.group_count.has_value();
  const std::string title =
      publication.model_file.empty() ? "Hastings" : publication.model_file.filename();
  const auto create_file = [&](const char* name) {
    return CheckedFile(transaction.add_file(output.folder / name), CheckedFile::Mode::replace);
  };
  CheckedFile summary_csv = create_file("summary.csv");
  CheckedFile histograms_csv = create_file("histograms.csv");
  CheckedFile report_html = create_file("report.html");
  // summary.json is last, so that its presence implies that the other files belong to it.
  CheckedFile summary_json = create_file("summary.json");
  summary_csv.write(format_summary_csv_header(is_grouped));
  histograms_csv.write(format_histogram_csv_header(is_grouped));

  // Groups form a JSON array, with one element per line.
  std::string separator = is_grouped ? "\n" : "";
  std::string report;
  ReportSelection selection;
  summary_json.write(is_grouped ? "[" : "");
  publication.for_each_result([&](const Result& result) {
    summary_json.write(std::exchange(separator, ",\n") + to_json(result));
    summary_csv.write(format_summary_csv_rows(result));
    histograms_csv.write(format_histogram_csv_rows(result));
    if (is_grouped) {
      selection.add(result);
    } else {
      report = render_run_report(result, title,
                                 publication.draws.chain_count * publication.draws.draws_per_chain);
    }
  });
  summary_json.write(is_grouped ? "\n]\n" : "\n");
  if (is_grouped) report = std::move(selection).render_report(*publication.group_count, title);

  report_html.write(report);
  for (CheckedFile* file : {&summary_csv, &histograms_csv, &report_html, &summary_json})
    file->close();
}

}  // namespace

void publish_results(const Output& output, const ProcessGroup& processes,
                     const Publication& publication, bool replaces_other_run) {
  const ProfileRange range("write results");
  FileTransaction transaction;
  write_draws(output, processes, publication, transaction);
  if (!processes.is_root()) {
    transaction.release();
    return;
  }
  write_summaries(output, publication, transaction);
  if (replaces_other_run) {
    for (const char* name : result_file_names) transaction.remove_file(output.folder / name);
  }
  transaction.commit();
}

double get_bytes_per_published_value(const Output& output) {
  constexpr double bytes_as_text = 20;
  return (has_netcdf ? sizeof(double) : 0) + (output.csv || !has_netcdf ? bytes_as_text : 0);
}

}  // namespace hastings
