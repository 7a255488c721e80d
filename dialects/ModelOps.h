#pragma once

#include "dialects/Dialect.h"

#define GET_OP_CLASSES
#include "dialects/ModelOps.h.inc"
