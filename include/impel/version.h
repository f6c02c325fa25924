// The library's version and namespace, as macros.
#pragma once

#define IMPEL_MAJOR_VERSION 0
#define IMPEL_MINOR_VERSION 1
#define IMPEL_SUBMINOR_VERSION 0
#define IMPEL_PATCH_NUMBER 0
#define IMPEL_VERSION (IMPEL_MAJOR_VERSION * 100000 + IMPEL_MINOR_VERSION * 100 + IMPEL_SUBMINOR_VERSION)

#if __cplusplus > 202302L
#define IMPEL_CPP_DIALECT 2026
#elif __cplusplus > 202002L
#define IMPEL_CPP_DIALECT 2023
#elif __cplusplus == 202002L
#define IMPEL_CPP_DIALECT 2020
#else
#error "impel needs C++20: compile with -std=c++20 or later"
#endif

#define IMPEL_NAMESPACE_BEGIN namespace impel {
#define IMPEL_NAMESPACE_END }
#define IMPEL_NS_QUALIFIER ::impel
