// Finds the integer divisions of a model whose quotient is used as a real number. C++ cannot
// overload that operator and GCC has no such warning, so this reads GCC's intermediate code.
#pragma once

#include <compare>
#include <set>
#include <string>
#include <string_view>

namespace hastings {

/// The position of a `/` in a user's file. `line` and `column` start at 1.
struct DivisionSite {
  auto operator<=>(const DivisionSite&) const = default;

  std::string file;
  int line = 0;
  int column = 0;
};

/// `gimple` is the output of -fdump-tree-gimple-lineno under -fsanitize=integer-divide-by-zero. A
/// quotient is followed through integer arithmetic and `auto` variables. One that is stored in a
/// variable of a declared type, or written as int(a / b), is intended.
std::set<DivisionSite> find_real_valued_divisions(const std::string& gimple);

/// Returns the text of `file` with the check of kernels/cpu/exact_division.hpp at its `sites`.
std::string insert_division_checks(const std::string& file, const std::set<DivisionSite>& sites);

}  // namespace hastings
