// Names that are macros wherever Unreal or Windows has been included. A use of any of them by the packaged code is an
// error. The standard headers come first, as they do in a precompiled header: some of them undefine `min` and `max`.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

// Those that take arguments clash only with calls. Windows' `min` and `max` are too common to avoid, so the plugin
// hides them around its includes.
#define check(...) @
#define checkf(...) @
#define ensure(...) @
#define verify(...) @
#define unimplemented(...) @
#define min(...) @
#define max(...) @
#define TEXT(...) @
#define LIKELY(...) @
#define UNLIKELY(...) @

#define near @
#define far @
#define small @
#define hyper @
#define interface @
#define pascal @
#define cdecl @
#define BIG_NUMBER @
#define CONST @
#define DELETE @
#define DELTA @
#define ERROR @
#define HALF_PI @
#define IN @
#define INDEX_NONE @
#define OPAQUE @
#define OUT @
#define PI @
#define SMALL_NUMBER @
#define TRANSPARENT @
