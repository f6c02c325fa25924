// The library's version and namespace, as macros.
#pragma once

/// The parts of impel's own version, which is not that of any Thrust.
///     #define IMPEL_MAJOR_VERSION
///     #define IMPEL_MINOR_VERSION
///     #define IMPEL_SUBMINOR_VERSION
///     #define IMPEL_PATCH_NUMBER
#define IMPEL_MAJOR_VERSION 1
#define IMPEL_MINOR_VERSION 0
#define IMPEL_SUBMINOR_VERSION 0
#define IMPEL_PATCH_NUMBER 0
/// The version as one number, for comparisons in `#if`.
#define IMPEL_VERSION (IMPEL_MAJOR_VERSION * 100000 + IMPEL_MINOR_VERSION * 100 + IMPEL_SUBMINOR_VERSION)

/// The year of the C++ standard that the file is compiled as: 2020, 2023 or 2026.
///     #define IMPEL_CPP_DIALECT
#if __cplusplus > 202302L
#define IMPEL_CPP_DIALECT 2026
#elif __cplusplus > 202002L
#define IMPEL_CPP_DIALECT 2023
#elif __cplusplus == 202002L
#define IMPEL_CPP_DIALECT 2020
#else
// Unlike #error, a missing file stops the compiler before a thousand more errors.
#include "impel needs C++20: compile with -std=c++20 or later"
#endif

/// Open, close and name the namespace `impel`, for code that declares or specializes something in it.
#define IMPEL_NAMESPACE_BEGIN namespace impel {
#define IMPEL_NAMESPACE_END }
#define IMPEL_NS_QUALIFIER ::impel
