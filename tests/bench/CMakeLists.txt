add_library(redstep_workloads STATIC circuits.cc netlist.cc variations.cc workbench.cc)
target_link_libraries(redstep_workloads PUBLIC redstep_model)

add_executable(make_workload make_workload.cc)
target_link_libraries(make_workload PRIVATE redstep_workloads redstep_corpus)

add_executable(edit_cost edit_cost.cc)
target_link_libraries(edit_cost PRIVATE redstep_harness)

foreach(target redstep_workloads make_workload edit_cost)
  redstep_configure(${target})
endforeach()
