add_library(redstep_workloads STATIC circuits.cc netlist.cc variations.cc workbench.cc)
target_link_libraries(redstep_workloads PUBLIC redstep_model)

add_executable(make_workload make_workload.cc)
target_link_libraries(make_workload PRIVATE redstep_workloads redstep_corpus)

add_executable(edit_cost edit_cost.cc)
target_link_libraries(edit_cost PRIVATE redstep_harness)

add_executable(bench_tests workloads_test.cc)
target_link_libraries(bench_tests PRIVATE redstep_workloads redstep_oracles redstep_test_support)
target_compile_options(bench_tests PRIVATE -O0)
gtest_discover_tests(bench_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

foreach(target redstep_workloads make_workload edit_cost bench_tests)
  redstep_configure(${target})
endforeach()
