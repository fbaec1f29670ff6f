// A frame pushes the library's code out of the caches, so a call costs about as much as the lines and pages that it
// lies on. These put the functions that each read runs side by side, and their rare paths away.
#pragma once

#ifdef __GNUC__
#define STILLFRAME_EACH_FRAME __attribute__((hot))
/// Also takes in the helpers and templates that it calls. Only for short call chains, or the code grows manyfold.
#define STILLFRAME_EACH_FRAME_FLAT __attribute__((hot, flatten))
#define STILLFRAME_SELDOM __attribute__((cold, noinline))
#else
#define STILLFRAME_EACH_FRAME
#define STILLFRAME_EACH_FRAME_FLAT
#define STILLFRAME_SELDOM
#endif
