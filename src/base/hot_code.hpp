// A frame pushes the library's code out of the caches, so a call costs about as much as the lines and pages that it
// lies on. These put the calls that each read makes side by side, with their helpers inside them and their rare paths
// away.
#pragma once

#ifdef __GNUC__
#define STILLFRAME_EACH_FRAME __attribute__((hot, flatten))
#define STILLFRAME_SELDOM __attribute__((cold, noinline))
#else
#define STILLFRAME_EACH_FRAME
#define STILLFRAME_SELDOM
#endif
