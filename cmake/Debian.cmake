# `cpack` in the build folder makes one .deb of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Stillframe authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The libraries and headers for Vulkan and OpenGL programs, and the command line.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# Depends is what the programs and the shared library link. They run or load what is recommended, when asked to.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, mesa-vulkan-drivers | vulkan-icd, webp-pixbuf-loader, libvulkan-dev")
# For linking the static libraries stillframe::media and stillframe::authoring.
set(suggested pkg-config libisal-dev libopenexr-dev libturbojpeg0-dev glslang-dev libspirv-cross-c-shared-dev
              libtomlplusplus-dev)
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
