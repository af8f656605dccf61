#include <hastings/model.hpp>
using namespace hastings;

void model(auto& m) { m += normal_lpdf(m.parameter("x"), 3, 2); }
