# Writes OUTPUT, a Lua module that declares what HEADERS declare and returns the loaded LIBRARY.
# LuaJIT has no preprocessor, so the headers keep to directives that can simply be dropped.
set(declarations "")
foreach(header IN LISTS HEADERS)
    file(READ "${header}" text)
    string(APPEND declarations "\n${text}")
endforeach()
string(REGEX REPLACE "\n#ifdef __cplusplus\n[^\n]*\n#endif" "" declarations "${declarations}")
string(REGEX REPLACE "\n#[^\n]*| *//[^\n]*|STILLFRAME_API " "" declarations "${declarations}")
string(REGEX REPLACE "\n\n+" "\n" declarations "${declarations}")
file(WRITE "${OUTPUT}" "-- Generated from Stillframe's C headers.
local ffi = require(\"ffi\")
ffi.cdef([==[${declarations}]==])
return ffi.load(\"${LIBRARY}\")
")
