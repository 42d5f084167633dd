redstep_library(oracles FOLDERS . LINKS redstep_model)
