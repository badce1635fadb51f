# Builds the libraries with cargo, and installs them with a CMake package and a pkg-config file.
cmake_minimum_required(VERSION 3.20)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(occlide VERSION ${version} LANGUAGES C DESCRIPTION "Collision detection between skinned, animated meshes, on the GPU")
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(OCCLIDE_FEATURES fbx CACHE STRING "The files that it reads: fbx (with glTF), gltf, or empty for none")
set(OCCLIDE_PREBUILT "" CACHE PATH "A folder in which cargo has built the libraries already")

set(shared ${CMAKE_SHARED_LIBRARY_PREFIX}occlide_c${CMAKE_SHARED_LIBRARY_SUFFIX})
set(static ${CMAKE_STATIC_LIBRARY_PREFIX}occlide_c${CMAKE_STATIC_LIBRARY_SUFFIX})

if(OCCLIDE_PREBUILT)
    set(built "${OCCLIDE_PREBUILT}")
else()
    find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    set(OCCLIDE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
    set(built "${OCCLIDE_TARGET_DIR}/release")
    add_custom_target(occlide_cargo ALL
        COMMAND "${CARGO}" build --release --locked --package occlide-c --target-dir "${OCCLIDE_TARGET_DIR}"
            --no-default-features "--features=${OCCLIDE_FEATURES}"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        USES_TERMINAL VERBATIM)
endif()

# What the static library leaves to the system, as `rustc --print native-static-libs` lists it.
if(WIN32)
    set(system_libraries bcrypt ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
    set(system_libraries c++ m)
else()
    set(system_libraries stdc++ pthread dl m)
endif()
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)

# Every path in the installed files is relative to them, so that the folder can be moved.
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH bin_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
configure_file(cmake/occlide-config.cmake.in occlide-config.cmake @ONLY)
configure_file(cmake/occlide.pc.in occlide.pc @ONLY)
write_basic_package_version_file(occlide-config-version.cmake COMPATIBILITY SameMajorVersion)

install(FILES include/occlide.h TYPE INCLUDE)
install(FILES "${built}/${static}" TYPE LIB)
if(WIN32)
    install(PROGRAMS "${built}/${shared}" TYPE BIN)
    install(FILES "${built}/${shared}${CMAKE_STATIC_LIBRARY_SUFFIX}" TYPE LIB)
else()
    install(PROGRAMS "${built}/${shared}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/occlide.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/occlide-config.cmake" "${PROJECT_BINARY_DIR}/occlide-config-version.cmake"
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/occlide)
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT TYPE DOC)

set(CPACK_GENERATOR TGZ)
include(CPack)
