redstep_library(world FOLDERS world LINKS absl::flat_hash_map absl::flat_hash_set absl::statusor
  absl::str_format absl::strings)
redstep_library(model FOLDERS rules LINKS redstep_world)
