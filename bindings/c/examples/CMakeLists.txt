# A project of its own, which finds an installed occlide: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(occlide_examples C CXX)
find_package(occlide 0.1 REQUIRED)
find_package(Vulkan REQUIRED)

add_executable(duel duel.c)
target_link_libraries(duel PRIVATE occlide::occlide)

add_executable(engine engine.cpp)
target_compile_features(engine PRIVATE cxx_std_17)
target_link_libraries(engine PRIVATE occlide::static Vulkan::Vulkan)
