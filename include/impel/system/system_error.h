// `system_error`, which impel throws when a backend fails. It is the standard's.
#pragma once

#include <impel/system/error_code.h>
