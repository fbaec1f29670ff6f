if(NOT PROJECT_IS_TOP_LEVEL AND NOT STILLFRAME_INSTALL)
    return()
endif()

# The Lua module is this folder's init.lua, beside declarations that are made from the C headers.
set(lua_folder "${PROJECT_BINARY_DIR}/lua")
set(module "${lua_folder}/stillframe")
set(headers "${PROJECT_SOURCE_DIR}/include/stillframe/stillframe.h"
            "${PROJECT_SOURCE_DIR}/include/stillframe/stillframe_opengl.h")
if(WIN32)
    set(library "$<TARGET_FILE_NAME:stillframe_c>")
else()
    set(library "$<TARGET_SONAME_FILE_NAME:stillframe_c>")
endif()
add_custom_command(
    OUTPUT "${module}/declarations.lua"
    COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${headers}" "-DLIBRARY=${library}" "-DOUTPUT=${module}/declarations.lua"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/declarations.cmake"
    DEPENDS declarations.cmake ${headers}
    COMMENT "Declaring the C API for LuaJIT"
    VERBATIM)
configure_file(init.lua "${module}/init.lua" COPYONLY)
add_custom_target(stillframe_love ALL DEPENDS "${module}/declarations.lua")
add_dependencies(stillframe_love stillframe_c)

if(STILLFRAME_APPS)
    # Runs LÖVE with this build's module and library.
    file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/stillframe-love" CONTENT "#!/bin/sh
export LUA_PATH='${lua_folder}/?.lua;${lua_folder}/?/init.lua;;'
export LD_LIBRARY_PATH='$<TARGET_FILE_DIR:stillframe_c>'\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}
exec love \"\$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()
if(STILLFRAME_INSTALL)
    include(GNUInstallDirs)
    install(DIRECTORY "${module}" DESTINATION "${CMAKE_INSTALL_DATADIR}/lua/5.1")
endif()
