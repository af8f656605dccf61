// Declares a parameter with the prior that the data scalar `prior_family` selects, so that a model
// compiles once for all three families. ../priors.py defines the same priors for the references.
//
//                 weak                 cauchy               vague
//   location      normal(0, s)         cauchy(0, s)         normal(0, 1000)
//   scale         half-normal(s)       half-Cauchy(s)       uniform(0, 100)
//   positive      exponential(1 / s)   half-Cauchy(s)       gamma(0.01, 0.01)
//   probability   beta(2, 2)           beta(0.5, 0.5)       uniform(0, 1)
#pragma once

#include <hastings/model.hpp>
using namespace hastings;

enum class PriorFamily { weak, cauchy, vague };

HASTINGS_FN PriorFamily get_prior_family(auto& m) {
  return PriorFamily(int(m.scalar("prior_family")));
}

HASTINGS_FN void add_location_prior(auto& m, auto value, double prior_scale) {
  const PriorFamily family = get_prior_family(m);
  if (family == PriorFamily::weak) m.prior(normal_lpdf(value, 0, prior_scale));
  if (family == PriorFamily::cauchy) m.prior(cauchy_lpdf(value, 0, prior_scale));
  if (family == PriorFamily::vague) m.prior(normal_lpdf(value, 0, 1000));
}

HASTINGS_FN auto declare_location(auto& m, const char* name, double prior_scale) {
  auto value = m.parameter(name);
  add_location_prior(m, value, prior_scale);
  return value;
}

HASTINGS_FN auto declare_scale(auto& m, const char* name, double prior_scale) {
  if (get_prior_family(m) == PriorFamily::vague) {
    auto value = m.parameter(name, between(0, 100));
    m.prior(uniform_lpdf(value, 0, 100));
    return value;
  }
  auto value = m.parameter(name, positive);
  add_location_prior(m, value, prior_scale);
  return value;
}

HASTINGS_FN auto declare_positive(auto& m, const char* name, double prior_scale) {
  auto value = m.parameter(name, positive);
  const PriorFamily family = get_prior_family(m);
  if (family == PriorFamily::weak) m.prior(exponential_lpdf(value, 1 / prior_scale));
  if (family == PriorFamily::cauchy) m.prior(cauchy_lpdf(value, 0, prior_scale));
  if (family == PriorFamily::vague) m.prior(gamma_lpdf(value, 0.01, 0.01));
  return value;
}

HASTINGS_FN auto declare_probability(auto& m, const char* name) {
  auto value = m.parameter(name, between(0, 1));
  const PriorFamily family = get_prior_family(m);
  if (family == PriorFamily::weak) m.prior(beta_lpdf(value, 2, 2));
  if (family == PriorFamily::cauchy) m.prior(beta_lpdf(value, 0.5, 0.5));
  return value;
}
