// Migrates documents from checkpoint format 1 to format 2. tests/fixtures/version_1 has examples.
#pragma once

#include "host/support/archive.hpp"

namespace hastings::format_1 {

void migrate_run_record(Document& record);

/// `options` is the run record's `options`.
void migrate_sampler(Document& sampler, const Document& options);

/// Leaves a result of a later format unchanged.
void migrate_result(Document& result);

}  // namespace hastings::format_1
