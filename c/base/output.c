#include "base/output.h"

CALL_STATE Output output;
