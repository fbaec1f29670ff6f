# What `cmake --install` puts in a prefix. No file names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(staged "${PROJECT_BINARY_DIR}/package")
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stillframe")

get_property(products GLOBAL PROPERTY STILLFRAME_PRODUCTS)
install(TARGETS ${products} EXPORT stillframe INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/stillframe TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(STILLFRAME_APPS)
    install(TARGETS stillframe)
    install(DIRECTORY presets DESTINATION "${CMAKE_INSTALL_DATADIR}/stillframe")
endif()

set(components "")
foreach(product IN LISTS products)
    get_target_property(name ${product} EXPORT_NAME)
    list(APPEND components ${name})
endforeach()
configure_file(cmake/stillframe-config.cmake.in "${staged}/stillframe-config.cmake" @ONLY)
write_basic_package_version_file("${staged}/stillframe-config-version.cmake" COMPATIBILITY SameMinorVersion)
install(EXPORT stillframe NAMESPACE stillframe:: FILE stillframe-targets.cmake DESTINATION "${config_folder}")
install(FILES "${staged}/stillframe-config.cmake" "${staged}/stillframe-config-version.cmake" cmake/Dependencies.cmake
              cmake/Effects.cmake DESTINATION "${config_folder}")

# stillframe_pkg_config(MODULE NAME REQUIRES LIBS) describes stillframe::NAME, if that is built.
function(stillframe_pkg_config module name requires libs)
    if(TARGET stillframe::${name})
        file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
        configure_file(cmake/module.pc.in "${staged}/${module}.pc" @ONLY)
        install(FILES "${staged}/${module}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    endif()
endfunction()

set(compiler_libs "-lstillframe_compiler -lglslang-default-resource-limits")
if(STILLFRAME_OPENGL)
    string(APPEND compiler_libs " -lspirv-cross-glsl -lspirv-cross-core")
endif()
stillframe_pkg_config(stillframe c "" -lstillframe)
stillframe_pkg_config(stillframe-core render "" "-lstillframe_render -lstillframe_play -lstillframe_base -pthread")
stillframe_pkg_config(stillframe-vulkan vulkan stillframe-core -lstillframe_vulkan)
stillframe_pkg_config(stillframe-opengl opengl stillframe-core -lstillframe_opengl)
stillframe_pkg_config(stillframe-media media "stillframe-core libisal libturbojpeg OpenEXR" -lstillframe_media)
stillframe_pkg_config(stillframe-authoring authoring "stillframe-core spirv glslang tomlplusplus"
                      "-lstillframe_authoring ${compiler_libs}")
