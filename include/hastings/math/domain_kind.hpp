// Enumerates the kinds of parameter domain.
#pragma once

namespace hastings::math {

enum class DomainKind {
  unbounded,
  above,
  below,
  between,
  integer,
  periodic,
  ordered,
  positive_ordered,
  simplex
};

}  // namespace hastings::math
