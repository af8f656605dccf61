#include <cstdio>
#include <hastings/make_model.hpp>

struct Normal {
  HASTINGS_FN void operator()(auto& m) const { m += hastings::normal_lpdf(m.parameter("x"), 3, 2); }
};

int main() {
  const auto result = sample(hastings::make_model<Normal, 1>(), {}, {.seed = 1});
  std::puts(to_json(result).c_str());
}
