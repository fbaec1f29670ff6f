// Precedes any include of the library, which is plain C++20. StillframeCoreEnd.inl follows it.

#if __has_include("HAL/Platform.h")
#include "HAL/Platform.h"
#endif

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#if defined(THIRD_PARTY_INCLUDES_START)
THIRD_PARTY_INCLUDES_START
#endif

// The engine may build with /fp:fast, under which a test for NaN can be dropped.
#if defined(_MSC_VER)
#pragma float_control(precise, on, push)
#endif
