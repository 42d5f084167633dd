redstep_library(generators FOLDERS . LINKS redstep_model rapidcheck)
