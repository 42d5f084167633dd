find_package(GTest REQUIRED)
include(GoogleTest)

# The benchmarks are optimised, so they come before what follows.
add_subdirectory(bench)
# Test code takes far longer to optimise than to run.
add_compile_options(-O0)
redstep_precompile(redstep_test_headers GTest::gmock <gmock/gmock.h>)

redstep_library(test_support FOLDERS support LINKS redstep_world GTest::gmock GTest::gtest_main)
set_source_files_properties(support/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "REDSTEP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";REDSTEP_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# Adds the program <folder>_tests from the sources in that folder.
function(redstep_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_tests ${sources})
  redstep_configure(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE redstep_test_support ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

redstep_tests(world)
redstep_tests(model redstep_model redstep_corpus redstep_oracles)
redstep_tests(engine redstep_engine redstep_corpus redstep_oracles)
redstep_tests(formats redstep_corpus)
redstep_tests(oracles redstep_oracles redstep_corpus)
redstep_tests(generators redstep_generators redstep_corpus)
redstep_tests(shrinker redstep_generators redstep_oracles redstep_corpus)
redstep_tests(conformance redstep_harness)
redstep_tests(campaign redstep_harness)
redstep_tests(protocol redstep_harness)
redstep_tests(report redstep_harness)
redstep_tests(cli nlohmann_json::nlohmann_json)
redstep_tests(workloads redstep_workloads redstep_oracles)

# Tests that hold us to independent programs and libraries. `./dev test` installs those.
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} test_*.py)
foreach(test IN LISTS python_tests)
  add_test(NAME ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/python -m pytest -q -rs ${test})
  # pytest exits 5 when a whole file skips.
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 5
    ENVIRONMENT "REDSTEP=$<TARGET_FILE:redstep>;REDSTEP_FLAGS=${CMAKE_CXX_FLAGS_RELEASE}")
endforeach()

# Also built here, for the linter.
add_library(consumer OBJECT EXCLUDE_FROM_ALL install/consumer/lamp_engine_test.cc)
target_link_libraries(consumer PRIVATE redstep::conformance GTest::gmock)
redstep_configure(consumer)
# The installed libraries need the flags of this build, such as a sanitizer's.
add_test(NAME Install.FindPackage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/consume.sh installed
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE} -O0")
add_test(NAME Install.FetchContent COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/consume.sh fetched
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
set_tests_properties(Install.FetchContent PROPERTIES PROCESSORS 2 TIMEOUT 900)
