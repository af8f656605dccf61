// Eight schools, non-centred.
#include "../../samples/eight_schools.hpp"
