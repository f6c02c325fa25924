// `system_error` and the error codes that it carries.
#pragma once

#include <impel/system/system_error.h>
