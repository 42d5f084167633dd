redstep_library(engine FOLDERS . LINKS redstep_world)
